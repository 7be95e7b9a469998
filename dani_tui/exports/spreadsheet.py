"""CSV that the user's spreadsheet opens in columns, with numbers as numbers and text as text."""

import csv
import io
import locale
import re
from collections.abc import Iterable

from dani_tui.strings import language, system_language

type Cell = str | float | None


def csv_text(rows: Iterable[Iterable[Cell]], *, tabs: bool = False) -> str:
    comma, text = _has_decimal_comma(), io.StringIO()
    table = csv.writer(text, delimiter="\t" if tabs else ";" if comma else ",")
    table.writerows([_cell(value, comma) for value in row] for row in rows)
    written = text.getvalue()
    return written if written.isascii() else "\ufeff" + written  # without the mark, Excel does not assume UTF-8


def _cell(value: Cell, comma: bool) -> str:
    if value is None:
        return ""
    if not isinstance(value, str):
        return (f"{value:.7g}" if isinstance(value, float) else str(value)).replace(".", "," if comma else ".")
    if value.lstrip().startswith(("=", "+", "-", "@")):  # it would run as a formula
        return f"'{value}"
    return f"\t{value}" if re.fullmatch(r"\d[\d\W]*", value) else value  # 007 and 1/2 would become 7 and a date


def _has_decimal_comma() -> bool:
    """Spanish has one, except where the system says otherwise, as it does in Mexico."""
    if language() != "es" or system_language() != "es":
        return language() == "es"
    try:
        locale.setlocale(locale.LC_NUMERIC, "")
        return locale.localeconv()["decimal_point"] == ","
    except locale.Error:
        return True
    finally:
        locale.setlocale(locale.LC_NUMERIC, "C")
