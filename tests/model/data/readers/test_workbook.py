import pytest

from dani_model.data.readers import office
from tests.office import ods, paragraph, word, xls

FAQ = [["Pregunta", "Respuesta"], ["uno", "dos"]]


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        (12, "12"),
        (0.1 + 0.2, "0.3"),
        (600123456789, "600123456789"),
        (True, "TRUE"),
        ((0.21, 9), "21%"),
        ((2.675, "0.00"), "2.68"),
        ((-1234.5, '#,##0.00\\ "€"'), "-1,234.50 €"),
        ((-3, "0;[Red](0)"), "(3)"),
        ((4, "[$€-C0A] 0.0#"), "€ 4.0"),
        ((8001, "00000"), "08001"),
        ((1.5, 12), "1 1/2"),
        ((7, "General"), "7"),
        ((45356, 14), "2024-03-05"),
        ((45356, "dd/mm/yyyy"), "05/03/2024"),
        ((45356, "d mmmm yyyy"), "2024-03-05"),
        ((45356.75, "d/m/yy h:mm"), "5/3/24 18:00"),
        ((0.395833333333333, 20), "9:30"),
        ((0.75, 18), "6:00 PM"),
        ((1.5, "[h]:mm"), "36:00"),
        ((0.75, "# ?/4"), "3/4"),
        ((2.5, "# ?/4"), "2 2/4"),
        ((1.5, "?/?"), "3/2"),
        ((9.58 / 86_400, "mm:ss.00"), "00:09.58"),
        ((1234.5, "0.00E+00"), "1234.5"),
        ((5, '[>9]"mucho";0.0'), "5"),
        ((5, '0 "días"'), "5 días"),
    ],
)
def test_a_cell_reads_as_it_was_shown(files, workbook, cell, shown):
    assert files.pairs("a.xlsx", workbook({"Hoja": [FAQ[0], ["dime", cell], FAQ[1]]}))[0] == ("dime", shown)


def test_the_sheet_with_a_header_is_read_and_the_rest_are_named(files, workbook):
    book = workbook({"Vacía": [], "Notas": [["ver", "luego"]], "Vieja": FAQ, "Datos": FAQ}, hidden=["Vieja"])
    assert files.pairs("a.xlsx", book) == [("uno", "dos")]
    assert "Notas" in files.notes("a.xlsx", book)


def test_rival_sheets_need_the_option(files, workbook):
    book = workbook({"Lengua": FAQ, "Música": [FAQ[0], ["do", "re"]]})
    assert "(Lengua, Música). Choose one" in files.error("a.xlsx", book)
    assert files.pairs("a.xlsx", book, sheet="musica") == files.pairs("a.xlsx", book, sheet="2") == [("do", "re")]
    assert "no sheet “Arte”" in files.error("a.xlsx", book, sheet="Arte")


def test_rows_and_columns_are_numbered_as_in_the_sheet(files, workbook):
    book = workbook({"Hoja": {"C4": "uno", "D4": "dos", "C7": "sola"}})
    assert files.pairs("a.xlsx", book, question_column="4", answer_column="3") == [("dos", "uno")]
    assert "(row 7)" in files.notes("a.xlsx", book)


def test_a_merged_reply_answers_each_question_beside_it(files, workbook):
    book = workbook({"Hoja": [*FAQ, ["otra"]]}, merged=["B2:B3"])
    assert files.pairs("a.xlsx", book) == [("uno", "dos"), ("otra", "dos")]


def test_a_huge_sparse_sheet_is_refused_before_it_is_loaded(files, workbook):
    assert "1048576 rows" in files.error("a.xlsx", workbook({"Hoja": {"A1": "uno", "XFD1048576": "dos"}}))


def test_size_is_measured_unpacked(files, workbook, monkeypatch):
    assert "50 MB" in files.error("a.xlsx", workbook({"Hoja": [["a" * 1_000_000, "b"]] * 60}))
    monkeypatch.setattr(office, "MAX_FILE_BYTES", 10_000)
    assert "limit" in files.error("a.xlsx", workbook({"Hoja": [["a" * 20_000, "b"]]}))


def test_content_counts_for_more_than_the_name(files, workbook):
    assert files.pairs("a.csv", workbook({"Hoja": FAQ})) == files.pairs("a.xlsx", "uno,dos") == [("uno", "dos")]
    assert "damaged" in files.error("a.xlsx", workbook({"Hoja": FAQ})[:-40])


def test_a_hidden_row_is_left_out_and_reported(files, workbook):
    book = workbook({"Hoja": [*FAQ, ["vieja", "ya no"]]}, hidden_rows=["3"])
    assert files.pairs("a.xlsx", book) == [("uno", "dos")]
    assert "(row 3). The row is hidden" in files.notes("a.xlsx", book)


def test_an_xls_file_is_read_with_its_formats(files):
    assert files.pairs("a.xls", xls(), format="xls") == [("¿Cuánto?", "21%")]


def test_an_ods_file_is_read_as_it_was_shown(files):
    many = 'table:number-rows-repeated="1000000"'
    rows = [("", *FAQ[0]), ("", "el<text:s/>IVA", "21 %"), ('table:visibility="collapse"', "vieja", "no")]
    assert files.pairs("a.ods", ods(*rows, (many,))) == [("el IVA", "21 %")]
    assert "limit" in files.error("a.ods", ods((many, "a", "b")))


def test_a_word_document_gives_its_table_its_questions_or_its_prose(files):
    rows = "".join("<w:tr>" + "".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) + "</w:tr>" for row in FAQ)
    assert files.pairs("a.docx", word(paragraph("Dudas") + f"<w:tbl>{rows}</w:tbl>")) == [("uno", "dos")]
    headed = (paragraph("¿Vie", "nes?", style="Ttulo2") + paragraph("Sí.") + paragraph("Voy.")) * 2
    assert files.pairs("a.docx", word(headed)) == [("¿Vienes?", "Sí. Voy.")] * 2
    prose = paragraph("Sol", style="Heading1") + paragraph("Sale pronto. Se pone tarde.")
    assert files.read("a.docx", word(prose)).text == "Sol\n\nSale pronto. Se pone tarde.\n"
    assert "damaged" in files.error("a.docx", word(paragraph("&a;"), '<!DOCTYPE a [<!ENTITY a "ja">]>'))
