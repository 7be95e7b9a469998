import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dani_model.data.readers import FORMATS, SUFFIXES, limits, loading, read
from dani_model.messages import DaniError
from dani_model.text import clean

TEXT = "pregunta,respuesta\n¿Qué año?,El próximo\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_gzip_make_no_difference(files, encoding):
    raw = TEXT.encode(encoding)
    assert files.pairs("a.csv", raw) == files.pairs("A.CSV.GZ", gzip.compress(raw)) == [("¿Qué año?", "El próximo")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no exchanges"),
        (b"pregunta,respuesta\n", "no exchanges"),
        (b"a,b\nc,\0d\n", "Line 2 holds a NUL"),
        (bytes(range(128, 256)), "not text"),
        (b"%PDF-1.7\na,b", "not text"),
        (b"\xd0\xcf\x11\xe0\xa1", "such as DOC"),
        (gzip.compress(TEXT.encode(), mtime=0)[:-9], "gzip file is damaged"),
    ],
)
def test_an_unusable_file_gets_its_cause(files, content, cause):
    assert cause in files.error("a.csv", content)


def test_a_path_that_is_no_file_gets_its_cause(tmp_path):
    with pytest.raises(DaniError, match="folder"):
        read(tmp_path)
    with pytest.raises(DaniError, match=r"lost\.csv.*no such file"):
        read(tmp_path / "lost.csv")


def test_a_gzip_is_unpacked_no_further_than_the_limit(files, monkeypatch):
    monkeypatch.setattr(loading, "MAX_JSON_BYTES", limits.MEGABYTE)
    assert "more than 1 MB" in files.error("a.gz", gzip.compress(b"a" * 3 * limits.MEGABYTE) + b"never reached")


@pytest.mark.parametrize(
    ("name", "text"), [("a.csv", "a1,b\n" * 9), ("a.txt", "sol\n" * 9), ("a.jsonl", '{"q": 1, "a": 2}\n' * 9)]
)
def test_too_many_exchanges_are_refused(files, monkeypatch, name, text):
    monkeypatch.setattr(limits, "MAX_EXCHANGES", 8)
    assert "more than 8 exchanges" in files.error(name, text)


def test_one_long_exchange_is_skipped_and_the_rest_are_kept(files):
    text = f"a,{'sí ' * (limits.MAX_WORDS - 1)}\nb,{'sí ' * limits.MAX_WORDS}\nc,{'x' * 200_000}\n"
    assert [question for question, _ in files.pairs("a.csv", text)] == ["a"]
    assert "Skipped 2 (lines 2, 3)" in files.notes("a.csv", text)


def test_slow_libraries_wait_until_they_are_needed():
    code = "import sys, dani_model.data.readers; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"charset_normalizer", "markdown_it", "ruamel.yaml", "xlrd"} & {*loaded}


WORDS = "question answer instruction input text messages role content user assistant prompter prompt replies data"
words = st.sampled_from([*WORDS.split(), "message_id", "parent_id", "rank", "lang", "columns", "0", "¿y tú?", ""])
values = st.recursive(
    st.none() | st.booleans() | st.floats() | words,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(words, inner, max_size=4),
    max_leaves=14,
)
marks = st.sampled_from([*",,;;\t|\n\n\n\r\"' .?[{\\12", "sep=", "\x1b[2J", "\ufeff", "\u200b"])
contents = st.one_of(
    st.binary(max_size=60),
    st.lists(words | marks, max_size=30).map("".join),
    st.lists(values, min_size=1, max_size=3).map(lambda records: "\n".join(map(json.dumps, records))),
)
choices = st.none() | st.sampled_from(["1", "2", "0", "99", "text", "answer", "", "²"])
options = st.fixed_dictionaries(
    {},
    optional={
        "format": st.sampled_from(FORMATS),
        "question_column": choices,
        "answer_column": choices,
        "sheet": choices,
    },
)


def assert_read_or_refused(files, name, content, **options):
    try:
        reading = files.read(name, content, **options)
    except DaniError as error:
        assert name in str(error)
        return
    assert reading.format in FORMATS
    assert reading.examples
    assert all(
        answer and (question, answer) == (clean(question), clean(answer))
        for question, answer in (each.as_json().values() for each in reading.examples)
    )


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(SUFFIXES), contents, options)
def test_any_file_is_read_or_refused(files, suffix, content, options):
    assert_read_or_refused(files, f"a{suffix}", content, **options)


cells = st.none() | words | st.booleans() | st.tuples(st.floats(), st.text(alphabet='0#,.%;"[]$hmsdy?/\\ ', max_size=8))


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(cells, max_size=3), max_size=4), st.none() | st.integers(0, 1200))
def test_any_workbook_is_read_or_refused(files, workbook, rows, damage):
    raw = bytearray(workbook({"Hoja": rows}))
    if damage is not None:
        raw[damage % len(raw)] ^= 0xFF
    assert_read_or_refused(files, "a.xlsx", bytes(raw))


def test_an_encoding_that_cannot_be_told_can_be_named(files):
    assert files.pairs("a.csv", TEXT.encode("mac-roman"), encoding="mac-roman") == [("¿Qué año?", "El próximo")]
    for wrong in ("utf-8", "klingon", "zip"):
        assert files.remedy("a.csv", TEXT.encode("mac-roman"), encoding=wrong) == "encoding"


def test_a_zip_gives_its_only_file_or_the_one_named(files, zipped, monkeypatch):
    assert files.pairs("a.zip", zipped({"a/b.csv": TEXT, "__MACOSX/._b.csv": "x"})) == files.pairs("a.csv", TEXT)
    two = zipped({"b.csv": TEXT, "c.csv": "uno,dos"})
    assert files.remedy("a.zip", two) == "sheet"
    assert files.pairs("a.zip", two, sheet="c.csv") == [("uno", "dos")]
    monkeypatch.setattr(loading, "MAX_JSON_BYTES", limits.MEGABYTE)
    assert "more than 1 MB" in files.error("a.zip", zipped({"a.txt": "a" * 2 * limits.MEGABYTE}))


@pytest.mark.skipif(sys.platform == "win32", reason="Its shells give no pipe a name.")
def test_a_pipe_can_be_read_and_read_again():
    reader, writer = os.pipe()
    os.write(writer, TEXT.encode())
    os.close(writer)
    first, second = (read(Path(f"/dev/fd/{reader}")).exchanges for _ in range(2))
    os.close(reader)
    assert [tuple(each) for each in first + second] == [("¿Qué año?", "El próximo")] * 2
