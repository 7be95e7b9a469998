"""JSON text becomes values, be it one document or one a line."""

import json
import re
from collections import Counter
from typing import Any

from dani_model.data.readers.collector import listed
from dani_model.data.readers.limits import MAX_JSON_VALUES, check_rows, check_values
from dani_model.data.readers.source import line_at
from dani_model.messages import DaniError

Placed = tuple[int, Any]  # A value and the number of its line or item.

_BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")


class _RepeatedKeyError(Exception):
    """JSON would keep the last value alone, and lose the others unseen."""


def parse(text: str) -> list[Placed]:
    """Every top-level value with its line. Numbers stay as they were typed, so 3.50 is not 3.5."""
    check_values(text.count(",") + 2 * (text.count("[") + text.count("{")), MAX_JSON_VALUES)
    check_rows(text.count("\n{"))
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, object_pairs_hook=_object)
    values: list[Placed] = []
    start, end, line = 0, 0, 1
    while (gap := _BETWEEN_VALUES.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", start, gap.end())
        start = gap.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            # A record that was cut short is noticed only where the next one begins.
            cut_short = error.colno == 1 and error.pos > start
            raise DaniError(
                "Line {line} is not valid JSON. Mend it, or name another format with --format.",
                line=line_at(text, len(text[: error.pos].rstrip())) if cut_short else error.lineno,
            ) from error
        except RecursionError as error:
            raise DaniError("The JSON from line {line} is nested too deeply. Flatten it.", line=line) from error
        except _RepeatedKeyError as error:
            raise DaniError(
                "The JSON from line {line} has the key “{key}” twice in one object. Give each exchange its own.",
                line=line,
                key=listed(error.args),
            ) from error
        values.append((line, value))
        check_rows(len(values))
    return values


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        raise _RepeatedKeyError(Counter(key for key, _ in pairs).most_common(1)[0][0])
    return result


def text_of(value: Any, depth: int = 0) -> str:
    """The text in a value: itself, or its parts in order. Images and tool calls have none."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, list) and depth < 4:
        return " ".join(text_of(part, depth + 1) for part in value)
    if isinstance(value, dict) and depth < 4 and value.get("type") not in ("tool_result", "thinking", "reasoning"):
        return text_of(field(value, ("text", "content", "value", "parts", "texto", "contenido")), depth + 1)
    return ""


def field(record: dict[str, Any], keys: tuple[str, ...]) -> Any:
    """The value under the first of the keys that the record has, in any case."""
    lower = {key.lower(): value for key, value in record.items()}
    return next((lower[key] for key in keys if key in lower), None)
