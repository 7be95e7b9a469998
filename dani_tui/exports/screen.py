"""The screen as SVG. Rich's own export fetches a font, and gives a wide character one cell."""

from collections.abc import Iterable, Sequence

from rich.color import Color
from rich.segment import Segment
from rich.style import Style

from dani_tui.drawing.ink import Colours
from dani_tui.exports.render import render

TELLTALE = 10  # characters in a row that give a text away


def screen_svg(rows: Sequence[Iterable[Segment]], colours: Colours, private: Sequence[str] = ()) -> str:
    """A row that shows any part of a private text is left blank."""
    parts = {text[start : start + TELLTALE] for text in private for start in range(max(1, len(text) - TELLTALE + 1))}
    runs, columns = [], 0
    for y, row in enumerate(rows):
        x, segments = 0, list(Segment.simplify(Segment.strip_links(row)))
        shown = "".join(segment.text for segment in segments)
        for segment in [] if any(part in shown for part in parts) else segments:
            style, width = segment.style or Style(), segment.cell_length
            front, back = _hex(style.color, colours.text), _hex(style.bgcolor, colours.background)
            front, back = (back, front) if style.reverse else (front, back)
            runs.append(
                {"x": x, "y": y, "width": width, "text": segment.text, "style": style, "front": front, "back": back}
            )
            x += width
        columns = max(columns, x)
    return render("screen.svg", runs=runs, columns=columns, rows=len(rows), background=colours.background)


def _hex(colour: Color | None, default: str) -> str:
    return default if colour is None or colour.is_default else colour.get_truecolor().hex
