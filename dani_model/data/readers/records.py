"""Finds the exchanges in JSON values, whatever holds them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from dani_model.data.readers import chats, headers, open_assistant
from dani_model.data.readers.collector import Collector, listed
from dani_model.data.readers.json_values import Placed, parse, text_of
from dani_model.data.readers.limits import MAX_JSON_DEPTH, check_rows
from dani_model.data.readers.options import ReadOptions
from dani_model.data.readers.rows import Row
from dani_model.data.readers.table import read_table
from dani_model.messages import DaniError, Note

_SAMPLE = 100  # Records by which a list is judged.
_NOT_AN_EXCHANGE = Note("The record has no keys for both a question and a reply.")
_LATER_REPLY = Note("Of a list of replies, only the first is read.")


def read_json(text: str, options: ReadOptions, out: Collector) -> None:
    records = parse(text)
    if len(records) == 1 and (items := _unwrap(records[0][1], options)) is not None:
        check_rows(len(items))
        records, out.unit = list(enumerate(items, 1)), "item"
    values = [value for _, value in records]
    if any(map(open_assistant.is_export, values[:_SAMPLE])):
        open_assistant.read_export(records, options.language, out)
    elif any(map(chats.is_turn, values[:_SAMPLE])) and not _columns(values[0], options):
        chats.read_chat(records, out)
    elif all(map(_is_row, values)):
        rows = [Row(place, [text_of(cell) for cell in cells]) for place, cells in records]
        read_table([row for row in rows if row.filled], options, out)
    elif all(isinstance(value, str) for value in values):
        for place, value in records:
            out.add(place, None, value)
    else:
        _read_records(records, options, out)


def _is_row(value: Any) -> bool:
    return isinstance(value, list) and not any(isinstance(cell, list | dict) for cell in value)


def _unwrap(document: Any, options: ReadOptions, depth: int = 0) -> list[Any] | None:
    """The records in a document, or None if it is one record itself."""
    if isinstance(document, list):
        return document
    if not isinstance(document, dict) or open_assistant.is_export(document) or depth > MAX_JSON_DEPTH:
        return None
    if columns := _columns(document, options):
        return _from_columns(document, columns)
    if _is_row(document.get("columns")) and isinstance(document.get("data"), list):
        return [document["columns"], *document["data"]]
    check_rows(len(document))
    if _maps_questions(document):
        return [{"question": key, "answer": value} for key, value in document.items()]
    inner = {
        key: value
        for key, value in document.items()
        if any(_exchanges_in(value, options)) or (isinstance(value, list) and value and all(map(_is_row, value)))
    }
    lists = [key for key, value in inner.items() if isinstance(value, list)]
    if len(lists) > 1:
        chosen = headers.find(options.sheet, lists) if options.sheet else None
        if chosen is None:
            raise DaniError("It holds several lists ({names}). Choose one with --sheet.", names=listed(lists))
        return list(inner[lists[chosen]])
    if len(inner) == 1:
        return _unwrap(next(iter(inner.values())), options, depth + 1)
    if inner:
        return list(document.values())
    longest = max((value for value in document.values() if isinstance(value, list)), key=len, default=None)
    return longest or None


def _maps_questions(document: dict[str, Any]) -> bool:
    """Whether the keys are themselves the questions."""
    keys = list(document)[:_SAMPLE]
    return (
        all(isinstance(value, str) for value in document.values())
        and any(" " in key or "?" in key for key in keys)
        and not (len(keys) < 3 and any(headers.likeness(key, headers.QUESTION) for key in keys))
    )


def _from_columns(document: dict[str, Any], columns: headers.Columns) -> list[Any] | None:
    """Records from a table stored column by column, as pandas and Hugging Face do."""
    keys = [list(document)[index] for index in (*columns.question, columns.answer)]
    cells = [document[key] for key in keys]
    if all(isinstance(column, list) and _is_row(column) and len(column) == len(cells[0]) for column in cells):
        cells = [dict(enumerate(column)) for column in cells]
    elif not all(isinstance(column, dict) and all(map(str.isdigit, column)) for column in cells):
        return None
    rows = dict.fromkeys(index for column in cells for index in column)
    by_key = dict(zip(keys, cells, strict=True))
    return [{key: by_key.get(key, {}).get(index) for key in document} for index in rows]


@lru_cache(maxsize=256)
def _choose(keys: tuple[str, ...], options: ReadOptions) -> headers.Columns | None:
    if keys in (("text",), ("texto",)) and not (options.question_column or options.answer_column):
        return headers.Columns((), 0)
    columns = headers.choose(keys, options)
    if columns is None and options.answer_column and not options.question_column:
        answer = headers.find(options.answer_column, keys)
        return None if answer is None else headers.choose(keys, options, [answer])
    return columns


def _columns(value: Any, options: ReadOptions) -> headers.Columns | None:
    """Where a record has its question and reply, unless it is a wrapper such as {"bot": …, "questions": […]}."""
    if not isinstance(value, dict) or len(value) > headers.MAX_NAMES:
        return None
    columns = _choose(tuple(value), options)
    firsts = [item[0] for item in value.values() if isinstance(item, list) and item and isinstance(item[0], dict)]
    wraps = any(chats.is_turn(first) or _choose(tuple(first)[: headers.MAX_NAMES], options) for first in firsts)
    return None if wraps and headers.header_score(list(value)) < headers.LIKELY else columns


def _exchanges_in(value: Any, options: ReadOptions, depth: int = 0) -> Iterator[tuple[Any, headers.Columns | None]]:
    """The records in a value, each with its columns, and the chats, which have none."""
    if depth > MAX_JSON_DEPTH:
        return
    if (columns := _columns(value, options)) or chats.is_chat(value):
        yield value, columns
    elif isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            if isinstance(child, dict | list):
                yield from _exchanges_in(child, options, depth + 1)


def _read_records(records: list[Placed], options: ReadOptions, out: Collector) -> None:
    understood = False
    for place, record in records:
        found = list(_exchanges_in(record, options))
        for value, columns in found:
            if columns:
                _read_pair(place, value, columns, out)
            else:
                chats.read_chat(((place, turn) for turn in value), out)
        if not found and _is_row(record) and len(record) == 2:
            out.add(place, text_of(record[0]), text_of(record[1]))
        elif not found:
            out.skip(place, _NOT_AN_EXCHANGE)
        understood = understood or bool(found) or isinstance(record, list)
    keys = next((list(record) for _, record in records if isinstance(record, dict) and record), None)
    if keys and not understood:
        raise headers.unclear(keys, options)


def _read_pair(place: int, record: dict[str, Any], columns: headers.Columns, out: Collector) -> None:
    fields = list(record.items())
    reply, *others = _alternatives(*fields[columns.answer])
    for _ in others:
        out.skip(place, _LATER_REPLY)
    if not columns.question:
        out.add(place, None, text_of(reply))
        return
    key, asked = fields[columns.question[0]]
    if chats.is_chat(asked):
        last = reply if chats.is_chat(reply) else [{"role": "assistant", "content": reply}]
        chats.read_chat(((place, turn) for turn in (*asked, *last)), out)
        return
    details = [text_of(fields[index][1]) for index in columns.question[1:]]
    answer = text_of(reply)
    for phrasing in _alternatives(key, asked):
        out.add(place, " ".join([text_of(phrasing), *details]), answer)


def _alternatives(key: str, value: Any) -> list[Any]:
    """A list under a plural key is a choice of phrasings or of replies. Any other list is one text in parts."""
    if not key.lower().endswith("s"):
        return [value]
    choices = value.get("text") if isinstance(value, dict) else value
    return choices if isinstance(choices, list) and choices else [value]
