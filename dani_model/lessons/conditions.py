"""Comparisons between measures, such as `after < 0.5 * before`. They are parsed, and never run as code."""

import math
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from dani_model.messages import DaniError

type Value = float | str
type Values = Mapping[str, Value]

NAME = r"(?!(?:inf|nan|contains)\b)[a-z][a-z0-9_]{0,39}"
_NUMBER = r"-?[0-9]{1,20}(?:\.[0-9]{1,20})?|inf|nan"
_TERM = rf"'[^']*'|(?:(?:{_NUMBER}) ?\* ?)?{NAME}|{_NUMBER}"


def _same(left: Value, right: Value) -> bool:
    return left == right or str(left) == str(right) == "nan"


def _near(left: float, right: float) -> bool:
    return math.isclose(left, right, rel_tol=0.01)


_FOR_BOTH: dict[str, Callable[[Any, Any], bool]] = {"=": _same, "!=": lambda left, right: not _same(left, right)}
_FOR_TEXTS = _FOR_BOTH | {"contains": operator.contains, "lacks": lambda text, part: part not in text}
_FOR_NUMBERS = _FOR_BOTH | {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "~": _near,
    "!~": lambda left, right: not _near(left, right),
}
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = _FOR_NUMBERS | _FOR_TEXTS
_CONDITION = re.compile(rf"({_TERM}) ({'|'.join(COMPARISONS)}) ({_TERM})")


@dataclass(frozen=True)
class Term:
    constant: Value  # alone, or as the factor of a measure
    name: str | None = None

    def value(self, values: Values) -> Value:
        if self.name is None:
            return self.constant
        measured = values[self.name]
        return measured if isinstance(measured, str) else float(self.constant) * measured


@dataclass(frozen=True)
class Condition:
    text: str
    left: Term
    comparison: str
    right: Term

    @property
    def names(self) -> list[str]:
        return [term.name for term in (self.left, self.right) if term.name]

    def holds(self, values: Values) -> bool:
        """Never, if one of its measures could not be taken."""
        if any(name not in values for name in self.names):
            return False
        return bool(COMPARISONS[self.comparison](self.left.value(values), self.right.value(values)))


def parse_condition(text: str, is_text: Callable[[str], bool]) -> Condition:
    """`is_text` says what a measure holds, and refuses a name that is not one."""
    match = _CONDITION.fullmatch(text)
    if not match:
        raise DaniError(
            "Write two values with a comparison between spaces, as in “after < 0.5 * before”. Comparisons: {signs}.",
            signs=" ".join(COMPARISONS),
        )
    condition = Condition(text, _term(match[1]), match[2], _term(match[3]))
    if not condition.names:
        raise DaniError("A condition must name a measure.")
    terms = condition.left, condition.right
    texts = [is_text(term.name) if term.name else isinstance(term.constant, str) for term in terms]
    scaled = any(term.name and term.constant != 1 for term in terms)
    if texts[0] != texts[1] or match[2] not in (_FOR_TEXTS if texts[0] else _FOR_NUMBERS) or (texts[0] and scaled):
        raise DaniError("Compare a number with a number, or a text with a text by =, !=, contains or lacks.")
    return condition


def _term(text: str) -> Term:
    if text.startswith("'"):
        return Term(text[1:-1])
    if re.fullmatch(_NUMBER, text):
        return Term(float(text))
    factor, _, name = text.replace(" ", "").rpartition("*")
    return Term(float(factor or 1), name)
