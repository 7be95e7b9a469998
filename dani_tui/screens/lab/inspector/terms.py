"""A column of signed terms that visibly adds up to its total."""

from collections.abc import Sequence

import numpy as np
from rich.text import Text

from dani_model.arrays import Floats
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, Part, cell, line
from dani_tui.drawing.marks import signed, signed_bar
from dani_tui.strings import number, t

LABEL = 12


def term(label: Part, value: float, scale: float, bar: int, label_width: int = LABEL) -> Text:
    return line(cell(label, label_width), signed(value), line(" ", signed_bar(value, scale, bar)) if bar > 4 else "")


def total(label: str, value: float, label_width: int = LABEL) -> Text:
    return line(cell((f"= {label}", ink.strong), label_width), cell((number(value, "+.2f"), ink.strong), 7, right=True))


def unit_sum(names: Sequence[str], values: Floats, bias: float, rows: int, width: int) -> Lines:
    """The largest terms, the others together, and the bias if there is one, in that many rows."""
    order = np.argsort(-np.abs(values), kind="stable")
    count = len(values) if len(values) + bool(bias) <= rows else max(1, rows - 1 - bool(bias))
    scale, bar = max(abs(bias), float(np.abs(values).max())), min(21, width - LABEL - 8)
    lines = [term(names[unit], float(values[unit]), scale, bar) for unit in order[:count]]
    if count < len(values):
        lines.append(
            term(
                (t("other {count:,}", count=len(values) - count), ink.muted),
                float(values[order[count:]].sum()),
                scale,
                0,
            )
        )
    return lines + [term((t("bias"), ink.muted), bias, scale, bar)] * bool(bias)
