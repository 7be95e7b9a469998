"""From a TOML file to a lesson. Every mistake that can be seen without training is found here."""

import re
import tomllib
from collections.abc import Collection, Sequence
from dataclasses import replace
from inspect import Parameter
from pathlib import Path
from typing import Any

from dani_model.data.corpus import SPLITS
from dani_model.data.source import Source
from dani_model.lessons.conditions import NAME, Condition, parse_condition
from dani_model.lessons.fields import Field, Place
from dani_model.lessons.lesson import LANGUAGES, PAGES, PANES, PLACEHOLDER, TABS, Choice, Lesson, Step, Task, Wording
from dani_model.lessons.measures import MEASURES, Measure
from dani_model.lessons.recipe import Recipe
from dani_model.lessons.tasks import ABOUT_A_REPLY, LOOKING, read_settings, read_task, read_tasks
from dani_model.messages import DaniError, Note
from dani_model.storage.files import shown

FORMAT = 1
MOST_BYTES = 100_000
MOST_LINE = 4000  # the TOML parser's time grows with the square of a dotted key's length
MOST_CHOICES = 5

_LESSON = ("format", "title", "summary", "minutes", "corpus", "validation", "settings", "step")
_STEP = ("text", "point", "prepare", "measures", "claims", "choices", "do")

Measures = dict[str, Measure]


def read_lesson(file: Path) -> Lesson:
    """Raises only DaniError, which names the file and the place in it."""
    place = Place(shown(file))
    with place.blamed():
        root = Field(_document(file), place)
    root["format"].require(
        root["format"].value == FORMAT, Note("This Dani reads format = 1. Update it to read others.")
    )
    root.table(_LESSON)
    title, summary = _wording(root["title"]), _wording(root["summary"] or root["title"])
    source = Source(tuple(filter(None, [_beside(file, root["corpus"])])), _beside(file, root["validation"]))
    with root["settings"].place.blamed():
        recipe = Recipe({"model": "classic"}).retrained(read_settings(root["settings"]))
    fields = [Field(each.value, Place(place.file, number)) for number, each in enumerate(root["step"].items(), 1)]
    root["step"].require(fields, Note("A lesson needs at least one step."))
    steps, verdicts = _with_predictions(fields, _steps(fields, recipe))
    return Lesson(file, title, summary, root["minutes"].whole(120) if root["minutes"] else 5, source, steps, verdicts)


def _document(file: Path) -> dict[str, Any]:
    from dani_model.data.readers.source import decode

    try:
        if not file.is_file():
            raise DaniError("There is no such file. Check the name and the folder.")
        with file.open("rb") as opened:
            raw = opened.read(MOST_BYTES + 1)
    except OSError as error:
        raise DaniError(
            "It does not open ({reason}). Check its permissions, and close any program that is using it.",
            reason=str(error.strerror),
        ) from error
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


def _wording(field: Field, measures: Collection[str] = ()) -> Wording:
    """A text in one language only serves for both."""
    given = field.table(LANGUAGES) if isinstance(field.value, dict) and field.value else {LANGUAGES[0]: field}
    texts = {language: each.lines() for language, each in given.items()}
    for language, text in texts.items():
        with given[language].place.blamed():
            for name in PLACEHOLDER.findall(text):
                _require_measured(name, measures)
        unpaired = set(PLACEHOLDER.sub("", text)) & set("{}")
        given[language].require(not unpaired, Note("A brace has no partner. Write a measure as {{name}}."))
    return {language: texts.get(language, next(iter(texts.values()))) for language in LANGUAGES}


def _require_measured(name: str, measures: Collection[str]) -> None:
    if name not in measures:
        raise DaniError("No measure called “{name}” has been taken by then. Add it to `measures`.", name=name[:40])


def _steps(fields: list[Field], recipe: Recipe) -> list[Step]:
    """Without their choices, which are judged by measures that later steps take."""
    steps = []
    known: Measures = {}
    looking_at: dict[str, Any] = {}
    for field in fields:
        field.table(_STEP)
        prepare = read_tasks(field["prepare"], LOOKING)
        _follow(looking_at, prepare, field["prepare"])
        question = looking_at.get("question", "")
        measures = {name: _measure(name, each, looking_at) for name, each in field["measures"].table().items()}
        for name in measures.keys() & known.keys():
            raise field["measures"][name].place.mistake(Note("An earlier step has a measure of that name. Rename it."))
        known |= measures
        point = field["point"].word((*PANES, *TABS, *PAGES)) if field["point"] else None
        claims = tuple(_condition(each, known) for each in field["claims"].items())
        task, after = read_task(field["do"], recipe)
        _follow(looking_at, [task] if task else [], field["do"])
        text = _wording(field["text"], known)
        steps.append(Step(text, point, prepare, question, measures, claims, (), task, recipe, after))
        recipe = after
    return steps


def _with_predictions(fields: list[Field], steps: list[Step]) -> tuple[tuple[Step, ...], dict[int, int]]:
    measures = {name: measure for step in steps for name, measure in step.measures.items()}
    verdicts: dict[int, int] = {}
    for index, field in enumerate(each["choices"] for each in fields):
        if field:
            field.require(not steps[index].task, Note("A step has either `choices` or `do`. Make two steps of it."))
            choices = _choices(field, {name for step in steps[: index + 1] for name in step.measures}, measures)
            needed = {name for choice in choices for each in choice.when for name in each.names}
            settled = max(later for later, step in enumerate(steps) if needed & step.measures.keys())
            field.require(
                settled > index and settled not in verdicts,
                Note("A prediction must be settled by the measures of a later step, which settles no other."),
            )
            steps[index], verdicts[settled] = replace(steps[index], choices=choices), index
    return tuple(steps), verdicts


def _follow(looking_at: dict[str, Any], tasks: Sequence[Task], field: Field) -> None:
    """A measure is about the question last asked and the token last picked, unless it names others."""
    for task in tasks:
        asked = task.kind not in ABOUT_A_REPLY or "question" in looking_at
        field[task.kind].require(asked, Note("This needs a reply to work on. Put an `ask` before it."))
        if task.kind in ("ask", "token"):
            looking_at["question" if task.kind == "ask" else "token"] = task.value


def _measure(name: str, field: Field, looking_at: dict[str, Any]) -> Measure:
    field.require(re.fullmatch(NAME, name), Note("Name it with lower-case letters, digits and _, as in loss_after."))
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
    if parameter.annotation is str:
        return field.text()
    return field.whole() if parameter.annotation is int else field.number(1e-6)


def _condition(field: Field, measures: Measures) -> Condition:
    def is_text(name: str) -> bool:
        _require_measured(name, measures)
        return measures[name].is_text

    with field.place.blamed():
        return parse_condition(field.text(), is_text)


def _choices(field: Field, known: Collection[str], measures: Measures) -> tuple[Choice, ...]:
    choices = []
    for each in field.items():
        texts = {name: text.value for name, text in each.table((*LANGUAGES, "when")).items() if name != "when"}
        when = tuple(_condition(condition, measures) for condition in each["when"].items())
        each["when"].require(when, Note("Say when this choice is the right one."))
        each.require(texts, Note("Give this choice its text, in `es` or `en`."))
        choices.append(Choice(_wording(Field(texts, each.place), known), when))
    field.require(2 <= len(choices) <= MOST_CHOICES, Note("Give from 2 to {most} choices.", most=MOST_CHOICES))
    return tuple(choices)
