"""Where Dani keeps things, and writing a file so that no crash can leave half of it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from dani_model.messages import DaniError
from dani_model.text import clean

PARTIAL = ".partial"


def home() -> Path:
    if chosen := os.environ.get("DANI_HOME"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("dani", appauthor=False)


def typed_path(text: str) -> Path:
    """As a user types it, or drags it in with quotes around it."""
    return Path(os.path.expanduser(text.strip().strip("\"'")))  # noqa: PTH111 - Path's own raises for an unknown user


def shown(path: Path) -> str:
    """A path that is safe to print."""
    return clean(str(path))


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns a full disk or a read-only folder into a plain message."""
    try:
        yield
    except OSError as error:
        raise DaniError("Cannot write {file}: {reason}.", file=shown(path), reason=error.strerror or "?") from error


def require_free(path: Path) -> None:
    if path.exists():
        raise DaniError("{file} already exists. Choose another name, or ask to replace it.", file=shown(path))


@contextmanager
def atomically(path: Path, *, replace: bool = True) -> Iterator[IO[bytes]]:
    """The old file stays whole until the new one is safely on the disk."""
    partial = path.parent / f".{os.urandom(8).hex()}{PARTIAL}"
    try:
        with writing(path):
            if not replace:
                require_free(path)
            path.parent.mkdir(parents=True, exist_ok=True)
            with partial.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
    finally:
        with suppress(OSError):
            partial.unlink()


def write_text(path: Path, text: str, *, replace: bool = True, encoding: str = "utf-8") -> None:
    with atomically(path, replace=replace) as file:
        file.write(text.encode(encoding))


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps other copies of Dani from changing the file meanwhile. The system frees the lock if this one dies."""
    from filelock import FileLock

    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock"), timeout=10):
            yield
