"""Rows of cells become exchanges, whether they came from a CSV file, a sheet or JSON lists."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from dani_model.corpus.readers import headers
from dani_model.corpus.readers.collector import Collector, listed
from dani_model.corpus.readers.options import ReadOptions
from dani_model.messages import DaniError, Note

HEADER_WITHIN = 30  # Rows from the top, blank ones aside.
MAX_COLUMNS = 1_000  # Looked at for a header.
_SAMPLE = 1_000
_ABOVE_HEADER = Note("What stands above the header is taken for a title.")
_REPEATED_HEADER = Note("The header is repeated.")
_TOO_MANY_CELLS = Note("There are more cells than columns. Put quotes around any text that holds the separator.")
_ROW_NUMBER = re.compile(r"\s*#?([0-9]{1,9})[.)]?\s*")


class Row(NamedTuple):
    place: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(1 for cell in self.cells if cell.strip())

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


def find_header(rows: Sequence[Row], options: ReadOptions) -> int | None:
    """The index of the row that names the columns, if one does."""
    top = [row.cells[:MAX_COLUMNS] for row in rows[:HEADER_WITHIN]]
    named = [name for name in (options.question_column, options.answer_column) if name and not headers.is_number(name)]
    for index, cells in enumerate(top):
        if named and all(headers.find(name, cells) is not None for name in named):
            return index
    # Below a row that could be an exchange, only the plainest header is believed: a reply may mention a question.
    first = _first_full(rows)
    scores = [headers.header_score(cells) for cells in top]
    scores = [score if index <= first or score == headers.SURE else 0 for index, score in enumerate(scores)]
    if any(scores):
        return scores.index(max(scores))
    return first if rows and rows[first].filled > 1 and headers.hints_at_header(top[first]) else None


def read_table(rows: Sequence[Row], options: ReadOptions, out: Collector, delimiter: str = "") -> None:
    """Read rows, none of them blank. With a delimiter, a cell that was split for want of quotes is mended."""
    if not rows:
        return
    at = find_header(rows, options)
    first = _first_full(rows)
    if at is None and _heads_row_numbers(rows[first], rows[first + 1 : first + _SAMPLE]):
        at = first
    body = rows if at is None else rows[at + 1 :]
    width = _usual_width(body[first:_SAMPLE], delimiter) if at is None else len(rows[at].cells)
    fitted = [_fit(row, width, delimiter) for row in body]
    whole = [row for row in fitted if row]
    names = [""] * width if at is None else rows[at].cells
    used = sorted({index for row in whole for index, cell in enumerate(row.cells[:width]) if cell.strip()})
    spare = _without_row_numbers(used, whole[first if at is None else 0 : _SAMPLE]) if len(used) > 2 else used

    if len(used) < 2 and at is not None:  # Too little below the header to tell its columns by.
        spare = [index for index, name in enumerate(names) if name.strip()]
    columns = headers.choose(names[:MAX_COLUMNS], options, [index for index in spare if index < MAX_COLUMNS])
    if columns is None and len(spare) == 1 and not (options.question_column or options.answer_column):
        raise DaniError(
            "It has only one column. Add the replies beside it, or learn it as text with --answer-column {number}.",
            number=spare[0] + 1,
        )
    if columns is None:
        raise headers.unclear(rows[first if at is None else at].cells[:MAX_COLUMNS], options)

    if at is None and columns.question:
        out.notes.append(
            Note(
                "No header was found, so the first row is an exchange. If it is a header, give its names to"
                " --question-column and --answer-column."
            )
        )
    if unused := [index for index in spare if index not in (*columns.question, columns.answer)]:
        shown = listed(names[index].strip() or index + 1 for index in unused)
        out.notes.append(Note("These columns were not used: {columns}.", columns=shown))
    for row in rows[: at or 0]:
        out.skip(row.place, _ABOVE_HEADER)
    for original, fit in zip(body, fitted, strict=True):
        if fit is None:
            out.skip(original.place, _TOO_MANY_CELLS)
        elif fit.cells == names:
            out.skip(fit.place, _REPEATED_HEADER)
        else:
            question = " ".join(map(fit.cell, columns.question)) if columns.question else None
            out.add(fit.place, question, fit.cell(columns.answer))
    if mended := [row.place for row, fit in zip(body, fitted, strict=True) if fit and fit is not row]:
        out.notes.append(Note("A separator without quotes was kept as text ({places}).", places=out.places(mended)))


def _first_full(rows: Sequence[Row]) -> int:
    """The index of the first row with more in it than a title."""
    return next((index for index, row in enumerate(rows[:HEADER_WITHIN]) if row.filled > 1), 0)


def _counts_rows(cells: Sequence[str]) -> bool:
    matches = [_ROW_NUMBER.fullmatch(cell) for cell in cells if cell.strip()]
    numbers = [int(match[1]) for match in matches if match]
    return 0 < len(numbers) == len(matches) and all(before < after for before, after in pairwise(numbers))


def _without_row_numbers(columns: list[int], rows: Sequence[Row]) -> list[int]:
    """Only the first column may be an index: rising numbers further right can be replies."""
    return columns[1:] if _counts_rows([row.cell(columns[0]) for row in rows]) else columns


def _heads_row_numbers(row: Row, below: Sequence[Row]) -> bool:
    """A row that stands over an index column, without a number of its own, is a header."""
    numbers = [other.cell(0) for other in below]
    return len(row.cells) > 2 and len(below) > 1 and not _ROW_NUMBER.fullmatch(row.cells[0]) and _counts_rows(numbers)


def _usual_width(rows: Sequence[Row], delimiter: str) -> int:
    if not delimiter:
        return max(len(row.cells) for row in rows)
    glued = Counter(len(_glue(row.cells, delimiter, decimals=False)) for row in rows)
    widths = glued if glued[1] <= len(rows) / 2 else Counter(len(row.cells) for row in rows)
    return min(widths, key=lambda width: (width == 1, -widths[width], width))


def _fit(row: Row, width: int, delimiter: str) -> Row | None:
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
