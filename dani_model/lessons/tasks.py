"""What a step can ask the learner to do, and what that does to the lesson's model."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from dani_model.data.examples import Exchange
from dani_model.lessons.fields import Field
from dani_model.lessons.lesson import PAGES, TABS, Task
from dani_model.lessons.recipe import Recipe
from dani_model.messages import Note
from dani_model.settings import RULES, Choices
from dani_model.storage.taught import teachable


def read_settings(field: Field) -> Choices:
    settings = field.table(RULES)
    for name, setting in settings.items():
        with setting.place.blamed():
            RULES[name].check(name, None if isinstance(setting.value, bool) else setting.value)
    return {name: type(RULES[name].allowed[0])(setting.value) for name, setting in settings.items()}


def _exchange(field: Field) -> Exchange:
    field.table(("question", "answer"))
    return teachable(field["question"].text(), field["answer"].text())


def _true(field: Field) -> bool:
    field.require(field.value is True, Note("It must be true, or be left out."))
    return True


LOOKING: dict[str, Callable[[Field], Any]] = {
    "ask": Field.text,
    "token": Field.whole,
    "tab": lambda field: field.word(TABS),
    "page": lambda field: field.word(PAGES),
    "search": Field.text,
    "replay": _true,
    "temperature": lambda field: field.number(0),
    "rival": Field.text,
    "branch": Field.text,
    "silence": Field.flag,
}
"""The tasks that leave the model as it is, and how to read each one's value."""

ABOUT_A_REPLY = ("token", "rival", "branch", "silence")
TASKS = LOOKING | {"train": read_settings, "teach": _exchange, "undo": _true}


def read_tasks(field: Field, kinds: dict[str, Callable[[Field], Any]]) -> tuple[Task, ...]:
    with field.place.blamed():
        return tuple(Task(kind, kinds[kind](value)) for kind, value in field.table(kinds).items())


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
        if task.kind == "train":
            field.require(not recipe.taught, Note("Train again before teaching anything, or after undoing it."))
            after = recipe.retrained(task.value)
        elif task.kind == "teach":
            after = replace(recipe, taught=(*recipe.taught, task.value))
        else:
            after = replace(recipe, taught=recipe.taught[:-1])
    changed = after != recipe and not (task.kind == "teach" and task.value in recipe.taught)
    field.require(changed, Note("That would leave the model as it is. Ask for a change."))
    return task, after
