"""A lesson's text in the current language, with its measures filled in."""

import math
import re

from rich.text import Text

from dani_model.lessons.conditions import Value, Values
from dani_model.lessons.lesson import PLACEHOLDER, Lesson, Wording
from dani_model.lessons.measures import Kind
from dani_model.text import clean
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Part, line
from dani_tui.strings import language, number, percent
from dani_tui.strings.names import token_name

_MARKED = re.compile(r"(\*[^*\n]+\*|`[^`\n]+`)")


def plain(wording: Wording) -> str:
    return clean(wording[language()])


def said(wording: Wording, lesson: Lesson, values: Values) -> str:
    """On one line, as plain text."""
    return clean(filled(wording, lesson, values).plain)


def value_text(value: Value, kind: Kind) -> str:
    if isinstance(value, str):
        return " · ".join(map(token_name, value.split(" "))) if kind == "tokens" else value
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "∞" if value > 0 else "−∞"
    if kind == "share":
        return percent(value)
    size = abs(value)
    if size >= 1e9 or 0 < size < 1e-4:
        return number(value, ".1e")
    return number(value, ",.0f" if kind == "count" or size >= 1000 else ".2g" if 0 < size < 0.01 else ".2f")


def filled(wording: Wording, lesson: Lesson, values: Values) -> Text:
    """*Stress* and `things to type` are found before any value goes in, so a value is only ever text."""

    def measured(name: str) -> Part:
        if name not in values:
            return "?", ink.warning
        return value_text(values[name], lesson.measures[name].kind), ink.second + ink.strong

    whole = line()
    for place, piece in enumerate(_MARKED.split(wording[language()])):
        marked = place % 2
        parts = PLACEHOLDER.split(piece[1:-1] if marked else piece)
        text = line(*(measured(part) if i % 2 else part for i, part in enumerate(parts)))
        if marked:
            text.stylize_before(ink.strong if piece[0] == "*" else ink.key)
        whole.append_text(text)
    return whole
