"""Rows of cells become records, whether they came from a CSV file, a sheet or JSON lists."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from dani_model.data.readers import headers
from dani_model.data.readers.collector import Collector, find, listed
from dani_model.data.readers.options import ReadOptions
from dani_model.data.readers.records import Columns, Record
from dani_model.data.remarks import Remark
from dani_model.messages import DaniError

HEADER_WITHIN = 30  # Rows from the top, blank ones aside.
_SAMPLE = 1_000  # Rows by which a table's shape is judged.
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
    """The index of the row whose words name the columns, if one does."""
    top = [row.cells[: headers.MAX_NAMES] for row in rows[:HEADER_WITHIN]]
    named = [name for name in (options.question_column, options.answer_column) if name and not name.strip().isdigit()]
    for index, cells in enumerate(top):
        if named and all(find(name, cells) is not None for name in named):
            return index
    scores = [headers.header_score(cells) for cells in top]
    best = max(scores, default=0)
    if best == headers.SURE:
        return scores.index(best)
    # Exchanges can speak of questions and answers too, so a vaguer header must stand alone, with only titles above.
    first = _first_full(rows)
    if best and scores.count(best) == 1:
        at = scores.index(best)
        if at <= first or all(row.filled < rows[at].filled for row in rows[:at]):
            return at
    return first if rows and rows[first].filled > 1 and headers.hints_at_header(top[first]) else None


def table(rows: Sequence[Row], out: Collector, delimiter: str = "") -> Iterator[Record]:
    """No row may be blank. With a delimiter, a cell that was split for want of quotes is mended."""
    at = find_header(rows, out.options)
    if at is None:
        at = _above_row_numbers(rows)
    body = rows if at is None else rows[at + 1 :]
    if not body:
        return
    header = None if at is None else rows[at]
    names = header.cells if header else [""] * _usual_width(body[:_SAMPLE], delimiter)
    fitted = [_fit(row, len(names), delimiter) for row in body]
    columns = _columns(header, names, [row for row in fitted if row], out)

    for row in rows[: at or 0]:
        out.skip(row.place, Remark.ABOVE_HEADER)
    for original, mended in zip(body, fitted, strict=True):
        if mended is None:
            out.skip(original.place, Remark.TOO_MANY_CELLS)
        elif mended.cells == names:
            out.skip(mended.place, Remark.REPEATED_HEADER)
        else:
            missing = len(names) - len(mended.cells)
            yield Record(mended.place, mended.cells + [""] * missing if missing > 0 else mended.cells, columns)
    if places := [row.place for row, mended in zip(body, fitted, strict=True) if mended and mended is not row]:
        out.notes.append(Remark.LOOSE_SEPARATOR(places=out.places(places)))


def _columns(header: Row | None, names: list[str], body: list[Row], out: Collector) -> Columns:
    """Decide which columns to read, and tell the user whatever was not plain from the header."""
    names, options = names[: headers.MAX_NAMES], out.options
    sample = body[0 if header else _first_full(body) : _SAMPLE]
    used = {index for row in body for index, cell in enumerate(row.cells[: len(names)]) if cell.strip()}
    spare = sorted(used if len(used) > 1 else used | {index for index, name in enumerate(names) if name.strip()})
    has_index = len(spare) > 2 or (len(spare) == 2 and names[spare[0]].strip().lower() == "id")
    if has_index and _counts_rows([row.cell(spare[0]) for row in sample]):
        del spare[0]  # Only the first column may be an index: rising numbers further right can be replies.
    columns = headers.choose(names, options, spare)
    guessed = not (options.question_column or options.answer_column)
    if columns is None and guessed and len(spare) > 2:
        columns = _quiz_columns(names, sample, spare)
    if columns is None and guessed and len(spare) == 1:
        raise DaniError(
            "It has only one column. Add the replies beside it, or name column {number} to learn it as text.",
            number=spare[0] + 1,
            remedy="answer_column",
        )
    if columns is None or (guessed and not header and _looks_reversed(sample, columns)):
        raise headers.unclear(names if header or not sample else sample[0].cells[: len(names)], options)

    if not header and columns.question:
        out.notes.append(Remark.NO_HEADER())
    if header and guessed and headers.header_score(names) < headers.POSSIBLE:
        out.notes.append(Remark.HEADER(names=listed(filter(None, names))))
    taken = (*columns.question, columns.answer, *columns.options, *columns.extras.values())
    if unused := [index for index in spare if index not in taken]:
        shown = listed(names[index].strip() or index + 1 for index in unused)
        out.notes.append(Remark.UNUSED_COLUMNS(columns=shown))
    return columns


def _quiz_columns(names: list[str], rows: Sequence[Row], spare: list[int]) -> Columns | None:
    """A quiz with no header has the question, then its options, with the key just before or after them."""
    question = max(spare, key=lambda at: sum("?" in row.cell(at) for row in rows))
    after = [at for at in spare if at > question]
    if len(after) < 2 or 2 * sum("?" in row.cell(question) for row in rows) < len(rows):
        return None
    if all("|" in row.cell(after[0]) and re.fullmatch("[0-6a-fA-F]", row.cell(after[1]).strip()) for row in rows):
        return Columns(["options" * (at == after[0]) for at in range(len(names))], (question,), after[1], (after[0],))
    for key, options in ((after[-1], after[:-1]), (after[0], after[1:])) if len(after) > 2 else ():
        cells = [(row.cell(key).strip(), [row.cell(at).strip() for at in options]) for row in rows]
        if sum(bool(re.fullmatch("[0-6a-fA-F]", cell)) or cell in others for cell, others in cells) > 0.9 * len(rows):
            return Columns([""] * len(names), (question,), key, tuple(options))
    return None


def _looks_reversed(rows: Sequence[Row], columns: Columns) -> bool:
    """Whether the question marks are in the column that would be the replies."""
    in_questions = sum("?" in row.cell(columns.question[0]) for row in rows)
    in_replies = sum("?" in row.cell(columns.answer) for row in rows)
    return in_replies >= max(3, 0.75 * len(rows), 4 * in_questions)


def _first_full(rows: Sequence[Row]) -> int:
    """The index of the first row that is more than a title, a comment or a label such as "Author:"."""
    for index, row in enumerate(rows[:HEADER_WITHIN]):
        if row.filled > 1 and not row.cells[0].startswith("# ") and not row.cells[0].rstrip().endswith(":"):
            return index
    return 0


def _counts_rows(cells: Sequence[str]) -> bool:
    matches = [_ROW_NUMBER.fullmatch(cell) for cell in cells if cell.strip()]
    numbers = [int(match[1]) for match in matches if match]
    return 0 < len(numbers) == len(matches) and all(before < after for before, after in pairwise(numbers))


def _above_row_numbers(rows: Sequence[Row]) -> int | None:
    """A row that stands over an index column, without a number of its own, is a header whatever its words."""
    first = _first_full(rows)
    below = [row.cell(0) for row in rows[first + 1 : _SAMPLE]]
    if len(below) > 1 and len(rows[first].cells) > 2 and not _ROW_NUMBER.fullmatch(rows[first].cells[0]):
        return first if _counts_rows(below) else None
    return None


def _usual_width(rows: Sequence[Row], delimiter: str) -> int:
    """The number of columns in a table that has no header to show it."""
    if not delimiter:
        return max(len(row.cells) for row in rows)
    glued = Counter(len(_glue(row.cells, delimiter, decimals=False)) for row in rows)
    widths = glued if glued[1] <= len(rows) / 2 else Counter(len(row.cells) for row in rows)
    return min(widths, key=lambda width: (-widths[width], width == 1, width))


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
