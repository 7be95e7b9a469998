"""Taught exchanges as a file that Dani reads back."""

from pathlib import Path

from dani_model.messages import DaniError
from dani_model.storage.taught import Taught, as_lines
from dani_tui.exports.spreadsheet import csv_text
from dani_tui.strings import t


def taught_text(exchanges: Taught, path: Path) -> str:
    """In the format that the file's name promises."""
    suffix = path.suffix.lower()
    if suffix in (".xlsx", ".xls", ".ods", ".docx"):
        raise DaniError("End the name in .csv for a spreadsheet, or in .jsonl.")
    if suffix in (".csv", ".tsv"):
        return csv_text([(t("question"), t("answer")), *exchanges], tabs=suffix == ".tsv")
    return as_lines(exchanges)
