import pytest

from dani_model.data.readers import workbook as workbook_reader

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
    ],
)
def test_a_cell_reads_as_it_was_shown(files, workbook, cell, shown):
    assert files.pairs("a.xlsx", workbook({"Hoja": [FAQ[0], ["dime", cell]]})) == [("dime", shown)]


def test_the_sheet_with_a_header_is_read_and_the_rest_are_named(files, workbook):
    book = workbook({"Vacía": [], "Notas": [["ver", "luego"]], "Vieja": FAQ, "Datos": FAQ}, hidden=["Vieja"])
    assert files.pairs("a.xlsx", book) == [("uno", "dos")]
    assert "Notas" in files.notes("a.xlsx", book)


def test_rival_sheets_need_the_option(files, workbook):
    book = workbook({"Lengua": FAQ, "Música": [FAQ[0], ["do", "re"]]})
    assert "(Lengua, Música). Choose one with --sheet" in files.error("a.xlsx", book)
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
    monkeypatch.setattr(workbook_reader, "MAX_FILE_BYTES", 10_000)
    assert "limit" in files.error("a.xlsx", workbook({"Hoja": [["a" * 20_000, "b"]]}))


def test_content_counts_for_more_than_the_name(files, workbook):
    assert files.pairs("a.csv", workbook({"Hoja": FAQ})) == files.pairs("a.xlsx", "uno,dos") == [("uno", "dos")]
    assert "damaged" in files.error("a.xlsx", workbook({"Hoja": FAQ})[:-40])
