"""CSV and TSV text becomes rows."""

import re
from collections.abc import Iterator
from itertools import islice

from dani_model.data.readers.collector import Collector
from dani_model.data.readers.headers import POSSIBLE, header_score
from dani_model.data.readers.limits import MAX_CELLS, MAX_EXCHANGES, check_rows, check_values
from dani_model.data.readers.options import ReadOptions
from dani_model.data.readers.rows import Row
from dani_model.data.readers.table import HEADER_WITHIN, find_header, read_table
from dani_model.messages import Note

DELIMITERS = "\t;,|"
DECLARATION = re.compile(r'"?sep=([^\w\n"])"?[,;\t ]*(?=\n)', re.IGNORECASE)  # Excel's first line.
_SINGLE_QUOTED = re.compile(r"^'[^'\n]*'[\t;,|] ?'.*'$", re.MULTILINE)
_MARKDOWN_RULE = re.compile(r"[-: ]{6,}")
_HEAD = 20_000  # Characters in which the dialect is looked for.


def read_delimited(text: str, options: ReadOptions, out: Collector, delimiter: str | None = None) -> None:
    if declared := DECLARATION.match(text):
        text, delimiter = text[declared.end() :], declared[1]
    delimiter = delimiter or header_delimiter(text, options) or _likeliest_delimiter(text)
    check_values(text.count(delimiter), MAX_CELLS)
    strays: list[int] = []
    quote = _quote(text) if delimiter != "\t" or _tabs_are_quoted(text) else ""
    rows = list(islice(_rows(text, delimiter, quote, strays), MAX_EXCHANGES + 2))
    if strays:
        out.notes.append(Note("A quote that encloses no cell was kept as text ({places}).", places=out.places(strays)))
    check_rows(len(rows) - 1)
    if delimiter == "|":
        rows = [row for row in rows if not _MARKDOWN_RULE.fullmatch("".join(row.cells))]
    read_table(rows, options, out, delimiter)


def header_delimiter(text: str, options: ReadOptions) -> str | None:
    """The delimiter under which a header appears soonest, if there is one."""
    found = {}
    for delimiter in DELIMITERS:
        top = _top(text, delimiter)
        at = find_header(top, options)
        if at is not None and top[at].filled > 1:
            below = top[at:]
            found[delimiter] = (-sum(row.filled > 1 for row in below) / len(below), top[at].place, -top[at].filled)
    return min(found, key=found.__getitem__, default=None)


def is_table(text: str, delimiter: str) -> bool:
    """For a file whose name promises no table: prose can have a comma between two words that suit a header."""
    top = _top(text, delimiter)
    at = find_header(top, ReadOptions())
    return at is not None and header_score(top[at].cells) >= POSSIBLE and all(len(row.cells) > 1 for row in top[at:])


def has_tabs_throughout(text: str) -> bool:
    """Tabs that indent do not count, and a title or a few faulty lines do not spoil it."""
    lines = [stripped for line in text.split("\n") if (stripped := line.strip())]
    tabbed = sum("\t" in line for line in lines)
    return tabbed > len(lines) / 2 and len(lines) - tabbed <= max(2, len(lines) / 10)


def _top(text: str, delimiter: str) -> list[Row]:
    return list(islice(_rows(text[:_HEAD], delimiter, _quote(text), []), HEADER_WITHIN))


def _likeliest_delimiter(text: str) -> str:
    if has_tabs_throughout(text):
        return "\t"
    # Commas are punctuation so often that they rival another delimiter only where they are not spaced as such.
    sample = text[:_HEAD]
    shares = {delimiter: _share_split(sample, delimiter) for delimiter in ";|,"}
    rivals = [delimiter for delimiter in ";|" if shares[delimiter] > min(0.5, shares[","])]
    if shares[","] > 0.5 and re.search(r',[^\s\d]|, *"', sample):
        rivals.append(",")
    rivals = [delimiter for delimiter in rivals if f"?{delimiter}" in sample] or rivals
    if len(rivals) < 2:
        return rivals[0] if rivals else ","
    from clevercsv import Detector

    dialect = Detector().detect(sample[:4000].replace("\\", ""), delimiters=rivals)
    return dialect.delimiter if dialect and dialect.delimiter else rivals[0]


def _share_split(sample: str, delimiter: str) -> float:
    splits = [len(row.cells) > 1 for row in _rows(sample, delimiter, _quote(sample), [])]
    return sum(splits) / max(1, len(splits))


def _tabs_are_quoted(text: str) -> bool:
    """Most tab-separated files know no quoting. One stray quote shows that all of theirs are text."""
    strays: list[int] = []
    return _quote(text) in text and not any(strays for _ in _rows(text, "\t", _quote(text), strays))


def _spans_rows(cell: str) -> bool:
    """Whether a quoted cell is really several tab-separated rows, with a quotation that runs across them."""
    return "\n" in cell and any("\t" in line.strip() for line in cell.split("\n"))


def _quote(text: str) -> str:
    return "'" if _SINGLE_QUOTED.match(text[:_HEAD]) else '"'


def _rows(text: str, delimiter: str, quote: str, strays: list[int]) -> Iterator[Row]:
    """The rows that are not blank.

    The csv module lets one unclosed quote swallow the rows after it. Here a quote counts only if its partner ends a
    cell. Any other stays as text, and its line is added to `strays`.
    """
    d, q = re.escape(delimiter), quote or '"'
    space = "" if delimiter == " " else " *+"
    end = rf"{space}(?={d}|\n|\Z)"
    bare = rf"[^{q}\n]*+"
    cell_pattern = re.compile(
        rf"{space}{q}((?:[^{q}]++|{q}{q})*+){q}{end}"  # Inner quotes doubled,
        rf"|{space}{q}((?:[^{q}\\\n]++|\\.)*+){q}{end}"  # or escaped,
        rf"|{space}{q}((?:{bare}(?<= ){q}{bare}{q}){{1,20}}+{bare}){q}{end}"  # or left as typed,
        rf"|[^{d}\n]*"  # or no quoting.
    )
    position, line = 0, 1
    while position < len(text):
        stop = text.find("\n", position)
        stop = len(text) if stop < 0 else stop
        if not quote or text.find(quote, position, stop) < 0:
            cells = text[position:stop].split(delimiter)
        else:
            cells, stop = [], position - 1
            while not cells or text.startswith(delimiter, stop):
                match = cell_pattern.match(text, stop + 1)
                assert match  # The last alternative matches anywhere.
                doubled, escaped, typed = match.groups()
                if doubled is not None:
                    cells.append(doubled.replace(q + q, q))
                    stray = delimiter == "\t" and _spans_rows(doubled)
                elif escaped is not None:
                    cells.append(escaped.replace("\\" + q, q))
                    stray = False
                else:
                    cells.append(typed or match[0])
                    stray = match[0].lstrip().startswith(q)
                if stray:
                    strays.append(line)
                stop = match.end()
        if "".join(cells).strip():
            yield Row(line, cells)
        line += text.count("\n", position, stop) + 1
        position = stop + 1
