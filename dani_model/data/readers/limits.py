"""How much Dani reads. Sizes count the bytes after unpacking."""

from pathlib import Path

from dani_model.messages import DaniError

MEGABYTE = 1_000_000
MAX_FILE_BYTES = 50 * MEGABYTE
MAX_JSON_BYTES = 200 * MEGABYTE  # An OpenAssistant export is mostly labels and other languages.
MAX_YAML_BYTES = 2 * MEGABYTE  # Its parser is pure Python.
MAX_JSON_VALUES = 20_000_000
MAX_JSON_DEPTH = 20  # How far down exchanges are looked for.
MAX_CELLS = 5_000_000
MAX_EXCHANGES = 500_000  # Skipped rows count too, since they take as long to read.
MAX_LINES = 4 * MAX_EXCHANGES
MAX_WORDS = 1_000  # In one exchange, question and reply together.
MAX_CHARACTERS = 12_000
MAX_CONVERSATION = 32  # Exchanges. Each carries the ones before it, so the cost is quadratic.


def does_not_open(error: OSError) -> DaniError:
    return DaniError(
        "It does not open ({reason}). Check its permissions, and close any program that is using it.",
        reason=str(error.strerror),
    )


def read_capped(file: Path, most: int, missing: DaniError) -> bytes:
    """One byte more than `most` shows that it is too large. Only an ordinary file is read, as a pipe may never end."""
    try:
        if not file.is_file():
            raise missing
        with file.open("rb") as opened:
            return opened.read(most + 1)
    except OSError as error:
        raise does_not_open(error) from error


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise DaniError("It holds more than {limit} MB, which is the limit. Use a part of it.", limit=limit // MEGABYTE)


def check_rows(count: int, times: int = 1) -> None:
    if count > (limit := times * MAX_EXCHANGES):
        raise DaniError("It holds more than {limit} exchanges, which is the limit. Use a part of it.", limit=limit)


def check_lines(text: str) -> None:
    if text.count("\n") > MAX_LINES:
        raise DaniError("It holds more than {limit} lines, which is the limit. Use a part of it.", limit=MAX_LINES)


def check_values(count: int, limit: int) -> None:
    if count > limit:
        raise DaniError("It holds more than {limit} values, which is the limit. Use a part of it.", limit=limit)
