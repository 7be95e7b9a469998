"""Labelled points. A label takes the free place nearest its point, and never another label's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from dani_model.arrays import Floats
from dani_tui.drawing.layout import Lines, line


@dataclass(frozen=True)
class Mark:
    label: Text
    dot: Text | None = None  # one cell, for when there is no room nearby; without one, the label goes as far as it must


def scatter(points: Floats, marks: Mapping[int, Mark], width: int, height: int, most_labels: int) -> Lines:
    """All (N, 2) points set the scale, and those with a mark are drawn. Earlier marks have first choice of place."""
    low, span = points.min(axis=0), np.ptp(points, axis=0)
    shares = np.where(span > 1e-9, (points[list(marks)] - low) / span.clip(1e-9), 0.5)
    cells = np.rint(shares * (width - 1, height - 1)).astype(int).tolist()
    taken = [0] * height  # a bit for each column
    placed: list[dict[int, Text]] = [{} for _ in range(height)]

    def put(text: Text, x: int, y: int, shifts: Sequence[tuple[int, int]]) -> bool:
        size = cell_len(text.plain)
        for dx, dy in shifts:
            left, top = max(0, min(width - size, x - size // 2 + dx)), y + dy
            with_margins = ((1 << size + 2) - 1) << left >> 1
            if size <= width and 0 <= top < height and not taken[top] & with_margins:
                taken[top] |= ((1 << size) - 1) << left
                placed[top][left] = text
                return True
        return False

    nearby = [(0, 0), (2, 0), (-2, 0), (0, 1), (0, -1)]
    anywhere = [*nearby, *((dx, dy * sign) for dy in range(height) for sign in (1, -1) for dx in (0, 6, -6, 12, -12))]
    unlabelled, labels = [], 0
    for mark, (x, y) in zip(marks.values(), cells, strict=True):
        if (mark.dot is None or labels < most_labels) and put(mark.label, x, y, nearby if mark.dot else anywhere):
            labels += 1
        elif mark.dot:
            unlabelled.append((mark.dot, x, y))
    for dot, x, y in unlabelled:
        put(dot, x, y, nearby[:1])
    return [_line(row) for row in placed]


def _line(row: dict[int, Text]) -> Text:
    text, end = line(), 0
    for left, piece in sorted(row.items()):
        text.append(" " * (left - end)).append(piece)
        end = left + cell_len(piece.plain)
    return text
