import csv
import html
import random
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest

from dani_model.lessons.answers import Answer
from dani_model.lessons.classroom import read_class
from dani_model.lessons.hand_in import MOST_BYTES, HandIn, LessonWork, StepWork, read_hand_in
from dani_tui.exports.classwork import hand_in_html
from tests.command import dani
from tests.fuzzing import opens, scrambled

CHOICES = ("Four", "Six", "One a letter")


def work(name, choice=1, learner=None, hour=9, written="Porque sí.", late=False):
    """With `choice` None, the prediction was skipped."""
    bet = Answer("prediction", "How many?", skipped=True)
    if choice is not None:
        bet = Answer("prediction", "How many?", False, CHOICES[choice], choice, choice == 1, "Six", late)
    easy = Answer("prediction", "Easy?", False, "Yes", 0, True, "Yes")
    answers = easy, bet, Answer("writing", "Why?", given=written)
    steps = tuple(StepWork(str(number), number, True, each) for number, each in enumerate(answers, 1))
    lesson = LessonWork("01-tokens", 1, "Tokens", True, 1, 10, steps)
    return HandIn(name, learner or name, datetime(2027, 1, 4, hour, tzinfo=UTC), (lesson,))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "3B").mkdir()
    return tmp_path / "3B"


def hand_in(folder, *works):
    for number, each in enumerate(works):
        (folder / f"{number}.html").write_text(hand_in_html(each, []), encoding="utf-8")


def rows(file):
    return list(csv.DictReader(Path(file).read_text("utf-8-sig").splitlines()))


def test_the_summary_says_who_did_what_and_what_most_got_wrong(folder):
    hand_in(folder, work("Óscar", 0), work("Ana", 0), work("Ñico", 2), work("Nuria"), work("Bea", None))
    assert dani("class", folder).status == 0
    students, (first, second) = rows("dani-class.csv"), rows("dani-class-questions.csv")
    assert [each["Name"] for each in students] == ["Ana", "Bea", "Nuria", "Ñico", "Óscar"]
    assert [each["1. Tokens"] for each in students[:2]] == ["finished", "finished · skipped: 1"]
    assert [each["Lessons complete"] + each["Predictions right"] for each in students[:3]] == ["11", "01", "12"]
    assert list(first.values())[3:] == ["How many?", "3", "4", "1", "Six", "Four", "2"] and second["Wrong"] == "0"
    assert "3 / 4" in Path("dani-class.html").read_text("utf-8")


def test_a_prediction_made_after_seeing_the_result_is_not_counted(folder):
    hand_in(folder, work("Ana", late=True))
    assert read_class(folder).students[0].work.score("prediction") == (1, 1)


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (work("ANA", learner="Ana", hour=10), [("ANA", ["0.html"], [])]),
        (work("Ana", learner="elsewhere"), [("Ana (1)", [], []), ("Ana (2)", [], [])]),
        (work("Ana", 2, hour=10), [("Ana (1)", [], []), ("Ana (2)", [], [])]),
        (work("Bea", learner="Ana"), [("Ana", [], ["Bea"]), ("Bea", [], ["Ana"])]),
    ],
    ids=["handed in again", "a namesake", "a namesake on a cloned disk", "one account"],
)
def test_only_a_students_own_later_work_replaces_a_hand_in(folder, other, expected):
    hand_in(folder, work("Ana"), other)
    assert [(each.label, each.earlier, each.shares_with) for each in read_class(folder).students] == expected


def test_damaged_huge_and_foreign_files_are_named_and_the_rest_are_read(folder):
    (folder / "Ana_submission").mkdir()
    hand_in(folder / "Ana_submission", work("Ana"))
    page = hand_in_html(work("Bea"), [])
    files = {
        "cut.html": (page[: page.index("How many")], "damaged"),
        "edited.html": (page.replace("&#34;length&#34;:10", "&#34;length&#34;:-1"), "damaged"),
        "essay.html": ("<p>Hola</p>", "not a hand-in"),
        "huge.html": (page + " " * MOST_BYTES, "too large"),
        "later.html": (hand_in_html(replace(work("Eva"), version=2), []), "newer Dani"),
        "more.zip": ("PK", "Extract it"),
    }
    for name, (text, _) in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    outcome, summary = dani("class", folder, "--json"), Path("dani-class.html").read_text("utf-8")
    assert [each["name"] for each in outcome.json["students"]] == ["Ana"]
    for told, (name, (_, why)) in zip(outcome.err.splitlines(), files.items(), strict=True):
        assert name in told and why in told and name in summary


def test_a_students_text_stays_text(folder):
    name, written = '=1+1 <b>"Ana"', '@SUM(1) </dd><script>alert("&amp;")</script> {{ 7 }}'
    hand_in(folder, work(name, written=written))
    dani("class", folder)
    assert read_hand_in(folder / "0.html") == work(name, written=written)
    for page in (folder / "0.html", Path("dani-class.html")):
        text = page.read_text("utf-8")
        assert "<script" not in text and '<b>"' not in text and written in html.unescape(text)
    assert {f"'{name}", f"'{written}"} <= set(rows("dani-class.csv")[0].values())


def test_nothing_is_written_over_unasked_and_a_hand_in_never(folder):
    assert "no hand-in" in dani("class", folder).mistake and "not a folder" in dani("class", "3C").mistake
    hand_in(folder, work("Ana"))
    (folder / "all.csv").write_text("marks")
    assert "--force" in dani("class", folder, "--out", folder / "all.html").mistake
    assert "student's hand-in" in dani("class", folder, "--out", folder / "0.html", "--force").mistake
    assert dani("class", folder, "--out", folder / "all.html", "--force", "--json").json["passed_over"] == []


def test_a_scrambled_hand_in_is_read_or_refused_in_one_clear_line(folder):
    page, rng = hand_in_html(work("Ana"), []), random.Random(1)
    record = page[page.index("<data") : page.index("</data>")].encode()
    outcomes = [
        opens(lambda file: [read_hand_in(file).name], folder / "a.html", scrambled(record, rng)) for _ in range(200)
    ]
    assert 0 < sum(outcomes) < len(outcomes)
