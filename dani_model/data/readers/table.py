"""Rows of cells become exchanges, whether they came from a CSV file, a sheet or JSON lists."""

import re
from collections.abc import Sequence
from itertools import pairwise

from dani_model.data.readers import headers
from dani_model.data.readers.collector import Collector, listed
from dani_model.data.readers.options import ReadOptions
from dani_model.data.readers.rows import Row, fit, usual_width
from dani_model.messages import DaniError, Note

HEADER_WITHIN = 30  # Rows from the top, blank ones aside.
_SAMPLE = 1_000  # Rows by which a table's shape is judged.
_ABOVE_HEADER = Note("What stands above the header is taken for a title.")
_REPEATED_HEADER = Note("The header is repeated.")
_TOO_MANY_CELLS = Note("There are more cells than columns. Put quotes around any text that holds the separator.")
_NO_HEADER = Note(
    "No header was found, so the first row is an exchange. If it is a header, give its names to"
    " --question-column and --answer-column."
)
_ROW_NUMBER = re.compile(r"\s*#?([0-9]{1,9})[.)]?\s*")


def find_header(rows: Sequence[Row], options: ReadOptions) -> int | None:
    """The index of the row whose words name the columns, if one does."""
    top = [row.cells[: headers.MAX_NAMES] for row in rows[:HEADER_WITHIN]]
    named = [name for name in (options.question_column, options.answer_column) if name and not headers.is_number(name)]
    for index, cells in enumerate(top):
        if named and all(headers.find(name, cells) is not None for name in named):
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


def read_table(rows: Sequence[Row], options: ReadOptions, out: Collector, delimiter: str = "") -> None:
    """Read rows, none of them blank. With a delimiter, a cell that was split for want of quotes is mended."""
    at = find_header(rows, options)
    if at is None:
        at = _above_row_numbers(rows)
    body = rows if at is None else rows[at + 1 :]
    if not body:
        return
    header = None if at is None else rows[at]
    names = header.cells if header else [""] * usual_width(body[:_SAMPLE], delimiter)
    fitted = [fit(row, len(names), delimiter) for row in body]
    columns = _columns(header, names, [row for row in fitted if row], options, out)

    for row in rows[: at or 0]:
        out.skip(row.place, _ABOVE_HEADER)
    for original, mended in zip(body, fitted, strict=True):
        if mended is None:
            out.skip(original.place, _TOO_MANY_CELLS)
        elif mended.cells == names:
            out.skip(mended.place, _REPEATED_HEADER)
        else:
            question = " ".join(map(mended.cell, columns.question)) if columns.question else None
            out.add(mended.place, question, mended.cell(columns.answer))
    if places := [row.place for row, mended in zip(body, fitted, strict=True) if mended and mended is not row]:
        out.notes.append(Note("A separator without quotes was kept as text ({places}).", places=out.places(places)))


def _columns(
    header: Row | None, names: list[str], body: list[Row], options: ReadOptions, out: Collector
) -> headers.Columns:
    """Decide which columns to read, and tell the user whatever was not plain from the header."""
    names = names[: headers.MAX_NAMES]
    sample = body[0 if header else _first_full(body) : _SAMPLE]
    used = {index for row in body for index, cell in enumerate(row.cells[: len(names)]) if cell.strip()}
    spare = sorted(used if len(used) > 1 else used | {index for index, name in enumerate(names) if name.strip()})
    has_index = len(spare) > 2 or (len(spare) == 2 and names[spare[0]].strip().lower() == "id")
    if has_index and _counts_rows([row.cell(spare[0]) for row in sample]):
        del spare[0]  # Only the first column may be an index: rising numbers further right can be replies.
    columns = headers.choose(names, options, spare)
    guessed = not (options.question_column or options.answer_column)
    if columns is None and guessed and len(spare) == 1:
        raise DaniError(
            "It has only one column. Add the replies beside it, or learn it as text with --answer-column {number}.",
            number=spare[0] + 1,
        )
    if columns is None or (guessed and not header and _looks_reversed(sample, columns)):
        raise headers.unclear(names if header or not sample else sample[0].cells[: len(names)], options)

    if not header and columns.question:
        out.notes.append(_NO_HEADER)
    if header and guessed and headers.header_score(names) < headers.POSSIBLE:
        out.notes.append(Note("This was taken for the header: {names}.", names=listed(filter(None, names))))
    if unused := [index for index in spare if index not in (*columns.question, columns.answer)]:
        shown = listed(names[index].strip() or index + 1 for index in unused)
        out.notes.append(Note("These columns were not used: {columns}.", columns=shown))
    return columns


def _looks_reversed(rows: Sequence[Row], columns: headers.Columns) -> bool:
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
