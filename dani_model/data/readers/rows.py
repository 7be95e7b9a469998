"""A table's row, and how one is mended when a separator in its text was left without quotes."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple


class Row(NamedTuple):
    place: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(1 for cell in self.cells if cell.strip())

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


def usual_width(rows: Sequence[Row], delimiter: str) -> int:
    """The number of columns in a table that has no header to show it."""
    if not delimiter:
        return max(len(row.cells) for row in rows)
    glued = Counter(len(_glue(row.cells, delimiter, decimals=False)) for row in rows)
    widths = glued if glued[1] <= len(rows) / 2 else Counter(len(row.cells) for row in rows)
    return min(widths, key=lambda width: (-widths[width], width == 1, width))


def fit(row: Row, width: int, delimiter: str) -> Row | None:
    """The row with nothing beyond the table's width, or None if there is no telling how it was meant."""
    if len(row.cells) <= width or not "".join(row.cells[width:]).strip():
        return row
    if not delimiter:
        return None
    for decimals in (False, True):
        cells = _glue(row.cells, delimiter, decimals)
        if len(cells) >= width and not "".join(cells[width:]).strip():
            return Row(row.place, cells)
    # Where a space follows every separator, the question mark shows which one ends the question.
    asking = [index for index, cell in enumerate(row.cells[:-1], 1) if cell.rstrip().endswith("?")]
    if width == 2 and len(asking) == 1 and len(cells) == 1:
        return Row(row.place, [delimiter.join(row.cells[: asking[0]]), delimiter.join(row.cells[asking[0] :])])
    return None


def _glue(cells: list[str], delimiter: str, decimals: bool) -> list[str]:
    """Join again where the delimiter reads as punctuation: before a space, or as a decimal comma."""
    groups = [[cells[0]]]
    for before, cell in pairwise(cells):
        decimal = decimals and delimiter == "," and before[-1:].isdigit() and cell[:1].isdigit()
        if delimiter in ",;" and (cell.startswith(" ") or decimal):
            groups[-1].append(cell)
        else:
            groups.append([cell])
    return [delimiter.join(group) for group in groups]
