"""What a student hands in. It travels inside the page that shows it, so one file serves a reader and a summary."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import msgspec

from dani_model.data.readers.limits import read_capped
from dani_model.inference.support import is_private
from dani_model.lessons.answers import Answer
from dani_model.lessons.lesson import Lesson
from dani_model.messages import DaniError
from dani_model.text import clean

VERSION = 1
MOST_BYTES = 2_000_000
MOST_NAME = 60
MARK = "dani-hand-in"  # the id of the element whose value is the record

_RECORD = re.compile(rf'<data id="{MARK}" value="([^"]*)"')
type _Count = Annotated[int, msgspec.Meta(ge=0, le=1000)]


@dataclass(frozen=True)
class StepWork:
    name: str
    number: _Count  # from 1
    required: bool
    answer: Answer


@dataclass(frozen=True)
class LessonWork:
    key: str  # its file's name, never its folder
    number: _Count | None  # None for a teacher's own
    title: str
    finished: bool
    step: _Count  # where it would resume, from 1
    length: _Count
    steps: tuple[StepWork, ...]

    @property
    def skipped(self) -> int:
        return sum(step.required and step.answer.skipped for step in self.steps)

    @property
    def complete(self) -> bool:
        return self.finished and not self.skipped


@dataclass(frozen=True)
class HandIn:
    name: Annotated[str, msgspec.Meta(min_length=1, max_length=MOST_NAME)]
    learner: str  # drawn at random, once for each folder of Dani's: it tells two students of one name apart
    made: Annotated[datetime, msgspec.Meta(tz=True)]
    lessons: Annotated[tuple[LessonWork, ...], msgspec.Meta(max_length=200)]
    version: int = VERSION

    @property
    def answers(self) -> dict[tuple[str, str], Answer]:
        """By lesson and step."""
        return {(lesson.key, step.name): step.answer for lesson in self.lessons for step in lesson.steps}

    def score(self, kind: str) -> tuple[int, int]:
        """How many were right, of those that have been marked."""
        marks = [each.right for each in self.answers.values() if each.kind == kind and each.counts]
        return marks.count(True), len(marks)

    def continues(self, earlier: "HandIn") -> bool:
        """Whether it is the same person's work, carried on. Cloned disks share a `learner`, but not their choices."""
        if self.learner != earlier.learner:
            return False
        answers = self.answers
        firsts = ((place, each.choice) for place, each in earlier.answers.items() if each.choice is not None)
        return all(place in answers and answers[place].choice == choice for place, choice in firsts)

    def as_json(self) -> str:
        return msgspec.json.encode(self).decode()


def steps_to_hand_in(lesson: Lesson, answers: Mapping[str, Answer]) -> tuple[StepWork, ...]:
    """What is private looks like any other step left blank."""
    steps, required = [], {step.name for step in lesson.required}
    for number, step in enumerate(lesson.steps, 1):
        if (answer := answers.get(step.name)) and step.kind != "offer":
            if answer.kind == "writing" and is_private(answer.given):
                answer = replace(answer, given="", skipped=True)
            steps.append(StepWork(step.name, number, step.name in required, answer))
    return tuple(steps)


def read_hand_in(file: Path) -> HandIn:
    """Raises only DaniError, which says what is wrong and leaves the naming of the file to the caller."""
    raw = read_capped(file, MOST_BYTES, DaniError("It is not a hand-in."))
    if file.suffix.lower() == ".zip":
        raise DaniError("It is a compressed folder. Extract it first.")
    if len(raw) > MOST_BYTES:
        raise DaniError("It is too large to be a hand-in: over {most:,} bytes.", most=MOST_BYTES)
    damaged = DaniError("It is a damaged hand-in. Ask for it again.")
    try:
        if not (found := _RECORD.search(raw.decode(errors="surrogateescape"))):
            raise damaged if MARK.encode() in raw else DaniError("It is not a hand-in.")
        document = msgspec.json.decode(html.unescape(found[1]), type=dict[str, Any])
        if isinstance(document.get("version"), int) and document["version"] > VERSION:
            raise DaniError("A newer Dani made it. Update this one.")
        return msgspec.convert(_cleaned(document), HandIn)
    except (msgspec.MsgspecError, RecursionError, ValueError) as error:
        raise damaged from error


def _cleaned(value: Any) -> Any:
    """The file may have been edited, and its texts reach a terminal."""
    if isinstance(value, dict):
        return {name: _cleaned(each) for name, each in value.items()}
    if isinstance(value, list):
        return list(map(_cleaned, value))
    return clean(value) if isinstance(value, str) else value
