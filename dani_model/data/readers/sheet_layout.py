"""What calamine does not tell about a sheet: its number formats, and whether it is safe to load.

Calamine builds a full grid, so one far-off cell would exhaust the memory before any error could be raised.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from dani_model.data.readers.cell_text import BUILT_IN
from dani_model.data.readers.collector import listed
from dani_model.data.readers.limits import MAX_CELLS, MAX_FILE_BYTES, check_size
from dani_model.messages import DaniError

Position = tuple[int, int]  # Row and column, from 0.

_REFERENCE = re.compile(r"([A-Z]{1,3})([0-9]{1,9})")


@dataclass(frozen=True)
class Layout:
    formats: dict[Position, str]
    merged: list[tuple[Position, Position]]


class Layouts:
    """Reads the parts that all sheets share once, and a sheet when asked."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._members = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        links = {
            link.get("Id"): link.get("Target", "") for link in self._find("_rels/workbook.xml.rels", "Relationship")
        }
        self._parts = {
            sheet.get("name"): links[link].removeprefix("/").removeprefix("xl/")
            for sheet in self._find("workbook.xml", "sheet")
            for key, link in sheet.items()
            if key.endswith("}id")
        }
        codes = BUILT_IN | {
            item.get("numFmtId", ""): item.get("formatCode", "")
            for group in self._find("styles.xml", "numFmts")
            for item in group
        }
        styles = [style.get("numFmtId", "") for group in self._find("styles.xml", "cellXfs") for style in group]
        self._formats = {str(index): codes[style] for index, style in enumerate(styles) if style in codes}
        self._lengths = [sum(map(len, item.itertext())) for item in self._find("sharedStrings.xml", "si")]

    def of(self, sheet: str) -> Layout:
        layout = Layout({}, [])
        row, height, width, shared_text = -1, 0, 0, 0
        for element in self._find(self._parts[sheet], "row", "mergeCell"):
            if ":" in element.get("ref", ""):
                first, last = element.attrib["ref"].split(":")
                layout.merged.append((_position(first), _position(last)))
                continue
            row, column = int(element.get("r", row + 2)) - 1, -1
            for cell in element:
                row, column = _position(cell.attrib["r"]) if "r" in cell.attrib else (row, column + 1)
                if len(cell) == 0:
                    continue
                height, width = max(height, row + 1), max(width, column + 1)
                if cell.get("t") == "s" and (index := cell.findtext("{*}v")):
                    shared_text += self._lengths[int(index)]
                elif code := self._formats.get(cell.get("s", "0")):
                    layout.formats[row, column] = code
            if height * width > MAX_CELLS:
                raise DaniError(
                    "Sheet “{sheet}” spans {rows} rows and {columns} columns, over the limit of {limit} cells."
                    " Delete the stray cells far from the table.",
                    sheet=listed([sheet]),
                    rows=height,
                    columns=width,
                    limit=MAX_CELLS,
                )
        check_size(shared_text, MAX_FILE_BYTES)  # A text is stored once, and copied into every cell that shows it.
        return layout

    def _find(self, part: str, *tags: str) -> Iterator[Element]:
        """The elements with these tags, each forgotten once it has been used."""
        if member := self._members.get(f"xl/{part}".lower()):
            check_size(self._archive.getinfo(member).file_size, MAX_FILE_BYTES)
            with self._archive.open(member) as file:
                for _, element in iterparse(file):
                    if element.tag.rpartition("}")[2] in tags:
                        yield element
                        element.clear()


def _position(reference: str) -> Position:
    match = _REFERENCE.fullmatch(reference.upper())
    if not match:
        raise ValueError(reference)
    column = sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(match[1])))
    return int(match[2]) - 1, column - 1
