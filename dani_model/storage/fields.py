"""The parts of a run as JSON and back. A model file may come from anyone, so nothing read is trusted."""

import math
import re
from collections.abc import Iterable
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Any

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Exchange
from dani_model.data.readers import ReadOptions
from dani_model.data.readers.limits import MAX_CHARACTERS
from dani_model.data.source import Source
from dani_model.messages import DaniError, Note
from dani_model.settings import Settings, check_choices
from dani_model.text import clean, has_controls
from dani_model.training.batches import steps_per_epoch
from dani_model.training.plan import Plan, Stage

# Notes nest, so without bounds a few hundred bytes could spell gigabytes.
_PLAIN_TEMPLATE = re.compile(r"[^{}]*+(\{[a-z_]+(:,?(\.\d)?[fg%]?)?\}[^{}]*+){0,8}")
MOST_NOTES, DEEPEST_NOTE, LONGEST_NOTE = 1000, 4, 20_000


def require(condition: object) -> None:
    if not condition:
        raise ValueError("not what a model file holds")


def count(value: Any, most: float = 2**40) -> int:
    require(type(value) is int and 0 <= value <= most)
    return int(value)


def number(value: Any) -> float:
    require(math.isfinite(value))
    return float(value)


def texts(values: Iterable[Any]) -> tuple[str, ...]:
    strings = tuple(values)
    require(not has_controls("".join(strings)))
    return strings


def settings_from(document: Any) -> Settings:
    require(not any(isinstance(value, bool) for value in document.values()))  # to Python, true is a whole number
    try:
        return check_choices(document)
    except DaniError as error:
        raise ValueError("settings out of range") from error


def exchanges_from(pairs: Any) -> tuple[Exchange, ...]:
    strings = texts(chain.from_iterable(pairs))
    require(max(map(len, strings), default=0) <= 3 * MAX_CHARACTERS)  # composing a text can triple its length
    return tuple(Exchange(question, answer) for question, answer in pairs)


def _note_to(note: Note) -> Any:
    details = {name: _note_to(value) if isinstance(value, Note) else value for name, value in note.details.items()}
    return {"template": note.template, "details": details}


def _note_from(document: Any, depth: int = 1) -> Note:
    require(depth <= DEEPEST_NOTE and _PLAIN_TEMPLATE.fullmatch(document["template"]))
    details = {
        name: _note_from(each, depth + 1) if isinstance(each, dict) else each
        for name, each in document["details"].items()
    }
    note = Note(document["template"], **details)
    count(len(*texts([str(note)])), LONGEST_NOTE)
    return note


def corpus_to(corpus: Corpus) -> Any:
    return {
        "name": corpus.name,
        "bundled": corpus.bundled,
        "train": list(map(tuple, corpus.train)),
        "validation": list(map(tuple, corpus.validation)),
        "test": list(map(tuple, corpus.test)),
        "notes": [_note_to(note) for note in corpus.notes],
        "limits": [_note_to(note) for note in corpus.limits],
    }


def corpus_from(document: Any, taught: tuple[Exchange, ...]) -> Corpus:
    train, validation, test = (exchanges_from(document[split]) for split in ("train", "validation", "test"))
    count(len(document["notes"]) + len(document["limits"]), MOST_NOTES)
    notes, limits = (tuple(map(_note_from, document[kind])) for kind in ("notes", "limits"))
    require(train)
    return Corpus(clean(document["name"]), train, validation, test, taught, notes, limits, bool(document["bundled"]))


def source_to(source: Source) -> Any:
    return {name: str(value) if isinstance(value, Path) else value for name, value in asdict(source).items()}


def source_from(document: Any) -> Source:
    data, validation, test = (document[name] and Path(document[name]) for name in ("data", "validation", "test"))
    options = ReadOptions(**document["options"])
    for name, value in document["options"].items():
        require(value is None or isinstance(value, int if name == "max_words" else str))
    return Source(data or None, validation or None, test or None, options, *texts([document["fingerprint"]]))


def plan_from(stages: Any, settings: Settings, corpus: Corpus) -> Plan:
    read: list[Stage] = []
    for fields in stages:
        taught = count(fields["taught"], len(corpus.taught))
        drilled = tuple(count(index, taught - 1) for index in fields["drilled"])
        start, length, stop, per_epoch = (
            count(fields[name]) for name in ("start", "length", "stop", "steps_per_epoch")
        )
        require((read[-1].stop if read else 0) == start < stop <= start + length)
        require(drilled or per_epoch == steps_per_epoch(len(corpus.train) + taught, settings))
        read.append(Stage(start, length, stop, per_epoch, taught, drilled, number(fields["pace"])))
    require(read and not read[0].drilled)
    return Plan(tuple(read))
