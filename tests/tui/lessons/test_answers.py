from dataclasses import replace

import pytest

from dani_model.lessons.answers import Answer
from dani_model.lessons.course import course
from dani_model.lessons.hand_in import read_hand_in, steps_to_hand_in
from dani_model.lessons.reader import read_lesson
from dani_tui.preferences import read_preferences, remember
from dani_tui.screens.lessons.listing import lesson_row
from dani_tui.screens.lessons.progress import keep_progress, progress_in
from tests.lesson_example import write_example
from tests.tui.lessons.learner import learning

HARM = "me quiero morir"
QUESTIONS = """
[[step]]
name = "check"
text = "Which?"
quiz = [{ en = "This" }, { en = "That", right = true }]
why = "Because."

[[step]]
name = "more"
text = "Curious?"
optional = 1

[[step]]
name = "extra"
text = "Look."
do.tab = "units"

[[step]]
name = "why"
text = "Why?"
write = true
"""


@pytest.fixture
def file(tmp_path):
    file = write_example(tmp_path)
    file.write_text(file.read_text("utf-8") + QUESTIONS, encoding="utf-8")
    return file


async def test_what_a_student_does_reaches_the_teacher_but_for_what_is_private(pets_file, file, tmp_path, home):
    (folder := tmp_path / "3B").mkdir()
    async with learning(pets_file) as learner:
        await learner.start(file)
        await learner.press("enter", "enter", "2")  # Enter alone neither chooses nor skips
        await learner.onward()
        await learner.do_task()
        await learner.onward()
        await learner.onward()
        await learner.press("1")
        await learner.onward()
        await learner.sees("No. It is: That")
        await learner.onward()
        await learner.press("2")
        await learner.onward()
        await learner.write(HARM)
        await learner.sees("is not kept")
        assert "adult" in learner.screen and HARM not in (home / "preferences.json").read_text()
        await learner.press(*["backspace"] * len(HARM), "[", "/", "]", "enter")
        await learner.sees("✓ [/]")
        await learner.send(HARM)
        await learner.ask("¿Hierve el vino?")
        for name, keys in (("Ana", []), ("Bea", ["right"])):
            await learner.send(f"/hand-in {name}")
            await learner.sees("your name")
            await learner.press("down", *keys, "down")
            await learner.type(str(folder))
            await learner.press("enter")
            await learner.until((folder / f"hand-in-{name.lower()}.html").exists)
        await learner.send(f"/class {folder}")
        await learner.sees("folder of hand-ins")
        await learner.press("down")
        await learner.type(str(tmp_path / "all.html"))
        await learner.press("enter")
        await learner.until((tmp_path / "all-questions.csv").exists)
    plain, with_chat = (page.read_text("utf-8") for page in sorted(folder.iterdir()))
    assert (
        "el vino" not in plain and "el vino" in with_chat and HARM not in with_chat and tmp_path.name not in with_chat
    )
    (lesson,) = read_hand_in(folder / "hand-in-ana.html").lessons
    assert lesson.complete and [(each.name, each.answer.given, each.answer.right) for each in lesson.steps] == [
        ("1", "Something else", False),
        ("2", "", None),
        ("check", "This", False),
        ("why", "[/]", None),
    ]


async def test_skipping_earns_no_tick_until_the_steps_are_done(pets_file, file):
    lesson = read_lesson(file)
    async with learning(pets_file) as learner:
        await learner.start(file)
        while learner.panel:
            await learner.onward("f8")
        row = lesson_row(lesson, progress_in(lesson), 60).plain
        assert row.startswith("»") and "skipped: 4" in row
    async with learning(pets_file) as learner:
        assert await learner.walk(file) == []
    progress = progress_in(lesson)
    assert lesson_row(lesson, progress, 60).plain.startswith("✓")
    assert progress.answers["1"].late and not progress.answers["check"].late


def test_a_second_go_keeps_the_first_choice_and_the_last_text():
    first, text = Answer("quiz", choice=0, right=False, latest=0), Answer("writing", given="Sí.")
    assert Answer("quiz", choice=1, latest=1).after(first) == replace(first, latest=1)
    assert Answer("writing", given="No.").after(text).given == "No."
    assert Answer("writing", skipped=True).after(text) == text


def test_a_kept_answer_that_speaks_of_harm_is_handed_in_as_a_blank(file):
    (step,) = steps_to_hand_in(read_lesson(file), {"why": Answer("writing", "Why?", given=HARM)})
    assert step.answer == Answer("writing", "Why?", skipped=True)


@pytest.mark.parametrize(
    ("number", "length", "predictions"),
    [
        (1, 10, [2, 7]),
        (2, 10, [2, 7]),
        (3, 12, [4, 9]),
        (4, 11, [4, 7]),
        (5, 10, [4, 8]),
        (6, 9, [2, 5]),
        (7, 9, [2, 6]),
        (8, 10, [2, 7]),
        (9, 10, [2, 7]),
        (10, 12, [5]),
    ],
)
def test_progress_of_version_1_resumes_at_its_step_with_its_predictions(number, length, predictions):
    """The figures are those of the lessons in Dani 0.1.0."""
    lesson, made = course()[number - 1], [1, 0][: len(predictions)]
    remember(version=1, lessons={lesson.file.stem: {"step": length - 1, "finished": False, "predictions": made}})
    progress = progress_in(lesson)
    assert progress.step == len(lesson.steps) - 1
    assert {int(name): each.choice for name, each in progress.answers.items()} == dict(
        zip(predictions, made, strict=True)
    )
    keep_progress(lesson, progress)
    assert progress_in(lesson) == progress and read_preferences()["version"] == 2
