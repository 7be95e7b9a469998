"""Paths as users give them, and writing a file so that no crash can leave half of it."""

import os
import re
import shlex
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from dani_model.data.resources import BUNDLED_NAME, STAGES_NAME
from dani_model.messages import DaniError
from dani_model.text import clean, spaced

File = Path | str

PARTIAL = ".partial"
WINDOWS = os.name == "nt"
PATIENCE = 5.0  # seconds to wait for another program to close a file
_RESERVED = re.compile(r'(con(in\$|out\$)?|prn|aux|nul|(com|lpt)[1-9¹²³]) *(\..*)?|.*[<>:"|?*\x00-\x1f].*', re.I | re.S)


def typed_path(text: str) -> Path:
    """As a user types it, or as a terminal spells a file that is dragged in: in quotes, or with backslashes."""
    text = text.strip().removeprefix("& ")  # which PowerShell puts first
    if not os.path.lexists(_expanded(text)) and (text.startswith(("'", '"')) or "\\" in text):
        words = _words(text)
        text = words[0] if len(words) == 1 else text.strip("\"'")
    return _expanded(text)


def typed_paths(text: str) -> list[Path]:
    """Several files, unless the spaces are part of one name."""
    whole, several = typed_path(text), [_expanded(word) for word in _words(text)]
    return several if not os.path.lexists(whole) and any(map(os.path.lexists, several)) else [whole]


def _words(text: str) -> list[str]:
    if WINDOWS:  # where a backslash is no escape
        return ["".join(word) for word in re.findall(r""""([^"]*)"|'([^']*)'|(\S+)""", text)]
    try:
        return shlex.split(text)
    except ValueError:  # a lone apostrophe
        return text.split()


def full_path(path: Path | str) -> Path:
    """The one name of a file, through any links. Path's own method raises for a loop of them."""
    given = _expanded(path).absolute()
    with suppress(OSError):
        if not given.is_fifo():  # the link to a shell's pipe leads to no name
            return Path(os.path.realpath(given))
    return given


def data_paths(names: File | Iterable[File] | None) -> tuple[Path, ...]:
    """Each once and in one order, so that the same data has one store. Only a bare word names bundled data."""
    given = [names] if isinstance(names, str | os.PathLike) else list(names or ())
    if {*map(str, given)} == {STAGES_NAME.name}:
        return (STAGES_NAME,)
    own = sorted({full_path(name) for name in given if str(name) != BUNDLED_NAME.name}, key=Path.as_posix)
    return (*own, BUNDLED_NAME) if own and BUNDLED_NAME.name in map(str, given) else tuple(own)


def same_file(one: Path, other: Path) -> bool:
    with suppress(OSError, ValueError):
        return one.samefile(other)
    return False


def _expanded(path: Path | str) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path's own raises for an unknown user


def shown(path: Path) -> str:
    """A path that is safe to print."""
    return spaced(str(path))


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns a full disk or a read-only folder into a plain message."""
    try:
        yield
    except OSError as error:
        raise DaniError("Cannot write {file}: {reason}.", file=shown(path), reason=reason(error)) from error


def reason(error: OSError) -> str:
    return clean(error.strerror or str(error))


def require_writable(path: Path, replace: bool) -> None:
    """Only an ordinary file is ever replaced, and only when asked."""
    if WINDOWS and any(map(_RESERVED.fullmatch, path.parts[bool(path.anchor) :])):
        raise DaniError("Windows does not allow a file to be called {file}. Choose another name.", file=shown(path))
    with writing(path):
        if not path.exists():
            folder = next((folder for folder in path.absolute().parents if folder.exists()), None)
            if folder is None:
                raise DaniError("{file} cannot be made: that drive is not there.", file=shown(path))
            if not folder.is_dir():
                raise DaniError("{file} cannot be made: a part of that path is not a folder.", file=shown(path))
        elif not path.is_file():
            raise DaniError("{file} is a folder or a device. Name a file.", file=shown(path))
        elif not replace:
            raise DaniError(
                "{file} already exists. Choose another name, or ask to replace it.", file=shown(path), remedy="replace"
            )


@contextmanager
def atomically(path: Path, *, replace: bool = True) -> Iterator[IO[bytes]]:
    """The old file stays whole until the new one is safely on the disk."""
    require_writable(path, replace)
    target = Path(os.path.realpath(path))  # a link stays a link
    partial = target.parent / f".{os.urandom(8).hex()}{PARTIAL}"
    try:
        with writing(path):
            target.parent.mkdir(parents=True, exist_ok=True)
            with partial.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            with suppress(OSError):  # a private file stays private
                partial.chmod(target.stat().st_mode)
            rename(partial, target)
    finally:
        with suppress(OSError):
            partial.unlink()


def rename(path: Path, target: Path) -> None:
    """Windows refuses while any program has either file open, as an antivirus does for a moment after each write."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            path.replace(target)
            return
        except PermissionError as error:
            if not WINDOWS:
                raise
            if time.monotonic() > deadline:
                raise DaniError(
                    "Cannot write {file}: it is read-only, or open in another program. Close it there and try again.",
                    file=shown(target),
                ) from error
            time.sleep(0.05)


def write_text(path: Path, text: str, *, replace: bool = True, encoding: str = "utf-8") -> None:
    with atomically(path, replace=replace) as file:
        file.write(text.encode(encoding))


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps other copies of Dani from changing the file meanwhile. The system frees the lock if this one dies."""
    from filelock import FileLock, Timeout

    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(path.with_suffix(".lock"), timeout=10):
                yield
        except Timeout as error:
            raise DaniError("Another copy of Dani is changing {file}. Try again.", file=shown(path)) from error
