"""A path becomes bytes, and bytes become text."""

import gzip
import zlib
from math import inf
from pathlib import Path

from dani_model.data.readers.limits import MAX_JSON_BYTES, check_size
from dani_model.messages import DaniError, Note

_GZIP = b"\x1f\x8b"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_DOCUMENTS = (b"%PDF-", b"{\\rtf", b"\x89PNG", b"\xff\xd8\xff", b"GIF8")


def load(path: Path) -> bytes:
    """The file's bytes, unpacked if it is gzipped."""
    try:
        if path.is_dir():
            raise DaniError("It is a folder. Name a file inside it.")
        if not path.exists():
            raise DaniError("There is no such file. Check the name and the folder.")
        check_size(path.stat().st_size, MAX_JSON_BYTES)
        if not path.is_file():
            raise DaniError("It is not an ordinary file. Save the data to a file first.")
        with path.open("rb") as file:
            raw = gzip.open(file).read(MAX_JSON_BYTES + 1) if file.peek(2).startswith(_GZIP) else file.read()  # noqa: SIM115
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise DaniError("The gzip file is damaged or incomplete. Download or compress it again.") from error
    except OSError as error:
        raise DaniError(
            "It does not open ({reason}). Check its permissions, and close any program that is using it.",
            reason=str(error.strerror),
        ) from error
    check_size(len(raw), MAX_JSON_BYTES)
    return raw


def decode(raw: bytes, notes: list[Note]) -> str:
    """Text whose lines all end in a line feed."""
    from charset_normalizer import from_bytes

    if raw.startswith(_OLD_OFFICE):
        raise DaniError("It is an old Office file, or has a password. Save it as XLSX or CSV, with no password.")
    matches = from_bytes(raw, cp_isolation=["utf_8", "cp1252", "utf_16"], threshold=inf, preemptive_behaviour=False)
    # Bytes are not valid UTF-8 by chance, yet rare characters can make the library rank their mojibake higher.
    match = max(matches, key=lambda match: match.encoding == "utf_8", default=None)
    if match is None or raw.startswith(_DOCUMENTS):
        raise DaniError("It is not text that Dani can read. Save it as CSV, XLSX, JSON or plain text, in UTF-8.")
    text = str(match).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        raise DaniError(
            "Line {line} holds a NUL byte, so the file is binary or damaged. Save it as text, in UTF-8.",
            line=line_at(text, text.index("\0")),
        )
    if match.encoding == "cp1252" and not text.isascii():
        notes.append(Note("The text was read as Windows-1252. If its accents look wrong, save it as UTF-8."))
    return text


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1
