import json
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dani_model.data.examples import Exchange
from dani_model.messages import DaniError
from dani_model.storage.taught import MOST_TAUGHT, TaughtFile, as_lines, teachable
from tests.fuzzing import damaged, opens, use_taught
from tests.pets import PETS

FIRST, SECOND = Exchange("¿Quién muge?", "La vaca."), Exchange("quien muge", "El toro.")


@pytest.fixture
def file(tmp_path):
    return TaughtFile(tmp_path / "taught.jsonl")


@settings(max_examples=20)
@given(st.text(max_size=20), st.text(max_size=20))
def test_whatever_can_be_taught_is_read_back(tmp_path_factory, question, answer):
    file, exchange = TaughtFile(tmp_path_factory.mktemp("taught") / "t.jsonl"), teachable(f"a {question}", f"b{answer}")
    file.add(exchange)
    assert file.read() == (exchange,)


@pytest.mark.parametrize("texts", [("", "a"), (" ", "a"), ("a", " \x1b[0m"), ("a", "b " * 1000), ("a", "b" * 12_000)])
def test_an_empty_or_endless_exchange_cannot_be_taught(texts):
    with pytest.raises(DaniError):
        teachable(*texts)


def test_only_a_change_of_answer_adds_a_line_and_removal_takes_the_newest_copy(file):
    assert file.add(FIRST, FIRST, SECOND, FIRST) == file.read() == (FIRST, SECOND, FIRST)
    file.remove(FIRST)
    assert (file.read(), file.removed()) == ((FIRST, SECOND), ())
    file.replace(FIRST, PETS[0])
    assert (file.read(), file.removed()) == ((PETS[0], SECOND), (FIRST,))
    with pytest.raises(DaniError, match="no longer"):
        file.remove(FIRST)


def test_a_file_edited_by_hand_is_read_and_the_users_own_keys_are_kept(file):
    line = '{"question": "¿Precio?", "answer": 3.50, "autor": "2.º B"}'
    file.path.write_bytes(f"\ufeff\r\n{line}\r\n".encode())
    file.add(FIRST)
    assert file.read() == (Exchange("¿Precio?", "3.50"), FIRST)
    assert file.path.read_text("utf-8").splitlines()[:2] == ['{"format": "dani-taught", "version": 1}', line]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"question": "a"', "Line 2"),
        (b'{"question": "a", "answer": null}', "Line 2"),
        (b'["a", "b"]', "Line 2"),
        ('{"question": "año", "answer": "b"}'.encode("cp1252"), "UTF-8"),
        (json.dumps({"format": "dani-taught", "version": 3}).encode(), "newer Dani"),
    ],
)
def test_a_line_that_cannot_be_read_is_reported_and_never_overwritten(file, line, message):
    file.path.write_bytes(contents := as_lines([FIRST]).encode() + line)
    with pytest.raises(DaniError, match=message):
        file.add(SECOND)
    assert file.path.read_bytes() == contents


def test_too_many_are_refused_and_none_of_them_is_added(file):
    with pytest.raises(DaniError, match="2,000"):
        file.add(*(Exchange(str(number), "a") for number in range(MOST_TAUGHT + 1)))
    assert file.read() == ()


def test_writers_at_once_lose_nothing(file):
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(TaughtFile(file.path).add, PETS))
    assert sorted(file.read()) == sorted(PETS)


def test_a_fuzzed_file_works_or_is_refused(file):
    file.add(FIRST)
    raw, rng = file.path.read_bytes(), Random(0)
    assert {opens(use_taught, file.path, damaged(raw, rng)) for _ in range(200)} == {True, False}
