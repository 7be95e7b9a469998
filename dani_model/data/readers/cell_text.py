"""A spreadsheet's number becomes the text that its format shows."""

import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

# The formats that a workbook names by number alone. Its short dates follow the reader's computer.
BUILT_IN = {"1": "0", "2": "0.00", "3": "#,##0", "4": "#,##0.00", "9": "0%", "10": "0.00%", "12": "# ?/?"}
BUILT_IN |= {"13": "# ??/??", "18": "h:mm AM/PM", "19": "h:mm:ss AM/PM", "20": "h:mm", "21": "h:mm:ss", "45": "mm:ss"}
BUILT_IN |= {"46": "[h]:mm:ss", "47": "mm:ss.0"} | dict.fromkeys(("14", "15", "16", "17", "22"), "mmm")

_PARTS = re.compile(
    r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|AM/PM|y+|m+|d+|h+|s+(?:\.0+)?|[#0?][#0?,]*(?:\.[#0?]+)?|.', re.I
)
_FIELD = re.compile(r"\[?([ymdhs])\1*(?:\]|\.0+)?", re.IGNORECASE)
_FRACTION = re.compile(r"([#0] +)?[?#0]+/(?:(\?{1,3})|([1-9][0-9]{0,3}))")


def cell_text(value: float, code: str, from_1904: bool = False) -> str:
    """`code` is the cell's number format. One that is not understood gives the plain number."""
    if isinstance(value, bool):
        return str(value).upper()
    sections = code[:255].split(";")
    own_section = value < 0 and len(sections) > 1
    parts, shown = _PARTS.findall(sections[own_section]), None
    if any(map(_FIELD.fullmatch, parts)):
        shown = _moment(abs(value), parts, from_1904) if abs(value) < 2_900_000 else None
    elif abs(value) < 1e15 and not re.search(r"\[[<>=]", code):
        shown = _number(abs(value), parts)
    return f"{value:.15g}" if shown is None else "-" * (value < 0 and not own_section) + shown


def _literal(part: str) -> str:
    if part.startswith("[$"):  # A currency and its country, such as [$€-C0A].
        return part[2:-1].partition("-")[0]
    return "" if len(part) > 1 and part[0] in "[_*" else part.strip('"').removeprefix("\\")  # Colours and padding.


def _number(value: float, parts: list[str]) -> str | None:
    if fraction := _FRACTION.fullmatch("".join(map(_literal, parts)).strip()):
        over = int(fraction[3] or Fraction(value).limit_denominator(10 ** len(fraction[2]) - 1).denominator)
        whole, rest = divmod(int(value * over + 0.5), over) if fraction[1] else (0, int(value * over + 0.5))
        return f"{whole or ''} {rest}/{over}".strip() if rest else str(whole)
    digits = [part for part in parts if part[0] in "#0?"]
    if len(digits) != 1 or digits[0].endswith(",") or digits[0][0] == "?":
        return None
    before, _, after = digits[0].partition(".")
    exact = Decimal(f"{value:.15g}") * (100 if "%" in parts else 1)
    rounded = exact.quantize(Decimal(10) ** -len(after), ROUND_HALF_UP, Context(prec=300))
    integer, _, decimals = format(rounded, ",f" if "," in before else "f").partition(".")
    decimals = decimals.rstrip("0").ljust(after.count("0"), "0")
    number = integer.zfill(before.count("0")) + (f".{decimals}" if decimals else "")
    return "".join(number if part == digits[0] else _literal(part) for part in parts)


def _moment(days: float, parts: list[str], from_1904: bool) -> str:
    """In ISO order where the format has names of months or days, whose language the file does not hold."""
    fields = [part.lower() for part in parts if _FIELD.fullmatch(part)]
    places = min(3, max(field.count("0") for field in fields))
    seconds = round(days * 86_400, places)
    start = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30 + (days < 60))  # Excel has a 29 February 1900.
    at = start + timedelta(seconds=seconds)
    if any(field.startswith(("mmm", "ddd")) for field in fields):
        return at.isoformat(" ", "seconds" if at.second else "minutes").removesuffix(" 00:00")
    kinds = ["", *(field.lstrip("[")[0] for field in fields), ""]
    hour = (at.hour % 12 or 12) if "AM/PM" in map(str.upper, parts) else at.hour
    shown = []
    for before, kind, after, field in zip(kinds, kinds[1:], kinds[2:], fields, strict=False):
        minute_or_month = at.minute if before == "h" or after == "s" else at.month
        year = at.year if len(field) > 2 else at.year % 100
        number = {"y": year, "m": minute_or_month, "d": at.day, "h": hour, "s": at.second}[kind]
        if field[0] == "[":  # All that has elapsed.
            number = int(seconds // {"h": 3600, "m": 60}.get(kind, 1))
        shown.append(
            str(number).zfill(min(field.count(kind), 2)) + f".{at.microsecond:06}"[: places + 1] * ("." in field)
        )
    half = "AM" if at.hour < 12 else "PM"
    return "".join(
        shown.pop(0) if _FIELD.fullmatch(p) else half if p.upper() == "AM/PM" else _literal(p) for p in parts
    )
