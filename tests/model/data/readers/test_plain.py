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


def test_prose_keeps_its_running_text_and_a_list_has_none(files):
    verse = "ANA:\nSi el río suena,\n  agua lleva.\n\nLUIS:\nY si no suena,\nquién sabe;\nseco va.\n"
    reading = files.read("a.txt", verse.replace("sabe", "sa\x1b[2J\x07be").replace("\n", "\r\n"))
    assert (reading.format, reading.text) == ("prose", verse)
    assert files.read("a.txt", "ana\nluis\n").text == ""


def test_a_book_loses_gutenbergs_header_and_licence(files):
    body = " ".join(SENTENCES) + "\n"
    mark = "*** {} OF THE PROJECT GUTENBERG EBOOK EL GATO ***\n"
    assert files.read("a.txt", f"Title: x\n{mark.format('START')}\n{body}{mark.format('END')}Terms.").text == body


@pytest.mark.parametrize(
    "text",
    [
        "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>Si llueve,</i>\n\n2\n00:00:03,000 --> 00:00:04,000\nvoy.\n- Vale.",
        "WEBVTT\n\nNOTE a\n\nuno\n00:01.000 --> 00:02.000 line:0\n<v Ana>Si llueve,\n<00:01.500><c>voy.</c>\n\n"
        "00:03.000 --> 00:04.000\nVale.\n",
    ],
)
def test_subtitles_lose_their_cues(files, text):
    assert files.pairs("a.txt", text) == [("", "Si llueve, voy."), ("", "Vale.")]
    assert files.read("a.srt", text).text.split("\n")[:3] == ["Si llueve,", "voy.", "Vale."]
