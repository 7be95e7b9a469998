"""Text with a separator becomes rows: CSV, TSV and Anki's notes."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from dani_model.data.readers.collector import Collector
from dani_model.data.readers.headers import POSSIBLE, header_score
from dani_model.data.readers.limits import MAX_CELLS, MAX_EXCHANGES, check_rows, check_values
from dani_model.data.readers.options import ReadOptions
from dani_model.data.readers.records import PAIR, Record
from dani_model.data.readers.table import HEADER_WITHIN, Row, find_header, table
from dani_model.data.remarks import Remark

_DELIMITERS = "\t;,|"
_DECLARATION = re.compile(r'"?sep=([^\w\n"])"?[,;\t ]*(?=\n)', re.IGNORECASE)  # Excel's first line.
_SINGLE_QUOTED = re.compile(r"^'[^'\n]*'[\t;,|] ?'.*'$", re.MULTILINE)
_MARKDOWN_RULE = re.compile(r"[-: ]{6,}")
_ANKI = re.compile(r"(?:#(?:separator|html|tags|columns|deck|notetype|[\w ]+ column):.*\n)+")
_ANKI_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "colon": ":", "space": " "}
_CLOZE = re.compile(r"\{\{c\d+::([^{}]*?)(?:::[^{}]*)?\}\}")
_LABEL_AND_TAB = re.compile(r"\w+ ?\d*[:.)]\t[^\t]*")
HEAD = 20_000  # Characters in which the dialect is looked for.


def format_of(text: str, suffix: str, options: ReadOptions) -> str:
    """ "csv", "tsv", or nothing if it is no table."""
    if _DECLARATION.match(text) or _ANKI.match(text):
        return "csv"
    promised = suffix in (".csv", ".tsv", ".xls", ".xlsx", ".ods") or options.question_column or options.answer_column
    delimiter = _header_delimiter(text, options)
    if delimiter and delimiter != "\t" and (promised or _is_table(text, delimiter)):
        return "csv"
    if delimiter == "\t" or suffix == ".tsv" or _has_tabs_throughout(text):
        return "tsv"
    return "csv" if promised else ""


def delimited(text: str, out: Collector, delimiter: str | None = None) -> Iterator[Record]:
    if declared := _DECLARATION.match(text):
        text, delimiter = text[declared.end() :], declared[1]
    if anki := _ANKI.match(text):
        text, about = "\n" * anki[0].count("\n") + text[anki.end() :], dict(re.findall(r"#(.*?):(.*)", anki[0]))
        delimiter = _ANKI_SEPARATORS.get(about.get("separator", "").strip().lower(), about.get("separator", "")[:1])
    delimiter = delimiter or _header_delimiter(text, out.options) or _likeliest_delimiter(text)
    check_values(text.count(delimiter), MAX_CELLS)
    strays: list[int] = []
    quote = _quote(text) if delimiter != "\t" or _tabs_are_quoted(text) else ""
    rows = list(islice(_rows(text, delimiter, quote, strays), MAX_EXCHANGES + 2))
    if strays:
        out.notes.append(Remark.LOOSE_QUOTE(places=out.places(strays)))
    check_rows(len(rows) - 1)
    if delimiter == "|":
        rows = [row for row in rows if not _MARKDOWN_RULE.fullmatch("".join(row.cells))]
    if not anki:
        return table(rows, out, delimiter)
    if out.options.question_column or out.options.answer_column:
        return table([Row(0, about["columns"].split(delimiter)), *rows] if "columns" in about else rows, out, delimiter)
    spare = {
        value.strip()
        for key, value in about.items()
        if key in ("guid column", "notetype column", "deck column", "tags column")
    }
    return (_note(row.place, [cell for at, cell in enumerate(row.cells, 1) if str(at) not in spare]) for row in rows)


def _note(place: int, fields: list[str]) -> Record:
    """An Anki note's first two fields, or its sentence with the gaps that it asks for."""
    front, back, *_ = (re.sub(r"\[sound:[^]]*\]", "", field) for field in [*fields, "", ""])
    gaps = _CLOZE.findall(front)
    return Record(place, [_CLOZE.sub("____", front), ", ".join(gaps) or back], PAIR)


def _header_delimiter(text: str, options: ReadOptions) -> str | None:
    """The delimiter under which a header appears soonest, if there is one."""
    found = {}
    for delimiter in _DELIMITERS:
        top = top_rows(text, delimiter)
        at = find_header(top, options)
        if at is not None and top[at].filled > 1:
            below = top[at:]
            found[delimiter] = (-sum(row.filled > 1 for row in below) / len(below), top[at].place, -top[at].filled)
    return min(found, key=found.__getitem__, default=None)


def _is_table(text: str, delimiter: str) -> bool:
    """For a file whose name promises no table: prose can have a comma between two words that suit a header."""
    top = top_rows(text, delimiter)
    at = find_header(top, ReadOptions())
    return at is not None and header_score(top[at].cells) >= POSSIBLE and all(len(row.cells) > 1 for row in top[at:])


def _has_tabs_throughout(text: str) -> bool:
    """Tabs that indent do not count, and a title or a few faulty lines do not spoil it."""
    lines = [stripped for line in text[: 50 * HEAD].split("\n") if (stripped := line.strip())]
    tabbed = sum("\t" in line and not _LABEL_AND_TAB.fullmatch(line) for line in lines)
    return tabbed > len(lines) / 2 and len(lines) - tabbed <= max(2, len(lines) / 10)


def top_rows(text: str, delimiter: str) -> list[Row]:
    return list(islice(_rows(text[:HEAD], delimiter, _quote(text), []), HEADER_WITHIN))


def _likeliest_delimiter(text: str) -> str:
    if _has_tabs_throughout(text):
        return "\t"
    # Commas are punctuation so often that they rival another delimiter only where they are not spaced as such.
    sample = text[:HEAD]
    shares = {delimiter: _share_split(sample, delimiter) for delimiter in ";|,"}
    rivals = [delimiter for delimiter in ";|" if shares[delimiter] > min(0.5, shares[","])]
    if shares[","] > 0.5 and re.search(r',[^\s\d]|, *"', sample):
        rivals.append(",")
    rivals = [delimiter for delimiter in rivals if f"?{delimiter}" in sample] or rivals
    return max(rivals or ",", key=lambda delimiter: _regularity(sample, delimiter))


def _regularity(sample: str, delimiter: str) -> int:
    """How many rows have the commonest number of cells, and no quote out of place."""
    strays: list[int] = []
    widths = Counter(len(row.cells) for row in _rows(sample, delimiter, _quote(sample), strays))
    return max((count for width, count in widths.items() if width > 1), default=0) - len(strays)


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
    return "'" if _SINGLE_QUOTED.match(text[:HEAD]) else '"'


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
