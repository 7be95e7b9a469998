"""XLSX, XLS and ODS workbooks become sheets of text cells, and a Word document becomes paragraphs and tables."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO, StringIO
from typing import Any
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from dani_model.data.readers.cell_text import BUILT_IN, cell_text
from dani_model.data.readers.collector import Collector, listed, pick
from dani_model.data.readers.limits import MAX_CELLS, MAX_FILE_BYTES, check_rows, check_size, check_values
from dani_model.data.readers.loading import ZIP, unless_damaged
from dani_model.data.readers.table import Row, find_header
from dani_model.data.remarks import Remark
from dani_model.messages import DaniError, Note

_DAMAGED = Note(
    "It is damaged, has a password, or is of another kind, such as DOC. Save it again as XLSX, DOCX or CSV."
)
_TABLE, _TEXT = (f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "text"))


class _Sheet:
    """Rows and columns count from 0."""

    def __init__(self, name: str) -> None:
        self.name, self.height, self.width, self.size = name, 0, 0, 0
        self.cells: defaultdict[int, dict[int, str]] = defaultdict(dict)
        self.hidden: set[int] = set()

    def put(self, row: int, column: int, text: str) -> None:
        if text.strip():
            self.cells[row][column] = text
            self.height, self.width = max(self.height, row + 1), max(self.width, column + 1)
            self.size += len(text)  # A text is stored once, however many cells show it.
            check_size(self.size, MAX_FILE_BYTES)
            if self.height * self.width > MAX_CELLS:
                raise DaniError(
                    "Sheet “{sheet}” spans {rows} rows and {columns} columns, over the limit of {limit} cells."
                    " Delete the stray cells far from the table.",
                    sheet=listed([self.name]), rows=self.height, columns=self.width, limit=MAX_CELLS,
                )  # fmt: skip

    def merge(self, top: int, bottom: int, column: int) -> None:
        """A reply merged down the side of several questions answers them all."""
        for row in range(top + 1, min(bottom + 1, self.height)):
            self.size += 1
            check_size(self.size, MAX_FILE_BYTES)
            if row in self.cells and top in self.cells:
                self.put(row, column, self.cells[top].get(column, ""))

    def rows(self) -> list[Row]:
        check_rows(len(self.cells) - 1)
        return [Row(row + 1, [self.cells[row].get(at, "") for at in range(self.width)]) for row in sorted(self.cells)]


type Tabs = Iterator[tuple[str, bool, Callable[[_Sheet], None]]]  # Each sheet's name, whether it shows, and its loader.


class _Package:
    """The XML parts of a zip, unpacked no further than the limit."""

    def __init__(self, raw: bytes) -> None:
        self._archive = ZipFile(BytesIO(raw))
        self.parts = {part.filename.lower().replace("\\", "/"): part for part in self._archive.infolist()}
        self._left = MAX_FILE_BYTES

    def find(self, name: str, *tags: str) -> Iterator[Element]:
        """The elements with these tags, each forgotten once it has been used."""
        if part := self.parts.get(name.lower()):
            self._left -= part.file_size
            check_size(MAX_FILE_BYTES - self._left, MAX_FILE_BYTES)
            xml = self._archive.open(part).read(part.file_size)
            check_values(xml.count(b"<") - xml.count(b"</"), MAX_CELLS)
            if b"<!ENTITY" in xml.replace(b"\0", b""):  # No office program writes one, and each can expand to many.
                raise ValueError(name)
            for _, element in iterparse(BytesIO(xml)):
                if element.tag.rpartition("}")[2] in tags:
                    yield element


def office(raw: bytes, out: Collector) -> list[Row] | str:
    """The rows of the sheet or table to read, or else a document's text."""
    with unless_damaged(_DAMAGED):
        if not raw.startswith(ZIP):
            check_size(len(raw), MAX_FILE_BYTES)
            out.format, tabs = "xls", _xls(raw)
        elif "word/document.xml" in (package := _Package(raw)).parts:
            return _word(package, out)
        else:
            out.format, tabs = ("ods", _ods(package)) if "content.xml" in package.parts else ("xlsx", _xlsx(package))
        every = {name: (shows, load) for name, shows, load in tabs}
        if not every:
            raise DaniError(_DAMAGED.template)
        wanted = out.options.sheet
        sheets = [
            _Sheet(name) for name in ([pick(wanted, list(every))] if wanted else every) if wanted or every[name][0]
        ]
        for sheet in sheets:
            every[sheet.name][1](sheet)
            check_values(sum(each.height * each.width for each in sheets), MAX_CELLS)
    filled = {sheet: sheet.rows() for sheet in sheets if sheet.cells}
    with_header = [sheet for sheet, rows in filled.items() if find_header(rows, out.options) is not None]
    with_columns = [sheet for sheet, rows in filled.items() if any(row.filled > 1 for row in rows)]
    if not (rivals := with_header or with_columns or list(filled)):
        return []
    chosen, out.unit = rivals[0], "row"
    if len(rivals) > 1:
        pick(None, [sheet.name for sheet in rivals])
    if others := [sheet.name for sheet in filled if sheet is not chosen]:
        about = {"sheet": listed([chosen.name]), "names": listed(others)}
        out.notes.append(Remark.ONE_SHEET(**about))
    for row in sorted(chosen.hidden & chosen.cells.keys()):
        out.skip(row + 1, Remark.HIDDEN)
    return [row for row in filled[chosen] if row.place - 1 not in chosen.hidden]


def _xlsx(package: _Package) -> Tabs:
    def text(item: Element | None) -> str:
        runs = [] if item is None else item.findall("{*}t") or item.findall("{*}r/{*}t")
        return re.sub("_x([0-9A-F]{4})_", lambda code: chr(int(code[1], 16)), "".join(run.text or "" for run in runs))

    def load(part: str, sheet: _Sheet) -> None:
        row = -1
        for element in package.find(f"xl/{part.removeprefix('/').removeprefix('xl/')}", "row", "mergeCell"):
            if ":" in element.get("ref", ""):
                (top, column), (bottom, _) = map(_position, element.attrib["ref"].split(":"))
                sheet.merge(top, bottom, column)
                continue
            row, column = int(element.get("r", row + 2)) - 1, -1
            for cell in element:
                row, column = _position(cell.attrib["r"]) if "r" in cell.attrib else (row, column + 1)
                kind, value = cell.get("t", "n"), cell.findtext("{*}v") or ""
                if value and kind in ("n", "b"):
                    number = float(value) if kind == "n" else value != "0"
                    value = cell_text(number, codes.get(styles.get(cell.get("s", "0"), ""), ""), from_1904)
                elif kind in ("s", "inlineStr", "e"):
                    value = strings[int(value)] if kind == "s" and value else text(cell.find("{*}is"))
                sheet.put(row, column, value)
            if element.get("hidden") in ("1", "true"):
                sheet.hidden.add(row)
            element.clear()

    links = {
        link.get("Id"): link.get("Target", "") for link in package.find("xl/_rels/workbook.xml.rels", "Relationship")
    }
    strings = [text(item) for item in package.find("xl/sharedStrings.xml", "si")]
    groups = {group.tag[-7:]: group for group in package.find("xl/styles.xml", "numFmts", "cellXfs")}
    codes = BUILT_IN | {item.get("numFmtId", ""): item.get("formatCode", "") for item in groups.get("numFmts", ())}
    styles = {str(index): style.get("numFmtId", "") for index, style in enumerate(groups.get("cellXfs", ()))}
    book = list(package.find("xl/workbook.xml", "workbookPr", "sheet"))
    from_1904 = any(element.get("date1904") in ("1", "true") for element in book)
    for tab in book:
        for link in (links[value] for key, value in tab.items() if key.endswith("}id")):
            yield tab.get("name", ""), tab.get("state", "visible") == "visible", partial(load, link)


def _position(reference: str) -> tuple[int, int]:
    letters = reference.rstrip("0123456789").upper()
    column = sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(letters[:3][::-1]))
    return int(reference[len(letters) :]) - 1, column - 1


def _xls(raw: bytes) -> Tabs:
    import xlrd

    def load(tab: Any, sheet: _Sheet) -> None:
        for row in range(tab.nrows):
            for column, cell in enumerate(tab.row(row)):
                if cell.ctype == xlrd.XL_CELL_TEXT:
                    sheet.put(row, column, cell.value)
                elif cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE, xlrd.XL_CELL_BOOLEAN):
                    key = book.xf_list[cell.xf_index].format_key
                    code = BUILT_IN.get(str(key)) or book.format_map[key].format_str or ""
                    value = bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
                    sheet.put(row, column, cell_text(value, code, book.datemode))
        sheet.hidden = {row for row, about in tab.rowinfo_map.items() if about.hidden}
        for top, below, column, _ in tab.merged_cells:
            sheet.merge(top, below - 1, column)

    book = xlrd.open_workbook(file_contents=raw, formatting_info=True, ragged_rows=True, logfile=StringIO())
    return ((tab.name, not tab.visibility, partial(load, tab)) for tab in book.sheets())


def _ods(package: _Package) -> Tabs:
    """An ODS file holds each cell's text as it was shown."""

    def load(tab: Element, sheet: _Sheet) -> None:
        top, merged = 0, []
        for line in tab.iter(f"{_TABLE}table-row"):
            rows, left = range(top, top := top + int(line.get(f"{_TABLE}number-rows-repeated", 1))), 0
            for cell in line:
                columns = range(left, left := left + int(cell.get(f"{_TABLE}number-columns-repeated", 1)))
                text = " ".join("".join(paragraph.itertext()) for paragraph in cell.findall(f"{_TEXT}p")).strip()
                text = text or next((value for key, value in cell.items() if key.endswith("}value")), "")
                if text:
                    check_rows(len(rows))
                    check_values(len(rows) * len(columns), MAX_CELLS)
                for row, column in ((row, column) for row in (rows if text and columns else ()) for column in columns):
                    sheet.put(row, column, text)
                    sheet.hidden |= {row} if line.get(f"{_TABLE}visibility", "visible") != "visible" else set()
                if spanned := cell.get(f"{_TABLE}number-rows-spanned"):
                    merged.append((rows.start, rows.start + int(spanned) - 1, columns.start))
        for span in merged:
            sheet.merge(*span)

    for content in package.find("content.xml", "document-content"):
        for gap in (each for tag in ("s", "tab", "line-break") for each in content.iter(_TEXT + tag)):
            gap.text = " "
        styles = content.findall(f".//*[@{_TABLE}display='false']/..")
        hidden = {value for style in styles for key, value in style.items() if key.endswith("}name")}
        for tab in content.iterfind(f".//{{*}}spreadsheet/{_TABLE}table"):
            yield tab.get(f"{_TABLE}name", ""), tab.get(f"{_TABLE}style-name") not in hidden, partial(load, tab)


def _word(package: _Package, out: Collector) -> list[Row] | str:
    """Its tables if they hold most of it. Else its text, with headings marked as Markdown marks them."""
    body = next(package.find("word/document.xml", "body"))
    word = body.tag.removesuffix("body")
    for aside in [*body.iterfind(".//{*}Fallback"), *body.iter(f"{word}moveFrom"), *body.iter(f"{word}tabs")]:
        aside.clear()

    def text(element: Element) -> str:
        marks = {f"{word}tab": "\t", f"{word}br": "\n", f"{word}p": "\n", f"{word}noBreakHyphen": "-"}
        parts = (each.text or "" if each.tag == f"{word}t" else marks.get(each.tag, "") for each in element.iter())
        return "".join(parts).strip()

    lines = [line for table in body.findall(f"{word}tbl") for line in table.findall(f"{word}tr")]
    rows = [Row(place, [text(cell) for cell in line.findall(f"{word}tc")]) for place, line in enumerate(lines, 1)]
    for above, row, line in zip(rows, rows[1:], lines[1:], strict=False):
        for at, cell in enumerate(line.findall(f"{word}tc")):
            if cell.find(f"{word}tcPr/{word}vMerge") is not None and not row.cells[at]:
                row.cells[at] = above.cell(at)
    tabled = sum(len(cell) for row in rows if row.filled > 1 for cell in row.cells)
    if out.options.format in (None, "csv", "tsv", "xlsx") and 3 * tabled > len(text(body)):
        out.format, out.unit = "docx", "row"
        if any(map(text, body.findall(f"{word}p"))):
            out.notes.append(Remark.ONLY_TABLES())
        return [row for row in rows if row.filled]
    paragraphs = []
    for paragraph in (each for part in body for each in ([part] if part.tag == f"{word}p" else part.iter(f"{word}p"))):
        style = next((each.get(f"{word}val", "") for each in paragraph.iter(f"{word}pStyle")), "")
        heading = re.fullmatch(r"(?i:heading|t.?tulo|title)([1-5]?)", style)
        paragraphs.append(f"{'#' * (int(heading[1] or 0) + 1)} {text(paragraph)}" if heading else text(paragraph))
    return "\n\n".join(filter(None, paragraphs)) + "\n"
