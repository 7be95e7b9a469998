"""What a step can ask the learner to do, and what that does to the lesson's model."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from dani_model.data.examples import Exchange
from dani_model.lessons.asking import read_position
from dani_model.lessons.fields import Field
from dani_model.lessons.lesson import PAGES, TABS, Task
from dani_model.lessons.recipe import Recipe
from dani_model.messages import Note
from dani_model.pretrained.offers import full_name
from dani_model.settings import RULES, Choices
from dani_model.storage.taught import preferable, teachable


def read_settings(field: Field) -> Choices:
    settings = field.table(RULES)
    for name, setting in settings.items():
        with setting.place.blamed():
            RULES[name].check(name, None if isinstance(setting.value, bool) else setting.value)
    return {name: type(RULES[name].allowed[0])(setting.value) for name, setting in settings.items()}


def _exchange(field: Field) -> Exchange:
    field.table(("question", "answer"))
    return teachable(field["question"].text(), field["answer"].text())


def _preference(field: Field) -> Exchange:
    field.table(("question", "chosen", "rejected"))
    return preferable(field["question"].text(), field["chosen"].text(), field["rejected"].text())


def _true(field: Field) -> bool:
    field.require(field.value is True, Note("It must be true, or be left out."))
    return True


LOOKING: dict[str, Callable[[Field], Any]] = {
    "new": _true,
    "ask": Field.text,
    "strike": Field.whole,
    "token": read_position,
    "tab": lambda field: field.word(TABS),
    "page": lambda field: field.word(PAGES),
    "search": Field.text,
    "replay": _true,
    "temperature": lambda field: field.number(0),
    "rival": Field.text,
    "branch": Field.text,
    "silence": Field.flag,
    "cut": Field.text,
    "copying": _true,
}
"""The tasks that leave the model as it is, and how to read each one's value."""

PREPARED = LOOKING | {"copier": _true}  # a learner could not tell which head is meant
ABOUT_A_REPLY = ("token", "rival", "branch", "silence", "strike")
TASKS = LOOKING | {
    "train": read_settings,
    "fine_tune": _true,
    "teach": _exchange,
    "prefer": _preference,
    "undo": _true,
    "pretrained": Field.text,
}


def read_tasks(field: Field, kinds: dict[str, Callable[[Field], Any]]) -> tuple[Task, ...]:
    with field.place.blamed():
        return tuple(
            Task(kind, kinds[kind](each))
            for kind, value in field.table(kinds).items()
            for each in (value.items() if kind == "ask" else [value])
        )


def read_task(field: Field, recipe: Recipe) -> tuple[Task | None, Recipe]:
    """The learner's task, and the recipe once it is done."""
    if not field:
        return None, recipe
    tasks = read_tasks(field, TASKS)
    field.require(len(tasks) == 1, Note("Give the learner exactly one thing to do in each step."))
    task = tasks[0]
    if task.kind in LOOKING:
        return task, recipe
    with field[task.kind].place.blamed():
        field.require(not recipe.published, Note("A published model cannot be changed here."))
        if task.kind in ("train", "fine_tune"):
            field.require(not recipe.taught, Note("Train again before teaching anything, or after undoing it."))
            after = recipe.retrained(task.value) if task.kind == "train" else recipe.then_fine_tuned()
        elif task.kind == "pretrained":
            after = replace(recipe, published=full_name(task.value))
        elif task.kind in ("teach", "prefer"):
            after = replace(recipe, taught=(*recipe.taught, task.value))
        else:
            after = replace(recipe, taught=recipe.taught[:-1])
    changed = after != recipe and task.value not in recipe.taught
    field.require(changed, Note("That would leave the model as it is. Ask for a change."))
    return task, after
