"""The screen as SVG. Rich's own export fetches a font, and gives a wide character one cell."""

from collections.abc import Iterable, Sequence

from rich.color import Color
from rich.segment import Segment
from rich.style import Style

from dani_tui.drawing.ink import Colours
from dani_tui.exports.tags import serialised, tag

WIDE, HIGH, BASELINE = 9.6, 19, 15  # of a cell, in a font of 16 pixels
FONTS = "'DejaVu Sans Mono', Menlo, 'Cascadia Mono', Consolas, monospace"


def screen_svg(rows: Sequence[Iterable[Segment]], colours: Colours) -> str:
    fills, texts, columns = [], [], 0
    for y, row in enumerate(rows):
        x = 0
        for segment in Segment.simplify(Segment.strip_links(row)):
            style, width = segment.style or Style(), segment.cell_length * WIDE
            front, back = _hex(style.color, colours.text), _hex(style.bgcolor, colours.background)
            front, back = (back, front) if style.reverse else (front, back)
            if back != colours.background:
                fills.append(tag("rect", x=x * WIDE, y=y * HIGH, width=width, height=HIGH, fill=back))
            if segment.text.strip():
                looks = {
                    "font_weight": "bold" if style.bold else "",
                    "text_decoration": "underline" if style.underline else "",
                }
                place = {"x": x * WIDE, "y": y * HIGH + BASELINE, "textLength": width}
                text = segment.text.replace(" ", "\xa0")  # SVG would drop or merge plain spaces
                texts.append(tag("text", text, fill=front, **place, **{k: v for k, v in looks.items() if v}))
            x += segment.cell_length
        columns = max(columns, x)
    picture = tag(
        "svg",
        tag("title", "Dani"),
        tag("rect", width="100%", height="100%", fill=colours.background),
        tag("g", *fills, shape_rendering="crispEdges"),
        tag("g", *texts, font_family=FONTS, font_size=16),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {columns * WIDE:g} {len(rows) * HIGH}",
    )
    return serialised(picture, "xml")


def _hex(colour: Color | None, default: str) -> str:
    return default if colour is None or colour.is_default else colour.get_truecolor().hex
