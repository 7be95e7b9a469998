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
        if any(each.rejected and each.history for each in exchanges):
            raise DaniError("A spreadsheet has no place for the turns before a choice. End the name in .jsonl.")
        rows = [(t("question"), t("answer"), t("rejected")), *((*each, each.rejected) for each in exchanges)]
        columns = 3 if any(each.rejected for each in exchanges) else 2
        return csv_text((row[:columns] for row in rows), tabs=suffix == ".tsv")
    return as_lines(exchanges)
