"""Line charts in braille dots. A frame takes a millisecond or two however long the curves, so typing never waits."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from rich.style import Style
from rich.text import Text

from dani_model.arrays import Floats, Ints
from dani_tui.console import has_braille
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, cell, line
from dani_tui.strings import number

GUTTER = 6  # the columns left of the plot: the labels and the axis
SPIKE = 2.5  # times the mean of its column
_DOT_BITS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])
# Where the font has no braille, a cell shows which of its halves have dots.
_HALVES = {0x2800 + bits: " ▀▄█"[bool(bits & 0x1B) + 2 * bool(bits & 0xE4)] for bits in range(256)}


def dotted(braille: str) -> str:
    return braille if has_braille() else braille.translate(_HALVES)


class Canvas:
    """Two dots across and four down in each cell, with dot (0, 0) at the top left."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.cells = [[(" ", Style.null())] * width for _ in range(height)]
        self._bits = np.zeros((height, width), int)

    def dots(self, on: np.ndarray, style: Style, behind: bool = False) -> None:
        """Adds the dots that are set in a (4 × height, 2 × width) mask. A cell takes the style drawn last."""
        bits = np.einsum("yjxi,ji->yx", on.reshape(self.height, 4, self.width, 2), _DOT_BITS)
        if not behind:
            self._bits |= bits
        for y, x in np.argwhere(bits).tolist():
            self.cells[y][x] = (chr(0x2800 + (self._bits[y, x] | bits[y, x])), style)

    def lines(self) -> Lines:
        return [
            line(
                *(
                    (dotted("".join(glyph for glyph, _ in run)), style)
                    for style, run in groupby(row, lambda each: each[1])
                )
            )
            for row in self.cells
        ]


@dataclass(frozen=True)
class Curve:
    xs: Floats | Ints  # rising
    ys: Floats
    style: Style
    dashed: bool = False  # it takes every other cell, so a curve drawn before it shows through
    behind: bool = False  # a later curve takes its cells, and does not lend it a colour


def thinned(xs: Floats | Ints, ys: Floats, columns: int, span: float) -> tuple[Floats, Floats]:
    """The mean and the highest value in each column, so that no spike is lost. NaN where the curve is not."""
    places = np.asarray(xs) * ((columns - 1) / span)
    starts = np.unique(np.searchsorted(places, np.arange(columns) - 0.5))
    starts = starts[starts < len(ys)]
    at = np.rint(places[starts]).astype(int).clip(0, columns - 1)
    means = np.add.reduceat(ys, starts, dtype=np.float64) / np.diff(starts, append=len(ys))
    mean = np.interp(np.arange(columns), at, means, left=np.nan, right=np.nan)
    high = mean.copy()
    high[at] = np.maximum.reduceat(ys, starts)
    return mean, high


def chart(
    curves: Sequence[Curve],
    width: int,
    height: int,
    span: float,
    x_label: Callable[[float], str],
    *,
    log: bool = False,
    shares: bool = False,
    cursor: float | None = None,
    parts: Sequence[tuple[float, str]] = (),
) -> Lines:
    """`height` lines, the last being the x axis, which runs from 0 to `span`. With `shares`, y runs from 0 to 100 %.

    `parts` divide the x axis: each is where it begins, and its name.
    """
    canvas, span = Canvas(max(2, width - GUTTER), max(1, height - 1)), max(span, 1e-9)
    columns, rows = 2 * canvas.width, 4 * canvas.height
    drawn = [(curve, *thinned(curve.xs, curve.ys, columns, span)) for curve in curves if len(curve.ys)]
    top = 1.0 if shares else max([float(np.nanmax(high)) for *_, high in drawn] + [1e-3])
    bottom = min([float(np.nanmin(mean)) for _, mean, _ in drawn] + [top / 2]) if log else 0.0
    bottom = max(bottom, top / 1e5) if log else bottom

    def dot_rows(values: Floats) -> Floats:
        if log:
            values = np.log(values.clip(bottom) / bottom) / math.log(top / bottom) * top
        from_top: Floats = np.rint((1 - values / top) * (rows - 1))
        return from_top

    begins = [min(canvas.width - 1, int(x / span * (columns - 1) / 2 + 0.25)) for x, _ in parts]
    for x in filter(None, begins):
        for cells in canvas.cells:
            cells[x] = ("│", ink.faint)
    if cursor is not None:
        for cells in canvas.cells:
            cells[min(canvas.width - 1, int(cursor / span * (columns - 1) / 2 + 0.25))] = ("┊", ink.warning)
    ys = np.arange(rows)[:, None]
    for _, mean, high in drawn:  # a spike is a faint dot above the curve
        canvas.dots((ys == dot_rows(high)) & (high > SPIKE * mean), ink.muted)
    for curve, mean, _ in drawn:
        here = dot_rows(mean)
        before = np.concatenate([here[:1], here[:-1]])
        on = (ys >= np.fmin(here, before + 1)) & (ys <= np.fmax(here, before - 1)) & ~np.isnan(here)
        canvas.dots(on & (np.arange(columns) % 4 < 2) if curve.dashed else on, curve.style, curve.behind)

    _name_parts(canvas, begins, [name for _, name in parts])
    labels: dict[int, str] = {}
    for tick in _ticks(bottom, top, log):
        y = int(dot_rows(np.array([tick]))[0]) // 4
        if not labels.keys() & ({y} if canvas.height < 8 else {y - 1, y, y + 1}):
            labels[y] = number(tick, ".0%" if shares else ".0e" if 0 < tick < 0.001 or tick > 99_999 else "g")
    lines = [
        line(
            cell((labels.get(y, ""), ink.muted), GUTTER - 1, right=True),
            ("┤" if y in labels else "│", ink.faint),
            plotted,
        )
        for y, plotted in enumerate(canvas.lines())
    ]
    return [*lines, _x_axis([x_label(span * share) for share in (0, 0.5, 1)], canvas.width)]


def _name_parts(canvas: Canvas, begins: list[int], names: list[str]) -> None:
    """At the right of each part, where a falling curve leaves room. A name too wide for its part takes a lower line."""
    y, free_from = 0, 0
    for name, begin, end in zip(names, begins, [*begins[1:], canvas.width], strict=False):
        first = max(0, (end if len(name) < end - begin or not begin else begin) - len(name))
        y += first < free_from
        if y < canvas.height:
            canvas.cells[y][first : first + len(name)] = [(each, ink.muted) for each in name[: canvas.width - first]]
        free_from = first + len(name) + 1


def _ticks(bottom: float, top: float, log: bool) -> list[float]:
    """Round values within the range, the roundest first."""
    power = math.floor(math.log10(top))
    if log:
        digits = (1, 5, 2, 3) if top > 4 * bottom else (1, 5, 2, 3, 4, 6, 7, 8)
        ticks = [float(f"{digit}e{power - less}") for digit in digits for less in range(7)]
    else:
        unit = next(
            each for each in (5 * 10.0**power, 2 * 10.0**power, 10.0**power, 5 * 10.0 ** (power - 1)) if 2 * each <= top
        )
        ticks = [round(unit * count, 12) for count in range(6)]
    return [tick for tick in ticks if bottom <= tick <= top] or [float(f"{math.sqrt(bottom * top):.2g}")]


def _x_axis(labels: list[str], width: int) -> Text:
    first, middle, last = labels
    half = (width - len(middle)) // 2
    if half <= max(len(first), len(last)):
        middle, half = "", width - len(last)
    rules = "─" * (half - len(first)), "─" * (width - half - len(middle) - len(last))
    pieces = "└".rjust(GUTTER), first, rules[0], middle, rules[1], last
    return line(*((piece, ink.muted if place % 2 else ink.faint) for place, piece in enumerate(pieces)))
