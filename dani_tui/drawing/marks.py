"""Small pictures of numbers: bars, heat cells and sparklines. None relies on hue alone."""

from collections.abc import Iterable, Sequence

from rich.style import Style
from rich.text import Text

from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import cell, line
from dani_tui.strings import number, percent

_EIGHTHS = " ▏▎▍▌▋▊▉"
_HEIGHTS = "▁▂▃▄▅▆▇█"


def bar(fraction: float, width: int, style: Style) -> Text:
    whole, part = divmod(round(max(0, min(1, fraction)) * width * 8), 8)
    return line((("█" * whole + _EIGHTHS[part].strip()).ljust(width), style))


def probability_bar(probability: float, width: int) -> Text:
    """With its percentage, all within the width."""
    return line(bar(probability, width - 8, ink.probability(probability)), cell(percent(probability), 8, right=True))


def signed_bar(value: float, scale: float, width: int) -> Text:
    """Left of the axis when negative, right when positive."""
    half, size = (width - 1) // 2, min(1, abs(value) / (scale or 1))
    whole, part = divmod(round(size * half * 2) if value < 0 else 0, 2)
    left = ("▐" * part + "█" * whole).rjust(half)
    return line((left, ink.negative), ("│", ink.faint), bar(size if value > 0 else 0, half, ink.positive))


def signed(value: float, width: int = 7, spec: str = "+.2f") -> Text:
    shown = float(format(value, spec))  # what rounds to zero has no sign to show
    return cell((number(shown, spec), ink.signed(shown) if shown else ink.muted), width, right=True)


def heat(values: Iterable[float], scale: float, size: int = 1) -> Text:
    """A cell for each value: its colour gives the size, and its glyph the sign."""
    cells = line()
    for value in values:
        share = value / (scale or 1)
        glyph = "·" if abs(share) < 0.1 else "+" if share > 0 else "−"
        cells.append(glyph.center(size), ink.heat(share))
    return cells


def heat_legend(scale: float) -> Text:
    ends = [(number(float(end), "+.2g"), ink.muted) for end in (-scale, scale)]
    return line(ends[0], " ", heat([-1, -0.5, 0, 0.5, 1], 1), " ", ends[1])


def probability_legend() -> Text:
    return line(*((f" {number(p, '.0%')} ", ink.shade(p)) for p in (0.1, 0.5, 1.0)))


def sparkline(probabilities: Sequence[float]) -> Text:
    return line(*((_HEIGHTS[min(7, int(p * 8))], ink.probability(p)) for p in probabilities))


def progress_bar(fraction: float, width: int) -> Text:
    done = round(max(0, min(1, fraction)) * width)
    return line(("━" * done, ink.accent), ("─" * (width - done), ink.faint))
