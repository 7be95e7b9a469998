"""What every parser yields: a record's values, as JSON would hold them, and which of them plays each part."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

type Placed = tuple[int, Any]  # A value and the number of its line or item.

TEXT_KEYS = ("text", "content", "value", "parts", "message", "texto", "contenido", "mensaje")
_NOT_SAID = ("tool_result", "tool_use", "thinking", "reasoning")


@dataclass(frozen=True)
class Columns:
    """Positions from 0. A text or a whole chat has no question column, and Alpaca's `input` is a second one."""

    names: Sequence[str]
    question: tuple[int, ...]
    answer: int
    options: tuple[int, ...] = ()  # A quiz's: one column with them all, or a column each.
    extras: Mapping[str, int] = field(default_factory=dict)  # See headers.EXTRAS.
    keywords: bool = False  # Whether commas part several questions in one cell.


class Record(NamedTuple):
    place: int
    values: Sequence[Any]
    columns: Columns

    def extra(self, part: str) -> Any:
        return self.values[self.columns.extras[part]] if part in self.columns.extras else None


WHOLE = Columns(("text",), (), 0)
PAIR = Columns(("question", "answers"), (0,), 1)
QUIZ = Columns(("question", "answer", "options"), (0,), 1, (2,))


def turn(role: str, text: Any, place: int | None = None, learnt: bool = True) -> dict[str, Any]:
    """A message of a chat. The numbers in a user's own are always text, so these cannot be taken for theirs."""
    return {"role": role, "text": text, "place": place, "weight": int(learnt)}


def text_of(value: Any, depth: int = 0) -> str:
    """The text in a value: itself, or its parts in order. Images and tool calls have none."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, list) and depth < 4:
        return " ".join(text_of(part, depth + 1) for part in value)
    if isinstance(value, dict) and depth < 4 and value.get("type") not in _NOT_SAID:
        return text_of(under(value, TEXT_KEYS), depth + 1)
    return ""


def under(value: dict[str, Any], keys: tuple[str, ...]) -> Any:
    """What is under the first of the keys that holds anything, in any case."""
    lower = {key.lower(): each for key, each in value.items()}
    return next((lower[key] for key in keys if lower.get(key)), None)
