"""The parts of a run to their stored form and back, with the checks that types and ranges cannot express."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path

import msgspec

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Document, Example, Exchange
from dani_model.data.readers import ReadOptions
from dani_model.data.readers.limits import MAX_CHARACTERS
from dani_model.data.source import Source
from dani_model.messages import DaniError, Note
from dani_model.settings import Choices, Settings, check_choices
from dani_model.storage.notes import name_of, worded
from dani_model.storage.schema import (
    StoredCorpus,
    StoredDocument,
    StoredExamples,
    StoredExchange,
    StoredNote,
    StoredSource,
)
from dani_model.text import clean, has_controls
from dani_model.tokenizers.roles import Turn

# Notes nest, so without bounds a few hundred bytes could spell gigabytes.
_PLAIN_TEMPLATE = re.compile(r"[^{}]*+(\{[a-z_]+(:,?(\.\d)?[fg%]?)?\}[^{}]*+){0,8}")
DEEPEST_NOTE, LONGEST_NOTE = 4, 20_000
MOST_TURNS = 256  # in a history; each exchange holds its own, so a conversation's cost is the square of this


def require(condition: object) -> None:
    if not condition:
        raise ValueError("not what a model file holds")


def require_text(texts: Sequence[str], longest: int = 3 * MAX_CHARACTERS) -> None:
    """Composing a text can triple its length."""
    require(max(map(len, texts), default=0) <= longest and not has_controls("".join(texts)))


def settings_from(choices: Choices) -> Settings:
    try:
        return check_choices(choices)
    except DaniError as error:
        raise ValueError("settings out of range") from error


def exchange_to(exchange: Exchange, previous: Example | None = None) -> StoredExchange:
    history = exchange.follows(previous) or [(role, text) for role, text in exchange.history] or False
    return StoredExchange(exchange.question, exchange.answer, history, exchange.origin, exchange.rejected)


def _examples_to(examples: Sequence[Example]) -> StoredExamples:
    return [
        exchange_to(each, previous) if isinstance(each, Exchange) else _document_to(each)
        for each, previous in zip(examples, (None, *examples), strict=False)
    ]


def _document_to(document: Document) -> StoredDocument:
    if document.written:
        return StoredDocument(text=document.written, origin=document.origin, running=True)
    return StoredDocument(text=document.text, origin=document.origin)


def examples_from(stored: Iterable[StoredExchange | StoredDocument]) -> tuple[Example, ...]:
    examples: list[Example] = []
    texts: list[str] = []
    once = cache(str)  # a text that recurs is kept once
    for each in stored:
        if isinstance(each, dict):
            written = each["text"] if each.get("running") else ""
            examples.append(Document(" ".join(written.split()) or each["text"], each["origin"], written))
            texts += examples[-1].text, each["origin"]
            continue
        texts += each.question, each.answer, each.origin, each.rejected
        if each.history is True:
            if not isinstance(previous := examples[-1], Exchange):
                raise ValueError("no conversation to follow")
            history = previous.conversation
        else:
            history = tuple(map(Turn._make, each.history)) if each.history else ()
            texts += (turn.text for turn in history)
        require(len(history) <= MOST_TURNS)
        examples.append(
            Exchange(once(each.question), once(each.answer), history, once(each.origin), each.rejected)
            if each.question
            else Document(each.answer)
        )
    require_text(texts)
    return tuple(examples)


def _note_to(note: Note) -> StoredNote:
    return StoredNote(note.template, {name: _detail_to(each) for name, each in note.details.items()}, name_of(note))


def _detail_to(detail: object) -> int | float | str | StoredNote:
    return _note_to(detail) if isinstance(detail, Note) else detail if isinstance(detail, int | float) else str(detail)


def _note_from(stored: StoredNote, depth: int = 1) -> Note:
    require(depth <= DEEPEST_NOTE and _PLAIN_TEMPLATE.fullmatch(stored.template))
    details: dict[str, object] = {
        name: _note_from(each, depth + 1) if isinstance(each, StoredNote) else each
        for name, each in stored.details.items()
    }
    note = worded(stored, details)
    require_text([str(note)], LONGEST_NOTE)
    return note


def corpus_to(corpus: Corpus) -> StoredCorpus:
    train, validation, test = map(_examples_to, (corpus.train, corpus.validation, corpus.test))
    notes, limits = (list(map(_note_to, each)) for each in (corpus.notes, corpus.limits))
    return StoredCorpus(corpus.name, corpus.bundled, train, validation, test, notes, limits, corpus.tells_apart)


def corpus_from(stored: StoredCorpus, taught: tuple[Exchange, ...]) -> Corpus:
    train, validation, test = map(examples_from, (stored.train, stored.validation, stored.test))
    notes, limits = (tuple(map(_note_from, each)) for each in (stored.notes, stored.limits))
    return Corpus(
        clean(stored.name), train, validation, test, taught, notes, limits, stored.bundled, stored.tells_apart
    )


def source_to(source: Source) -> StoredSource:
    validation, test = (str(path) if path else None for path in (source.validation, source.test))
    data, parent = list(map(str, source.data)), str(source.parent) if source.parent else None
    return StoredSource(data, validation, test, asdict(source.options), source.fingerprint, parent, source.prefers)


def source_from(stored: StoredSource) -> Source:
    data = tuple(map(Path, [stored.data] if isinstance(stored.data, str) else stored.data or ()))
    validation, test, parent = (
        Path(path) if path else None for path in (stored.validation, stored.test, stored.parent)
    )
    require_text([stored.fingerprint])
    options = msgspec.convert(stored.options, ReadOptions)
    return Source(data, validation, test, options, stored.fingerprint, parent, stored.prefers)
