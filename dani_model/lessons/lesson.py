"""A lesson, as it was read from its file."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from dani_model.data.source import Source
from dani_model.lessons.conditions import Condition, Values
from dani_model.lessons.measures import Measure
from dani_model.lessons.recipe import Recipe

LANGUAGES = ("es", "en")
PLACEHOLDER = re.compile(r"\{([^{}]*)\}")

PANES = {"chat": "lab", "loss": "lab", "next": "lab", "inspector": "lab", "map": "words", "vector": "words"}  # by page
TABS = ("features", "arithmetic", "removal", "units", "sources", "history", "learning", "attention", "patching")
PAGES = ("compare", "words", "data", "report")

Wording = Mapping[str, str]
"""One text in each of LANGUAGES."""


@dataclass(frozen=True)
class Task:
    """Something to do in the app."""

    kind: str
    value: Any


@dataclass(frozen=True)
class Choice:
    text: Wording
    when: tuple[Condition, ...]  # it is the right one when all of these hold


@dataclass(frozen=True)
class Step:
    text: Wording
    point: str | None  # one of PANES, TABS or PAGES
    prepare: tuple[Task, ...]  # done for the learner as the step begins
    question: str  # the last that was asked by then
    measures: Mapping[str, Measure]  # taken as the step begins
    claims: tuple[Condition, ...]
    choices: tuple[Choice, ...]
    task: Task | None  # for the learner to do
    before: Recipe  # the model as the step begins
    after: Recipe  # and once its task is done

    def right_choices(self, values: Values) -> list[int]:
        return [place for place, choice in enumerate(self.choices) if all(each.holds(values) for each in choice.when)]


@dataclass(frozen=True)
class Lesson:
    file: Path
    title: Wording
    summary: Wording
    minutes: int
    source: Source
    steps: tuple[Step, ...]
    verdicts: Mapping[int, int]  # from the step that settles a prediction to the step that asked for it

    @cached_property
    def measures(self) -> Mapping[str, Measure]:
        return {name: measure for step in self.steps for name, measure in step.measures.items()}
