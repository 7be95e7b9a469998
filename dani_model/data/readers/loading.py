"""A path becomes bytes, and bytes become text."""

import gzip
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from math import inf
from pathlib import Path
from zipfile import ZipFile

from dani_model.data.readers.collector import listed, pick
from dani_model.data.readers.limits import MAX_JSON_BYTES, check_size, does_not_open
from dani_model.data.readers.options import SUFFIXES
from dani_model.data.remarks import Remark
from dani_model.messages import DaniError, Note

ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DOCUMENTS = (b"%PDF-", b"{\\rtf", b"\x89PNG", b"\xff\xd8\xff", b"GIF8")
_OFFICE_PARTS = {"xl/workbook.xml", "word/document.xml", "content.xml", "[Content_Types].xml"}
_EXPORTS = ("conversations", "_chat.txt", "whatsapp chat", "chat de whatsapp")
_DRAINED: dict[tuple[Path, int], bytes] = {}


@contextmanager
def unless_damaged(problem: Note) -> Iterator[None]:
    """Damage shows as almost any error of the library that meets it."""
    try:
        yield
    except DaniError:
        raise
    except Exception as error:
        raise DaniError(problem.template) from error


def piped(path: Path) -> bytes | None:
    """A pipe gives its bytes once, so they are kept for whoever asks next."""
    if not path.is_fifo():
        return None
    if (key := (path, path.stat().st_ino)) not in _DRAINED:
        with path.open("rb") as pipe:
            _DRAINED[key] = pipe.read(MAX_JSON_BYTES + 1)
    return _DRAINED[key]


def load(path: Path, wanted: str | None, notes: list[Note]) -> tuple[bytes, str]:
    """The file's bytes and its name's ending, from inside any gzip or zip."""
    name = path.name.lower().removesuffix(".gz")
    try:
        if path.is_dir():
            raise DaniError("It is a folder. Name a file inside it.")
        if not path.exists():
            raise DaniError("There is no such file. Check the name and the folder.")
        if (drained := piped(path)) is None and not path.is_file():
            raise DaniError("It is not an ordinary file. Save the data to a file first.")
        damaged = Note("The zip or gzip file is damaged, incomplete or has a password. Download or save it again.")
        with path.open("rb") if drained is None else BytesIO(drained) as file, unless_damaged(damaged):
            start, size, _ = file.read(4), file.seek(0, 2), file.seek(0)
            if start == ZIP and _OFFICE_PARTS.isdisjoint((archive := ZipFile(file)).namelist()):
                raw, name = _unzip(archive, wanted, notes)
            else:
                check_size(size, MAX_JSON_BYTES)
                file.seek(0)
                raw = gzip.GzipFile(fileobj=file).read(MAX_JSON_BYTES + 1) if start[:2] == b"\x1f\x8b" else file.read()
    except OSError as error:
        raise does_not_open(error) from error
    check_size(len(raw), MAX_JSON_BYTES)
    return raw, Path(name).suffix.lower()


def _unzip(archive: ZipFile, wanted: str | None, notes: list[Note]) -> tuple[bytes, str]:
    """The chats of an export, whatever came with them, or else the only file that Dani can read."""
    names = [name for name in archive.namelist() if name.lower().endswith(SUFFIXES) and "/._" not in f"/{name}"]
    if not names:
        raise DaniError("The zip holds no file that Dani can read.")
    chosen = [name for name in names if Path(name).name.lower().startswith(_EXPORTS)]
    if len(names) > 1 and (wanted or not chosen):
        chosen = [pick(wanted, names)]
    chosen = sorted(chosen) or names
    check_size(sum(archive.getinfo(name).file_size for name in chosen), MAX_JSON_BYTES)
    if len(chosen) < len(names):
        notes.append(Remark.FROM_ZIP(names=listed(chosen)))
    return b"\n".join(archive.open(name).read(archive.getinfo(name).file_size) for name in chosen), chosen[0]


def decode(raw: bytes, notes: list[Note], encoding: str | None = None) -> str:
    """Text whose lines all end in a line feed."""
    from charset_normalizer import from_bytes

    if not encoding:
        found = from_bytes(raw, cp_isolation=["utf_8", "cp1252", "utf_16"], threshold=inf, preemptive_behaviour=False)
        # Bytes are not valid UTF-8 by chance, yet rare characters can make the library rank their mojibake higher.
        encoding = max((match.encoding for match in found), key="utf_8".__eq__, default=None)
        if encoding == "cp1252" and not raw.isascii():
            notes.append(Remark.WINDOWS_1252())
    if not encoding or raw.startswith(_DOCUMENTS):
        raise DaniError("It is not text that Dani can read. Save it as CSV, XLSX, JSON or plain text, in UTF-8.")
    try:
        text = raw.decode(encoding).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    except (LookupError, ValueError) as error:
        raise DaniError(
            "It is not text in “{name}”. Name another encoding, such as utf-8, windows-1252 or mac-roman.",
            remedy="encoding",
            name=listed([encoding]),
        ) from error
    if "\0" in text:
        raise DaniError(
            "Line {line} holds a NUL byte, so the file is binary or damaged. Save it as text, in UTF-8.",
            line=text.count("\n", 0, text.index("\0")) + 1,
        )
    return text
