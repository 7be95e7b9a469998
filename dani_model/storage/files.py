"""Where Dani keeps things, and writing a file so that no crash can leave half of it."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from dani_model.messages import DaniError
from dani_model.text import clean

PARTIAL = ".partial"


def home() -> Path:
    if chosen := os.environ.get("DANI_HOME"):
        return full_path(chosen)
    from platformdirs import user_data_path

    return user_data_path("dani", appauthor=False)


def typed_path(text: str) -> Path:
    """As a user types it, or drags it in with quotes around it."""
    return _expanded(text.strip().strip("\"'"))


def full_path(path: Path | str) -> Path:
    """The one name of a file, through any links. Path's own method raises for a loop of them."""
    return Path(os.path.realpath(_expanded(path)))


def _expanded(path: Path | str) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path's own raises for an unknown user


def shown(path: Path) -> str:
    """A path that is safe to print."""
    return clean(str(path))


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns a full disk or a read-only folder into a plain message."""
    try:
        yield
    except OSError as error:
        raise DaniError("Cannot write {file}: {reason}.", file=shown(path), reason=reason(error)) from error


def reason(error: OSError) -> str:
    return clean(error.strerror or str(error))


def require_writable(path: Path, replace: bool, inputs: Iterable[Path | None] = ()) -> None:
    """Only an ordinary file is ever replaced, only when asked, and never one of the `inputs`."""
    with writing(path):
        if not path.exists():
            if not next(folder for folder in path.absolute().parents if folder.exists()).is_dir():
                raise DaniError("{file} cannot be made: a part of that path is not a folder.", file=shown(path))
        elif not path.is_file():
            raise DaniError("{file} is a folder or a device. Name a file.", file=shown(path))
        elif any(file and file.exists() and file.samefile(path) for file in inputs):
            raise DaniError("{file} is one of this model's own inputs. Choose another name.", file=shown(path))
        elif not replace:
            raise DaniError("{file} already exists. Choose another name, or ask to replace it.", file=shown(path))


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
            partial.replace(target)
    finally:
        with suppress(OSError):
            partial.unlink()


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
