"""A spreadsheet's value becomes the text that its number format shows."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

# The formats that a workbook names by number alone. Its short dates follow the reader's computer, so they are absent.
BUILT_IN = {"1": "0", "2": "0.00", "3": "#,##0", "4": "#,##0.00", "9": "0%", "10": "0.00%", "12": "# ?/?"}
BUILT_IN |= {"13": "# ??/??", "18": "h:mm AM/PM", "19": "h:mm:ss AM/PM", "20": "h:mm", "21": "h:mm:ss", "45": "mm:ss"}

_LITERAL = r'"[^"]*"|\[[^\]]*\]|[\\_*].'
_NUMBER_PARTS = re.compile(rf"{_LITERAL}|[#0][#0,]*(?:\.[#0]+)?|.")
_DATE_PARTS = re.compile(rf"{_LITERAL}|AM/PM|y+|m+|d+|h+|s+|.", re.IGNORECASE)
_FRACTION = re.compile(r"\?/(\?{1,3})")


def cell_text(value: object, code: str = "") -> str:
    """`code` is the cell's number format. One that is not understood gives the plain value."""
    sections = code[:255].split(";")
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        own_section = value < 0 and len(sections) > 1
        shown = _number(abs(value), sections[1] if own_section else sections[0])
        return f"{value:.15g}" if shown is None else "-" * (value < 0 and not own_section) + shown
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        clock = f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}"
        return f"{clock}:{seconds:02}" if seconds or "s" in code else clock
    if isinstance(value, date | time):
        return _moment(value, sections[0]) or _iso(value)
    return ""


def _literal(part: str) -> str:
    if part.startswith("[$"):  # A currency and its country, such as [$€-C0A].
        return part[2:-1].partition("-")[0]
    if len(part) > 1 and part[0] in "[_*":  # Colours and padding.
        return ""
    return part.strip('"').removeprefix("\\")


def _number(value: float, code: str) -> str | None:
    if not value < 1e15:
        return None
    if fraction := _FRACTION.search(code):
        whole, rest = divmod(Fraction(value).limit_denominator(10 ** len(fraction[1]) - 1), 1)
        return " ".join(str(part) for part in (whole, rest) if part) or "0"
    parts = _NUMBER_PARTS.findall(code)
    digits = [part for part in parts if part[0] in "#0"]
    if len(digits) != 1 or digits[0].endswith(","):
        return None
    before, _, after = digits[0].partition(".")
    exact = Decimal(f"{value:.15g}") * (100 if "%" in parts else 1)
    rounded = exact.quantize(Decimal(10) ** -len(after), ROUND_HALF_UP, Context(prec=300))
    integer, _, decimals = format(rounded, ",f" if "," in before else "f").partition(".")
    decimals = decimals.rstrip("0").ljust(after.count("0"), "0")
    number = integer.zfill(before.count("0")) + (f".{decimals}" if decimals else "")
    return "".join(number if part == digits[0] else _literal(part) for part in parts)


def _moment(value: date | time, code: str) -> str | None:
    """None where the format has names of months or days, whose language the file does not hold."""
    if isinstance(value, time):
        value = datetime.combine(date(1900, 1, 1), value)
    moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    parts = _DATE_PARTS.findall(code)
    fields = [part.lower() for part in parts if part[0].lower() in "ymdhs"]
    if not fields or any(field.startswith(("mmm", "ddd")) for field in fields):
        return None
    hour = (moment.hour % 12 or 12) if "am/pm" in code.lower() else moment.hour
    shown = []
    for index, field in enumerate(fields):
        around = fields[max(0, index - 1)][0], fields[min(len(fields) - 1, index + 1)][0]
        month_or_minute = moment.minute if around[0] == "h" or around[1] == "s" else moment.month
        year = moment.year if len(field) > 2 else moment.year % 100
        number = {"y": year, "m": month_or_minute, "d": moment.day, "h": hour, "s": moment.second}[field[0]]
        shown.append(str(number).zfill(min(len(field), 2)))
    half = "AM" if moment.hour < 12 else "PM"
    return "".join(
        shown.pop(0) if part[0].lower() in "ymdhs" else half if part.upper() == "AM/PM" else _literal(part)
        for part in parts
    )


def _iso(value: date | time) -> str:
    if not isinstance(value, datetime | time):
        return value.isoformat()
    return value.isoformat(timespec="seconds" if value.second else "minutes").replace("T", " ")
