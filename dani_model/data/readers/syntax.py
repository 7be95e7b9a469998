"""JSON and YAML text become values. Every number stays as it was typed, so 3.50 is not 3.5."""

import json
import re
from collections import Counter
from typing import Any

from dani_model.data.readers.collector import listed
from dani_model.data.readers.limits import MAX_JSON_VALUES, MAX_YAML_BYTES, check_rows, check_size, check_values
from dani_model.data.readers.records import Placed
from dani_model.messages import DaniError

_BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")
_DEEPEST_YAML = 100


def from_json(text: str) -> list[Placed]:
    """Every top-level value with its line."""
    check_values(text.count(",") + 2 * (text.count("[") + text.count("{")), MAX_JSON_VALUES)
    check_rows(text.count("\n{"))
    values: list[Placed] = []
    start, end, line = 0, 0, 1
    decoder = json.JSONDecoder(
        parse_int=str, parse_float=str, parse_constant=lambda _: None, object_pairs_hook=lambda all: _object(all, line)
    )
    while (gap := _BETWEEN_VALUES.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", start, gap.end())
        start = gap.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            # A record that was cut short is noticed only where the next one begins.
            cut_short = error.colno == 1 and error.pos > start
            raise _invalid(text[: error.pos].rstrip().count("\n") + 1 if cut_short else error.lineno, "JSON") from error
        except RecursionError as error:
            raise _too_deep(line) from error
        values.append((line, value))
        check_rows(len(values))
    return values


def from_yaml(text: str) -> list[Placed]:
    """Built from the parser's events, so that `No` and `8:30` stay text and an alias counts for all that it repeats."""
    from ruamel.yaml import YAML, events
    from ruamel.yaml.error import YAMLError

    check_size(len(text), MAX_YAML_BYTES)
    documents: list[Placed] = []
    anchors: dict[str | None, tuple[Any, int]] = {}
    opened: list[tuple[Any, int, list[Any]]] = []  # Each unfinished collection's event, the size before it, its items.
    size = line = 0
    value: Any
    try:
        for event in YAML(typ="base", pure=True).parse(text):
            line, before = event.start_mark.line + 1, size
            if isinstance(event, events.CollectionStartEvent):
                opened.append((event, size, []))
                if len(opened) > _DEEPEST_YAML:
                    raise _too_deep(line)
                continue
            if isinstance(event, events.CollectionEndEvent):
                event, before, value = opened.pop()
                if isinstance(event, events.MappingStartEvent):
                    value = _object(
                        list(zip(map(str, value[::2]), value[1::2], strict=True)), event.start_mark.line + 1
                    )
                    value = value.pop("<<") | value if isinstance(value.get("<<"), dict) else value
                size += 10
            elif isinstance(event, events.ScalarEvent):
                value, size = event.value, size + 10 + len(event.value)
                value = None if value in ("null", "~") and not event.style else value
            elif isinstance(event, events.AliasEvent):
                value, repeated = anchors[event.anchor]
                size += repeated
                check_size(size, 10 * MAX_YAML_BYTES)
            else:
                continue
            anchors[event.anchor] = value, size - before
            opened[-1][2].append(value) if opened else documents.append((event.start_mark.line + 1, value))
    except (YAMLError, KeyError, ValueError, AssertionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise _invalid(mark.line + 1 if mark else line, "YAML") from error
    return [(line, value) for line, value in documents if value]


def _object(pairs: list[tuple[str, Any]], line: int) -> dict[str, Any]:
    if len(result := dict(pairs)) < len(pairs):  # Only the last value would be kept, and the others lost unseen.
        raise DaniError(
            "The data from line {line} has the key “{key}” twice in one object. Give each exchange its own.",
            line=line,
            key=listed([Counter(key for key, _ in pairs).most_common(1)[0][0]]),
        )
    return result


def _invalid(line: int, name: str) -> DaniError:
    return DaniError(
        "Line {line} is not valid {name}. Mend it, or name another format.", line=line, name=name, remedy="format"
    )


def _too_deep(line: int) -> DaniError:
    return DaniError("The data from line {line} is nested too deeply. Flatten it.", line=line)
