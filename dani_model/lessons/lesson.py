"""A lesson, as it was read from its file."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from dani_model.data.source import Source
from dani_model.lessons.asking import Question
from dani_model.lessons.conditions import Condition, Values
from dani_model.lessons.measures import Measure
from dani_model.lessons.recipe import Recipe

LANGUAGES = ("es", "en")
PLACEHOLDER = re.compile(r"\{([^{}]*)\}")

PANES = {"chat": "lab", "loss": "lab", "next": "lab", "inspector": "lab", "map": "words", "vector": "words"}  # by page
TABS = (
    "features", "arithmetic", "removal", "units", "sources", "history", "learning",
    "attention", "matrix", "layers", "copying", "patching", "tokens",
)  # fmt: skip
PAGES = ("compare", "words", "data", "report")

type Wording = Mapping[str, str]
"""One text in each of LANGUAGES."""

type StepKind = Literal["reading", "prediction", "quiz", "writing", "task", "offer"]
PASS = 1  # the choice that declines an offer; 0 takes it


@dataclass(frozen=True)
class Task:
    """Something to do in the app."""

    kind: str
    value: Any


@dataclass(frozen=True)
class Choice:
    text: Wording
    when: tuple[Condition, ...] = ()  # in a prediction, it is the right one when all of these hold
    right: bool = False  # in a quiz


@dataclass(frozen=True)
class Step:
    name: str  # what a learner's answer is kept under
    kind: StepKind
    text: Wording
    point: str | None  # one of PANES, TABS or PAGES
    shows: tuple[Wording, ...]  # what must be in sight there
    prepare: tuple[Task, ...]  # done for the learner as the step begins
    question: Question  # the last that was asked by then
    measures: Mapping[str, Measure]  # taken as the step begins
    claims: tuple[Condition, ...]
    task: Task | None  # for the learner to do
    before: Recipe  # the model as the step begins
    after: Recipe  # and once its task is done
    choices: tuple[Choice, ...] = ()
    why: Wording | None = None  # read once a quiz has been answered
    offers: int = 0  # how many of the following steps are optional

    def right_choices(self, values: Values) -> list[int]:
        return [
            place
            for place, choice in enumerate(self.choices)
            if choice.right or (choice.when and all(each.holds(values) for each in choice.when))
        ]


@dataclass(frozen=True)
class Lesson:
    file: Path
    title: Wording
    summary: Wording
    minutes: int
    source: Source
    steps: tuple[Step, ...]
    verdicts: Mapping[int, int]  # from the step that settles a prediction to the step that asked for it
    optional: bool = False

    def offered_by(self, index: int) -> range:
        return range(index + 1, index + 1 + self.steps[index].offers)

    @cached_property
    def required(self) -> tuple[Step, ...]:
        """The steps that ask something of every learner."""
        optional = {each for index in range(len(self.steps)) for each in self.offered_by(index)}
        asking = ((index, step) for index, step in enumerate(self.steps) if step.kind not in ("reading", "offer"))
        return tuple(step for index, step in asking if index not in optional)

    @cached_property
    def measures(self) -> Mapping[str, Measure]:
        return {name: measure for step in self.steps for name, measure in step.measures.items()}
