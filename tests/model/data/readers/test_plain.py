import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dani_model.data.readers.plain import PIECE_WORDS

SENTENCES = [
    "La Sra. Ortega abrió la tienda a las 8.30 y encontró un gato dormido sobre el mostrador de madera.",
    "«¿De quién eres?», le preguntó sin esperar respuesta.",
    "¡Qué susto se llevó cuando el animal bostezó y saltó hasta la estantería de las conservas!",
    "Desde entonces viven juntos.",
]


@pytest.mark.parametrize("width", [40, 72, 1000])
def test_prose_gives_a_sentence_each_however_it_is_wrapped(files, width):
    text = "El gato\n\n" + textwrap.fill(" ".join(SENTENCES), width)
    assert files.pairs("a.txt", text) == [("", sentence) for sentence in ["El gato", *SENTENCES]]


@pytest.mark.parametrize(
    "lines",
    [
        ["ana", "luis", "ana"],
        SENTENCES,
        ["¿Qué hace una abeja en el gimnasio? Zumba.", "¿Y un pez? Nada."],
        ["el perro corre por el parque grande", "la niña lee un libro en el tren azul", "el sol sale por el este"],
        ["\tuno", "\tdos"],
    ],
)
def test_a_list_gives_a_line_each(files, lines):
    assert files.pairs("a.txt", "\n".join(lines)) == [("", line.strip()) for line in lines]


def test_a_long_sentence_is_cut_at_a_clause(files):
    clause = "palabra " * 39 + "fin"
    assert files.pairs("a.txt", f"{clause}, {clause}.") == [("", f"{clause},"), ("", f"{clause}.")]


def test_a_text_file_is_pairs_if_it_has_tabs_throughout_or_a_header(files):
    assert files.pairs("a.txt", "uno\tdos") == files.pairs("a.txt", "pregunta;respuesta\nuno;dos") == [("uno", "dos")]
    assert files.pairs("a.txt", "uno\tdos", format="lines") == [("", "uno dos")]


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(["sol ", "Mar", ". ", ", ", "\n", "\n\n", "¿", "? ", "Sr. ", "y " * 45]), max_size=40))
def test_prose_loses_no_word_and_keeps_pieces_short(files, parts):
    text = "".join(parts) + "fin"
    pieces = [answer.split() for _, answer in files.pairs("a.txt", text, format="prose")]
    assert [word for piece in pieces for word in piece] == text.split()
    assert max(map(len, pieces)) <= PIECE_WORDS
