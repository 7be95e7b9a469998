import csv
import io

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from dani_model.text import clean

PAIRS = [("¿Quién ladra?", "El perro, claro."), ("¿Y de noche?", "El búho.")]
BODY = "¿Quién ladra?;El perro, claro.\n¿Y de noche?;El búho.\n"


@pytest.mark.parametrize(
    "top",
    [
        "",
        "pregunta;respuesta\n",
        " PREGUNTAS ; Contestación \n",
        "Q;A\n",
        "Customer question;Answer (ES)\n",
        "inputText;target_text\n",
        "Pregunta;Lo que dice\n",
        "English;Spanish\n",
        "Tema;Información\n",
        "¿Pregunta?;Respuesta:\n",
        "Animales\nSegundo trimestre\n",
        "sep=;\nusuario;bot\n",
        "Preguntas, respuestas y más\n\nPregunta;Respuesta\n",
        "Curso:;Tercero\nPregunta del alumno;Respuesta correcta\n",
    ],
)
def test_titles_and_headers_of_many_kinds_are_not_exchanges(files, top):
    assert files.pairs("a.CSV", top + BODY) == PAIRS


@pytest.mark.parametrize(
    "text",
    [
        "question_id,answer_text,question_text\n7,dos,uno\n",
        "usuario,respuesta,pregunta\nana,dos,uno\n",
        "1,uno,dos\n",
        "sep=^\nuno^dos\n",
        "uno|dos",
        "| Pregunta | Respuesta |\n|---|:--:|\n| uno | dos |\n",
        "'pregunta','respuesta'\r'uno','dos'\r",
        ";;\n;uno;dos\n",
    ],
)
def test_the_right_two_columns_are_found(files, text):
    assert files.pairs("a.csv", text) == [("uno", "dos")]


def test_punctuation_in_every_row_is_not_the_separator(files):
    assert files.pairs("a.csv", "¿Voy?,Sí; ven\n¿Ya?,No; luego\n")[0] == ("¿Voy?", "Sí; ven")
    assert files.pairs("a.csv", "pan;1,20\nleche;0,95\n")[0] == ("pan", "1,20")


def test_exchanges_that_speak_of_questions_are_not_a_header(files):
    assert len(files.pairs("a.csv", "pregunta 1,respuesta 1\npregunta 2,respuesta 2\n")) == 2
    assert len(files.pairs("a.csv", "hola,buenas\notra pregunta,otra respuesta\n")) == 2


def test_a_row_above_an_index_column_is_a_header(files):
    text = "n,país,capital\n1,Perú,Lima\n2,Chile,Santiago\n"
    assert files.pairs("a.csv", text) == [("Perú", "Lima"), ("Chile", "Santiago")]
    assert "país" in files.notes("a.csv", text)


def test_options_name_columns_by_header_or_number(files):
    text = "País,Moneda,Capital\nPerú,sol,Lima\n"
    assert "2=Moneda" in files.error("a.csv", text)
    assert files.pairs("a.csv", text, question_column="pais", answer_column="3") == [("Perú", "Lima")]
    assert "“río”" in files.error("a.csv", text, question_column="río", answer_column="3")
    assert "same column" in files.error("a.csv", text, question_column="país", answer_column="1")


@pytest.mark.parametrize(
    "text", ["pregunta 1,pregunta 2,respuesta\na,b,c\n", "Sí.,¿Vienes?\nNo.,¿Llueve?\nYo.,¿Quién?\n"]
)
def test_ambiguous_columns_are_not_guessed(files, text):
    assert files.remedy("a.csv", text) == "columns"


def test_one_column_is_text_only_when_asked(files):
    text = "Ana\nLuis, el alto\nEva\n"
    assert "only one column" in files.error("a.csv", text)
    assert files.pairs("a.csv", text, answer_column="1") == [("", "Ana"), ("", "Luis, el alto"), ("", "Eva")]


@pytest.mark.parametrize(
    ("line", "pair"),
    [
        ("Hola, ¿vienes?,Sí, voy", ("Hola, ¿vienes?", "Sí, voy")),
        ("¿Precio?,Son 2,75 euros", ("¿Precio?", "Son 2,75 euros")),
        ("Hola, ¿vienes?, Sí, voy", ("Hola, ¿vienes?", "Sí, voy")),
        ('di algo,"sin cerrar', ("di algo", '"sin cerrar')),
        ('"Eco" es qué,mide 5"', ('"Eco" es qué', 'mide 5"')),
        ('cita,"dijo "no", y ya"', ("cita", 'dijo "no", y ya')),
        (r'cita, "dijo \"no\", y ya" ', ("cita", 'dijo "no", y ya')),
    ],
)
def test_careless_quoting_harms_neither_its_row_nor_the_next(files, line, pair):
    assert files.pairs("a.csv", f'pregunta,respuesta\n{line}\nfin,"a, b"\n') == [pair, ("fin", "a, b")]


def test_quotes_between_tabs_are_text_unless_all_enclose_cells(files):
    assert files.pairs("a.txt", '"Sí."\t"Yes."\n"No" dijo\tno\n') == [('"Sí."', '"Yes."'), ('"No" dijo', "no")]
    assert files.pairs("a.txt", 'uno\t"dos\ntres"\nya\t"di ""sí"""\n') == [("uno", "dos tres"), ("ya", 'di "sí"')]
    assert files.pairs("a.txt", 'uno\t"dos\ntres\tya"\n') == [("uno", '"dos'), ("tres", 'ya"')]


def test_every_skipped_row_is_reported_with_its_line_and_reason(files):
    text = 'Título\npregunta,respuesta\na,"b\nc"\n\nsola,\n,suelta\nx,y,z\npregunta,respuesta\notra\n'
    notes = files.notes("a.csv", text)
    for told in ("1 (line 1)", "2 (lines 6, 10). There is no reply", "(line 7). There is no question", "(line 9)"):
        assert told in notes
    assert "(line 8). There are more cells" in notes


cells = st.text(alphabet=" \n\t,;|\"'\\¿?añé€8", min_size=1, max_size=12).filter(clean)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.tuples(cells, cells), min_size=1, max_size=5),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_what_the_csv_module_writes_comes_back(files, pairs, delimiter, encoding):
    assume(delimiter != "\t" or not any("\t" in cell and "\n" in cell for pair in pairs for cell in pair))
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("pregunta", "respuesta"), *pairs])
    assert files.pairs("a.csv", text.getvalue().encode(encoding)) == [(clean(q), clean(a)) for q, a in pairs]
