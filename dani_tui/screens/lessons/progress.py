"""How far the learner has got in each lesson, and what they answered, kept with their preferences."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from dani_model.lessons.answers import Answer
from dani_model.lessons.course import FOLDER, course
from dani_model.lessons.lesson import Lesson, Step
from dani_model.lessons.reader import read_lesson
from dani_model.messages import DaniError
from dani_tui.preferences import read_preferences, remember
from dani_tui.screens.lessons.wording import said


@dataclass(frozen=True)
class Progress:
    step: int = 0  # where to resume, from 0
    finished: bool = False  # the end has been reached, at least once
    answers: Mapping[str, Answer] = field(default_factory=dict)  # by the step's name

    def skipped(self, lesson: Lesson) -> int:
        """How many of the steps that count."""
        return sum(self.answers[step.name].skipped for step in lesson.required if step.name in self.answers)


class _Record(msgspec.Struct, omit_defaults=True):
    step: str | int  # a step's name; in version 1, its place from 0 among those that have no name of their own
    finished: bool
    answers: dict[str, Answer] = {}
    predictions: list[int] = []  # version 1: the choices made so far, in order


def _records() -> dict[str, Any]:
    records = read_preferences().get("lessons")
    return records if isinstance(records, dict) else {}


def _key(file: Path) -> str:
    return file.stem if file.parent == FOLDER else str(file)


def progress_in(lesson: Lesson) -> Progress:
    """The lesson may have been edited since. If the step is gone, it starts again."""
    try:
        record = msgspec.convert(_records().get(_key(lesson.file)), _Record)
    except msgspec.ValidationError:
        return Progress()
    names = [step.name for step in lesson.steps]
    name = record.step if isinstance(record.step, str) else str(record.step + 1)
    answers = record.answers or _predictions(lesson, record.predictions)
    fitting = {step.name: answers[step.name] for step in lesson.steps if _fits(answers.get(step.name), step)}
    return Progress(names.index(name) if name in names else 0, record.finished, fitting)


def _fits(answer: Answer | None, step: Step) -> bool:
    if answer is None or answer.kind != step.kind:
        return False
    return all(each is None or 0 <= each < len(step.choices) for each in (answer.choice, answer.latest))


def _predictions(lesson: Lesson, made: list[int]) -> dict[str, Answer]:
    asked = (step for step in lesson.steps if step.kind == "prediction" and step.name.isdecimal())
    return {
        step.name: Answer(
            "prediction",
            said(step.text, lesson, {}),
            given=said(step.choices[choice].text, lesson, {}),
            choice=choice,
            latest=choice,
        )
        for step, choice in zip(asked, made, strict=False)
        if 0 <= choice < len(step.choices)
    }


def keep_progress(lesson: Lesson, progress: Progress) -> None:
    record = _Record(lesson.steps[progress.step].name, progress.finished, dict(progress.answers))
    remember(lessons={**_records(), _key(lesson.file): msgspec.to_builtins(record)})


def first_unfinished() -> Lesson:
    waiting = (lesson for lesson in course() if not (lesson.optional or progress_in(lesson).finished))
    return next(waiting, course()[0])


def known_lessons() -> list[Lesson]:
    """The course, and the teachers' lessons that have been opened."""
    lessons = list(course())
    for file in filter(Path.is_absolute, map(Path, _records())):
        with suppress(DaniError):  # it has moved or been spoilt; opening it again says which
            lessons.append(read_lesson(file))
    return lessons
