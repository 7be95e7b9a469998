"""An attention matrix: all of it in small, a part with its numbers, and one cell worked out."""

from bisect import bisect

import numpy as np
from rich.style import Style
from rich.text import Text

from dani_model.explain.attention import Cell, Matrix
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, Part, beside, cell, line, pick, window, wrap
from dani_tui.drawing.marks import signed
from dani_tui.screens.lab.inspector.terms import total
from dani_tui.strings import number, percent, t
from dani_tui.strings.names import quoted, token_name

LABEL, CELL, WORKED = 8, 4, 25  # columns
_SHADES = "░·▪■█"


def matrix_view(matrix: Matrix, head: str, labels: list[str], row: int, column: int, width: int, height: int) -> Lines:
    one = matrix.cell(row, column)
    facts = {"head": head, "row": quoted(labels[row]), "column": quoted(labels[column])}
    if one.masked:
        sentence = t("{head}: the mask hides {column} from {row}, whatever their score.", **facts)
    else:
        sentence = t("{head}: {row} gives {share} of its attention to {column}.", share=percent(one.weight), **facts)
    opening = wrap(sentence, width)
    rows = max(6, height - len(opening))
    room = width - WORKED - 2 if width > 60 else width
    small = _whole(matrix, row, column, min(rows - 1, (room - 58) // 2)) if room > 72 and len(labels) >= rows else []
    room -= max(each.cell_len for each in small) + 2 if small else 0
    return opening + beside([small, _part(matrix, labels, row, column, room, rows), _worked(one, rows)], width, 2)


def _part(matrix: Matrix, labels: list[str], row: int, column: int, width: int, height: int) -> Lines:
    rows = [matrix.rows[at] for at in window(len(matrix.rows), row - matrix.rows.start, height - 1)]
    columns = _columns(len(labels), column, rows[-1], max(3, (width - LABEL - 1) // CELL))

    def across(first: Part, cells: list[Text]) -> Text:
        gaps = ["┆" * (at - before > 1) for before, at in zip([columns[0], *columns], columns, strict=False)]
        return line(first, *(part for gap, each in zip(gaps, cells, strict=True) for part in ((gap, ink.muted), each)))

    def short(at: int) -> Text:
        text = labels[at].strip(" <|>") or token_name(labels[at])
        return cell((text[: CELL - 1], ink.key if at == column else ink.muted), CELL, right=True)

    def weight(of: int, at: int) -> Text:
        one = matrix.cell(of, at)
        text = "░" * CELL if one.masked else ("·" if one.weight < 0.005 else f"{100 * one.weight:.0f}").rjust(CELL)
        style = ink.selected if (of, at) == (row, column) else ink.faint if one.masked else ink.glow(one.weight, False)
        return pick((text, style), "cell", of, at)

    lines = [across(cell(("q↓  k→", ink.accent), LABEL), [short(at) for at in columns])]
    for of in rows:
        label = cell((token_name(labels[of]), ink.key if of == row else Style.null()), LABEL)
        lines.append(across(label, [weight(of, at) for at in columns]))
    return lines


def _columns(count: int, column: int, last_row: int, room: int) -> list[int]:
    """Those around the cursor, and those up to the last row shown, where the mask begins."""
    first = max(0, last_row + 1 - room)
    if first <= column < first + room:
        return list(range(first, min(count, first + room)))
    near = window(count, column, room // 2)
    far = range(max(0, last_row + 1 - (room - len(near))), last_row + 1)
    return sorted({*near, *far})


def _whole(matrix: Matrix, row: int, column: int, size: int) -> Lines:
    """Each mark is the strongest weight of a block. + is the cursor."""
    count, length = matrix.weights.shape
    downs, alongs = (
        np.unique(np.arange(parts) * whole // parts) for parts, whole in ((size, count), (2 * size, length))
    )
    strongest = np.maximum.reduceat(np.maximum.reduceat(matrix.weights, downs), alongs, axis=1).tolist()
    hidden = np.logical_and.reduceat(np.logical_and.reduceat(matrix.masked, downs), alongs, axis=1).tolist()
    here = bisect(downs, row - matrix.rows.start) - 1, bisect(alongs, column) - 1
    lines = [cell((t("all {count:,} × {length:,}", count=count, length=length), ink.accent), max(16, len(alongs)))]
    for y, down in enumerate(downs.tolist()):
        marks = line()
        for x, along in enumerate(alongs.tolist()):
            share = strongest[y][x]
            mark = _SHADES[0 if hidden[y][x] else 1 + (share > 0.15) + (share > 0.4) + (share > 0.7)]
            style = ink.faint if hidden[y][x] or share <= 0.15 else ink.probability(share)
            shown = ("+", ink.selected) if (y, x) == here else (mark, style)
            marks.append(pick(shown, "cell", matrix.rows.start + down, along))
        lines.append(marks)
    return lines


def _worked(one: Cell, height: int) -> Lines:
    """The largest products, and the others together."""
    products, size = one.q * one.k, len(one.q)
    count = size if size + 4 <= height else max(1, height - 5)
    shown = np.sort(np.argsort(-np.abs(products), kind="stable")[:count]).tolist()
    lines = [line(*(cell((title, ink.accent), wide, right=True) for title, wide in (("q", 10), ("k", 7), ("q×k", 8))))]
    for at in shown:
        lines.append(
            line(cell((str(at + 1), ink.muted), 3), signed(one.q[at]), signed(one.k[at]), signed(products[at], 8))
        )
    if count < size:
        rest = float(products.sum() - products[shown].sum())
        lines.append(line(cell((t("other {count:,}", count=size - count), ink.muted), WORKED - 8), signed(rest, 8)))
    last = t("mask, softmax") if one.masked else t("softmax of row")
    return [
        *lines,
        total("q·k", float(products.sum()), WORKED - 7),
        line(cell(f"÷ √{size}", WORKED - 8), cell(number(one.score, "+.2f"), 8, right=True)),
        line(cell(f"→ {last}", WORKED - 8), cell((percent(one.weight), ink.strong), 8, right=True)),
    ]
