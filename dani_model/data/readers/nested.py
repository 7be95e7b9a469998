"""Finds the records in JSON or YAML values, whatever holds them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, cycle
from typing import Any

from dani_model.data.readers import chat_exports, headers
from dani_model.data.readers.collector import Collector, find, listed, pick
from dani_model.data.readers.gathering import is_chat, is_turn
from dani_model.data.readers.limits import MAX_JSON_DEPTH, check_rows
from dani_model.data.readers.options import ReadOptions
from dani_model.data.readers.quiz import flagged
from dani_model.data.readers.records import PAIR, WHOLE, Columns, Placed, Record, text_of, turn
from dani_model.data.readers.table import Row, table
from dani_model.data.remarks import Remark
from dani_model.messages import DaniError

_SAMPLE = 100  # Items by which a list is judged.
_SPLIT = re.compile(r"(train(ing)?|test(ing)?|val(id(ation)?)?|dev|eval|entrenamiento|prueba)(?![a-z]|.*\d)")
_DIALOGUES = re.compile(r"conversa\w+|dialog\w*")
_ABOUT_THE_FILE = re.compile(r"meta\w*|config\w*|info|settings|ajustes|categories")


def nested(items: list[Placed], out: Collector) -> Iterator[Record]:
    whole_lists = len(items) == 1 or all(
        isinstance(each, list) and not is_chat(each) and not _is_row(each) for _, each in items
    )
    unwrapped = [_unwrap(value, out) for _, value in items] if whole_lists else [None]
    if None not in unwrapped:
        items, out.unit = list(enumerate((each for part in unwrapped for each in part or ()), 1)), "item"
    check_rows(len(items))
    values = [value for _, value in items]
    if any(
        chat_exports.is_chatgpt(value) or (type(value) is dict and "chat_messages" in value)
        for value in values[:_SAMPLE]
    ):
        out.notes.append(Remark.PRIVATE())
    if any(map(chat_exports.is_open_assistant, values[:_SAMPLE])):
        yield from chat_exports.open_assistant(items, out)
    elif any(map(is_turn, values[:_SAMPLE])) and not _columns(values[0], out.options):
        yield Record(1, [[each | {"place": place} if is_turn(each) else each for place, each in items]], WHOLE)
    elif all(map(_is_row, values)):
        rows = [Row(place, [text_of(cell) for cell in cells]) for place, cells in items]
        yield from table([row for row in rows if row.filled], out)
    elif all(isinstance(value, str) for value in values):
        yield from (Record(place, [value], WHOLE) for place, value in items)
    else:
        understood = False
        for place, value in items:
            found = list(_records_in(place, value, out))
            if not found and _is_row(value) and len(value) == 2:
                found = [Record(place, value, PAIR)]
            if not found:
                out.skip(place, Remark.NOT_AN_EXCHANGE)
            understood = understood or bool(found)
            yield from found
        if not understood and (keys := next((list(each) for each in values if isinstance(each, dict) and each), None)):
            raise headers.unclear(keys, out.options)


def _is_row(value: Any) -> bool:
    return isinstance(value, list) and not any(isinstance(cell, list | dict) for cell in value)


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(map(_is_row, value))


def _unwrap(document: Any, out: Collector, depth: int = 0) -> list[Any] | None:
    """The items in a document, or None if it is one item itself."""
    if isinstance(document, list):
        return document
    if not isinstance(document, dict) or depth > MAX_JSON_DEPTH:
        return None
    check_rows(len(document))
    if chat_exports.is_open_assistant(document) or chat_exports.is_chatgpt(document):
        return None
    if _is_rasa(document):
        raise DaniError(
            "It is a Rasa file, which has no replies beside its questions. Put each question beside its reply."
        )
    if (columns := _columns(document, out.options)) and not _is_lookup(document, out):
        by_row = {key: _by_row(value) for key, value in document.items()}
        sides = [by_row[columns.names[at]] for at in (*columns.question, columns.answer)]
        questions, answers = sides[0], sides[-1]
        if not questions or not answers or ("0" in questions and len(questions) != len(answers)):
            return None
        if questions.keys() <= answers.keys():  # Stored column by column, as pandas and Hugging Face do.
            return [{key: column.get(row) for key, column in by_row.items()} for row in questions | answers]
    if _is_row(document.get("columns")) and isinstance(document.get("data"), list):
        return [document["columns"], *document["data"]]
    return None if _chat_columns(document) else _in_parts(document, out, depth)


def _in_parts(document: dict[str, Any], out: Collector, depth: int) -> list[Any] | None:
    """The items of an object's lists of records. Failing those, of its dictionaries, or else of its longest list."""
    parts = _holding(document, out)
    if len(parts) == 1 and _is_lookup(next(iter(parts.values())), out):
        parts = {}
    dictionaries = not parts and not out.options.question_column and not out.options.answer_column
    if dictionaries and _is_dictionary(document):
        return [{"question": key, "answers": _reply_in(value)} for key, value in document.items()]
    if dictionaries:
        parts = {
            key: each for key, each in document.items() if _is_dictionary(each) and not _ABOUT_THE_FILE.fullmatch(key)
        }
    if not parts:
        return max((value for value in document.values() if isinstance(value, list)), key=len, default=None) or None
    if len(parts) > 1 and (out.options.sheet or sum(bool(_SPLIT.match(key.lower())) for key in parts) > 1):
        parts = {(name := pick(out.options.sheet, list(parts))): parts[name]}
    elif len(parts) > 1 and dictionaries:
        _require_unrelated(parts)
    elif sum(isinstance(each, list) for each in parts.values()) > 1:
        out.notes.append(Remark.LISTS_JOINED(names=listed(parts)))
    if dictionaries and not out.options.sheet and (rest := [key for key in document if key not in parts]):
        out.notes.append(Remark.UNUSED_COLUMNS(columns=listed(rest)))
    items = []
    for key, part in parts.items():
        if _is_dialogues(key, part):
            part = [list(map(turn, cycle(("user", "assistant")), map(_as_typed, said))) for said in part]
        is_item = len(parts) > 1 and (is_chat(part) or _columns(part, out.options))
        items += [part] if is_item else _unwrap(part, out, depth + 1) or [part]
    return items


def _is_dialogues(key: str, value: Any) -> bool:
    """ChatterBot's: lists of texts, in which the speakers take turns."""
    named = isinstance(value, list) and _DIALOGUES.fullmatch(key)
    return bool(named and value) and all(isinstance(each, list) and not is_chat(each) for each in value)


def _as_typed(said: Any) -> Any:
    """YAML takes a sentence with a colon for a mapping."""
    return " ".join(f"{key}: {text_of(each)}" for key, each in said.items()) if isinstance(said, dict) else said


def _is_rasa(document: dict[str, Any]) -> bool:
    match document:
        case {"nlu": list()} | {"rasa_nlu_data": _} | {"stories": [{"steps": _}, *_]} | {"rules": [{"steps": _}, *_]}:
            return True
        case {"version": _, "intents": [str(), *_]}:
            return True
        case {"responses": dict(responses)}:
            return any(name.startswith("utter_") for name in responses)
    return False


def _holding(document: dict[str, Any], out: Collector) -> dict[str, Any]:
    """The parts with records in them."""
    quiet = Collector(out.options)
    return {
        key: value
        for key, value in document.items()
        if _is_table(value) or _is_dialogues(key, value) or any(_records_in(0, value, quiet))
    }


def _by_row(column: Any) -> dict[str, Any]:
    if isinstance(column, list) and not is_chat(column) and not flagged(column):
        return {str(row): cell for row, cell in enumerate(column)}
    return column if isinstance(column, dict) and not text_of(column) and "messages" not in column else {}


def _is_lookup(value: Any, out: Collector) -> bool:
    """Among many keywords, one may be “cliente” and another “agente” without making a record of them."""
    many = _is_dictionary(value) and len(value) > 3 and not out.options.answer_column
    return many and headers.header_score(list(value)[: headers.MAX_NAMES]) < headers.LIKELY and "id" not in value


def _is_dictionary(value: Any) -> bool:
    """Whether the keys are themselves the questions."""
    if not isinstance(value, dict) or not value or any(_SPLIT.match(key) and _is_row(value[key]) for key in value):
        return False
    if len(value) < 3 and any(headers.likeness(key, headers.QUESTION) > headers.FAINT for key in value):
        return False
    replies = list(map(_reply_in, value.values()))
    lists = sum(map(_is_row, replies))
    return all(isinstance(each, str) or _is_row(each) for each in replies) and (lists != 1 or len(value) > 3)


def _reply_in(value: Any) -> Any:
    if not isinstance(value, dict) or any(headers.likeness(key, headers.QUESTION) for key in value):
        return value
    return next((each for key, each in value.items() if headers.likeness(key, headers.ANSWER) == headers.SURE), value)


def _require_unrelated(parts: dict[str, dict[str, Any]]) -> None:
    """Where one dictionary leads into another, what looks like a reply is an id."""
    for one, other in combinations(list(parts.values())[:_SAMPLE], 2):
        words = [{*each, *map(text_of, each.values())} for each in (one, other)]
        if 2 * max(len(words[0] & {*other}), len(words[1] & {*one})) >= min(len(one), len(other)):
            raise DaniError(
                "Its dictionaries ({names}) are linked by their keys, so it is unclear what answers what."
                " Put each question beside its reply, or choose one of them.",
                names=listed(parts),
                remedy="sheet",
            )


@lru_cache(maxsize=256)
def _choose(keys: tuple[str, ...], options: ReadOptions) -> Columns | None:
    if keys in (("text",), ("texto",)) and not (options.question_column or options.answer_column):
        return Columns(keys, (), 0)
    columns = headers.choose(keys, options)
    if columns is None and options.answer_column and not options.question_column:
        answer = find(options.answer_column, keys)
        return None if answer is None else headers.choose(keys, options, [answer])
    chosen = [at for at, key in enumerate(keys) if key.lower() == "chosen"]  # It holds the prompt too.
    return Columns(keys, (), chosen[0], (), headers.extras(keys)) if chosen and not columns else columns


def _columns(value: Any, options: ReadOptions) -> Columns | None:
    """Where a record has its question and reply, unless it is a wrapper such as {"bot": …, "questions": […]}."""
    if not isinstance(value, dict) or len(value) > headers.MAX_NAMES or not (columns := _choose(tuple(value), options)):
        return None
    for key, each in value.items():
        if isinstance(each, list) and each and isinstance(first := each[0], dict) and not flagged(each):
            inner = _choose(tuple(first)[: headers.MAX_NAMES], options)
            wraps = (is_turn(first) and "rejected" not in columns.extras) or (inner and inner.question)
            if wraps and headers.header_score(columns.names) < headers.LIKELY and "preferred" not in key:
                return None
    return columns


def _chat_columns(value: dict[str, Any]) -> Columns | None:
    """For an object around one chat. The rest of it, such as a tool's schema, is not searched."""
    chats = [at for at, each in enumerate(value.values()) if is_chat(each)]
    return Columns(list(value), (), chats[0], (), headers.extras(list(value), chats[0])) if len(chats) == 1 else None


def _records_in(place: int, value: Any, out: Collector, depth: int = 0) -> Iterator[Record]:
    if chat_exports.is_chatgpt(value):
        yield chat_exports.chatgpt(place, value, out)
    elif isinstance(value, dict) and (columns := _columns(value, out.options) or _chat_columns(value)):
        yield Record(place, list(value.values()), columns)
    elif is_chat(value):
        yield Record(place, [value], WHOLE)
    elif isinstance(value, dict | list) and depth < MAX_JSON_DEPTH:
        for child in value.values() if isinstance(value, dict) else value:
            if isinstance(child, dict | list):
                yield from _records_in(place, child, out, depth + 1)
