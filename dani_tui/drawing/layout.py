"""Putting styled text in its place. Nothing here parses markup, so a user's text is only ever text."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from rich.console import Console
from rich.style import Style
from rich.text import Text

from dani_tui.drawing.ink import ink

type Part = str | Text | tuple[str, Style]
type Lines = list[Text]

_INSIDE_NUMBER = re.compile(r"(?<=\d) (?=%|\d{3}\b)")  # as in "4 049" and "85,9 %"
_UNBREAKABLE = "\ufdd0"  # not a character; Rich would break at a no-break space
_MEASURER = Console(width=1000, color_system=None)


def line(*parts: Part) -> Text:
    return Text.assemble(*parts, end="")


def wrap(text: Part, width: int, lead: Part = "") -> Lines:
    """Word-wrapped. The first line begins with `lead`, and the others are indented to match."""
    first = line(lead)
    whole = line(text)
    whole.plain = _INSIDE_NUMBER.sub(_UNBREAKABLE, whole.plain)
    rows = whole.wrap(_MEASURER, max(4, width - first.cell_len), overflow="fold")
    for each in rows:
        each.plain = each.plain.replace(_UNBREAKABLE, " ")
    return [line(first if index == 0 else " " * first.cell_len, row) for index, row in enumerate(rows)]


def note(text: str, width: int) -> Lines:
    """A quiet paragraph."""
    return wrap((text, ink.muted), width)


def rule(title: str, width: int, style: Style) -> Text:
    return cell((f"── {title} ".ljust(width, "─"), style), width)


def cell(text: Part, width: int, right: bool = False) -> Text:
    """Exactly that wide: padded, or ended with an ellipsis."""
    fitted = line(text)
    fitted.truncate(max(0, width), overflow="ellipsis" if width > 0 else "crop")
    fitted.align("right" if right else "left", max(0, width))
    return fitted


def spread(left: Part, right: Part, width: int) -> Text:
    """One part at each end of a line."""
    end = line(right)
    return line(cell(left, width - end.cell_len - 1), " ", end)


def joined(parts: Sequence[Part], separator: Part = " · ") -> Text:
    return line(*[each for part in parts for each in (separator, part)][1:])


def flow(parts: Sequence[Part], width: int, gap: int = 2) -> Lines:
    """Parts in rows, none of them split."""
    return beside([[line(part)] for part in parts], width, gap, between_rows=0)


def beside(columns: Sequence[Lines], width: int, gap: int = 3, between_rows: int = 1) -> Lines:
    """Columns side by side for as long as they fit, and then below one another."""
    rows: list[list[tuple[Lines, int]]] = []
    for column in filter(None, columns):
        needs = min(width, max(each.cell_len for each in column))
        if not rows or sum(taken + gap for _, taken in rows[-1]) + needs > width:
            rows.append([])
        rows[-1].append((column, needs))
    lines: Lines = []
    for row in rows:
        lines += [line()] * (between_rows if lines else 0)
        for pieces in zip_longest(*(column for column, _ in row), fillvalue=line()):
            lines.append(joined([cell(piece, taken) for piece, (_, taken) in zip(pieces, row, strict=True)], " " * gap))
    return lines


def pick(text: Part, *what: str | int) -> Text:
    """Clickable: the pane that shows it gets `what` in its `picked`. ("action", name) runs that action."""
    clickable = line(text)
    clickable.apply_meta({"pick": what})
    return clickable


def row(text: Part, current: bool, width: int) -> Text:
    """An item of a list, marked when it is the current one."""
    item = cell(line(("▸ " if current else "  ", ink.accent), text), width)
    if current:
        item.stylize_before(ink.cursor)
    return item


def window(count: int, current: int, size: int) -> range:
    """The items to show when only `size` fit, with the current one among them."""
    first = max(0, min(current - size // 2, count - size))
    return range(first, min(count, first + max(1, size)))


def tabs(titles: Sequence[tuple[str, str]], current: str, width: int, kind: str, close_up: bool = True) -> Text:
    """From (name, title) pairs. A click picks (kind, name). Short of room they close up, then give way to an arrow.

    Many titles, or titles of several words, would read as one sentence, and should not close up.
    """
    names = [name for name, _ in titles]
    place = names.index(current)

    def drawn(i: int, margin: str) -> Text:
        return pick((margin + titles[i][1] + margin, ink.selected if i == place else ink.muted), kind, names[i])

    closed_up = line(" ", joined([drawn(i, "") for i in range(len(titles))], " "))
    for count in range(len(titles), 0, -1):
        shown = window(len(titles), place, count)
        before = [pick(("‹", ink.key), kind, names[shown.start - 1])] if shown.start else []
        after = [pick(("›", ink.key), kind, names[shown.stop])] if shown.stop < len(titles) else []
        bar = line(*before, *(drawn(i, " ") for i in shown), *after)
        if bar.cell_len <= width:
            break
        if count == len(titles) and bar.cell_len - 2 <= width:
            return bar[1:-1]  # the margins at its ends are all that it is over by
        if close_up and closed_up.cell_len <= width:
            return closed_up
    return bar
