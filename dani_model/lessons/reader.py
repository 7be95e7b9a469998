"""From a TOML file to a lesson. Every mistake that can be seen without training is found here."""

import re
import tomllib
from collections.abc import Sequence
from inspect import Parameter
from pathlib import Path
from typing import Any

from dani_model.data.corpus import SPLITS
from dani_model.data.readers.limits import read_capped
from dani_model.data.source import Source
from dani_model.lessons.asking import Question, read_position
from dani_model.lessons.conditions import NAME
from dani_model.lessons.fields import Field, Place
from dani_model.lessons.generated import read_generated
from dani_model.lessons.lesson import PAGES, PANES, TABS, Lesson, Step, Task
from dani_model.lessons.measures import MEASURES, Measure
from dani_model.lessons.questions import KINDS, read_kind, with_questions
from dani_model.lessons.recipe import Recipe
from dani_model.lessons.tasks import ABOUT_A_REPLY, PREPARED, read_settings, read_task, read_tasks
from dani_model.lessons.texts import read_condition, read_wording
from dani_model.messages import DaniError, Note
from dani_model.storage.files import shown

FORMATS = (1, 2)  # the second only adds fields
MOST_BYTES = 100_000
MOST_LINE = 4000  # the TOML parser's time grows with the square of a dotted key's length

_LESSON = (
    "format",
    "title",
    "summary",
    "minutes",
    "optional",
    "corpus",
    "validation",
    "recipe",
    "fine_tuned",
    "settings",
    "step",
)
_RECIPE = ("settings", "skills", "encyclopedia", "fine_tuning")
_STEP = ("name", "text", "point", "shows", "prepare", "measures", "claims", *KINDS, "why")
_BAD_NAME = Note("Name it with lower-case letters, digits and _, as in loss_after.")


def read_lesson(file: Path) -> Lesson:
    """Raises only DaniError, which names the file and the place in it."""
    place = Place(shown(file))
    with place.blamed():
        root = Field(_document(file), place)
    known = root["format"].value in FORMATS
    root["format"].require(known, Note("This Dani reads formats 1 and 2. Update it to read others."))
    root.table(_LESSON)
    title, summary = read_wording(root["title"]), read_wording(root["summary"] or root["title"])
    source = Source(tuple(filter(None, [_beside(file, root["corpus"])])), _beside(file, root["validation"]))
    recipe = _recipe(file, root)
    fields = [Field(each.value, Place(place.file, number)) for number, each in enumerate(root["step"].items(), 1)]
    root["step"].require(fields, Note("A lesson needs at least one step."))
    steps, verdicts = with_questions(fields, _steps(fields, recipe))
    minutes = root["minutes"].whole(120) if root["minutes"] else 5
    optional = bool(root["optional"]) and root["optional"].flag()
    return Lesson(file, title, summary, minutes, source, steps, verdicts, optional)


def _recipe(lesson: Path, root: Field) -> Recipe:
    """The lesson's own settings come after those of the file that it shares with other lessons."""
    recipe = Recipe({"model": "classic"})
    if file := _beside(lesson, root["recipe"]):
        with (place := Place(shown(file))).blamed():
            shared = Field(_document(file), place)
            shared.table(_RECIPE)
            recipe = Recipe({"model": "gpt"}, (), read_generated(shared), read_settings(shared["fine_tuning"]))
            recipe = recipe.retrained(read_settings(shared["settings"]))
    for name in ("corpus", "validation"):
        root[name].require(not (root[name] and recipe.generated), Note("Its recipe already writes the data."))
    with root["fine_tuned"].place.blamed():
        recipe = recipe.then_fine_tuned() if root["fine_tuned"] and root["fine_tuned"].flag() else recipe
    with root["settings"].place.blamed():
        return recipe.retrained(read_settings(root["settings"]))


def _document(file: Path) -> dict[str, Any]:
    from dani_model.data.readers.loading import decode

    raw = read_capped(file, MOST_BYTES, DaniError("There is no such file. Check the name and the folder."))
    if len(raw) > MOST_BYTES:
        raise DaniError("A lesson can have at most {most:,} bytes. Split it in two.", most=MOST_BYTES)
    text = decode(raw, [])
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > MOST_LINE:
            raise DaniError("Line {line} has more than {most:,} characters. Shorten it.", line=number, most=MOST_LINE)
    try:
        return tomllib.loads(text)
    except RecursionError as error:
        raise DaniError("Its brackets are nested too deep to be a lesson.") from error
    except tomllib.TOMLDecodeError as error:
        reason, _, where = str(error).rpartition(" (at ")
        found = re.match(r"line (\d+)", where)
        raise DaniError(
            "Line {line} is not valid TOML ({reason}). Check its quotes, commas and brackets.",
            line=int(found[1]) if found else text.rstrip().count("\n") + 1,
            reason=reason[:80],
        ) from error


def _beside(lesson: Path, field: Field) -> Path | None:
    if not field:
        return None
    file = lesson.parent / field.text()
    try:
        found = file.is_file()
    except OSError:
        found = False
    field.require(found, Note("There is no such file. Give its path from the lesson's own folder."))
    return file.resolve()


def _steps(fields: list[Field], recipe: Recipe) -> list[Step]:
    """Without their choices, which are judged by measures that later steps take."""
    steps = []
    known: dict[str, Measure] = {}
    looking_at: dict[str, Any] = {}
    for field in fields:
        field.table(_STEP)
    for field, called in zip(fields, _names(fields), strict=True):
        kind = read_kind(field)
        prepare = read_tasks(field["prepare"], PREPARED)
        _follow(looking_at, prepare, field["prepare"])
        question = looking_at.get("question", Question())
        measures = {name: _measure(name, each, looking_at) for name, each in field["measures"].table().items()}
        for name in measures.keys() & known.keys():
            raise field["measures"][name].place.mistake(Note("An earlier step has a measure of that name. Rename it."))
        known |= measures
        point = field["point"].word((*PANES, *TABS, *PAGES)) if field["point"] else None
        claims = tuple(read_condition(each, known) for each in field["claims"].items())
        task, after = read_task(field["do"], recipe)
        _follow(looking_at, [task] if task else [], field["do"])
        text = read_wording(field["text"], known)
        shows = tuple(read_wording(each, known) for each in field["shows"].items())
        steps.append(Step(called, kind, text, point, shows, prepare, question, measures, claims, task, recipe, after))
        if after != recipe and "question" in looking_at:  # another model begins another conversation
            looking_at["conversation"] = Question()
        recipe = after
    return steps


def _names(fields: list[Field]) -> list[str]:
    """A step without one is numbered among the others that have none, so that adding a named step moves no answer."""
    names: list[str] = []
    for field in (each["name"] for each in fields):
        if field:
            field.require(re.fullmatch(NAME, field.text()), _BAD_NAME)
            field.require(field.text() not in names, Note("An earlier step has that name. Rename it."))
        names.append(field.text() if field else str(sum(map(str.isdecimal, names)) + 1))
    return names


def _follow(looking_at: dict[str, Any], tasks: Sequence[Task], field: Field) -> None:
    """A measure is about the question last asked and the token last picked, unless it names others."""
    for task in tasks:
        asked = task.kind not in ABOUT_A_REPLY or "question" in looking_at
        field[task.kind].require(asked, Note("This needs a reply to work on. Put an `ask` before it."))
        so_far = looking_at.get("conversation", Question())
        match task.kind:
            case "token":
                looking_at["token"] = task.value
            case "new":
                looking_at["conversation"] = Question()
            case "ask":
                looking_at["conversation"] = looking_at["question"] = so_far.then(task.value)
            case "strike":
                field["strike"].require(task.value <= len(so_far.earlier), Note("Name a turn before the last one."))
                looking_at["conversation"] = looking_at["question"] = so_far.without(task.value)


def _measure(name: str, field: Field, looking_at: dict[str, Any]) -> Measure:
    field.require(re.fullmatch(NAME, name), _BAD_NAME)
    field.table()
    of = field["of"].word(MEASURES)
    wanted = MEASURES[of].fields
    field.table(("of", "untrained", *(each.name for each in wanted)))
    arguments = {}
    for each in wanted:
        if not field[each.name] and each.name in looking_at:
            arguments[each.name] = looking_at[each.name]
        elif field[each.name] or each.default is Parameter.empty:
            arguments[each.name] = _argument(field[each.name], each)
    return Measure(of, arguments, bool(field["untrained"]) and field["untrained"].flag())


def _argument(field: Field, parameter: Parameter) -> object:
    if parameter.name == "split":
        return field.word(SPLITS)
    if parameter.name == "token":
        return read_position(field)
    if parameter.annotation is Question:
        return Question(field.text())
    if parameter.annotation is str:
        return field.text()
    return field.whole() if parameter.annotation is int else field.number(1e-6)
