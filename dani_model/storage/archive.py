"""The container of a model file: an uncompressed .npz of float32 arrays and JSON, with no pickle."""

import json
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import IO

import msgspec
import numpy as np

from dani_model.arrays import Floats
from dani_model.messages import DaniError
from dani_model.storage.files import reason, shown

MOST_BYTES = 1_000_000_000
_DAMAGE = (
    msgspec.MsgspecError,
    zipfile.BadZipFile,
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    RuntimeError,
    TypeError,
    ValueError,
)


def write_archive(file: IO[bytes], documents: Mapping[str, object], arrays: Mapping[str, Floats]) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        for name, document in documents.items():
            archive.writestr(
                f"{name}.json", json.dumps(msgspec.to_builtins(document), allow_nan=False, separators=(",", ":"))
            )
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, np.ascontiguousarray(array, "<f4"), allow_pickle=False)


class Archive:
    """Allocates only for bytes that the file really has, whatever sizes it claims."""

    def __init__(self, archive: zipfile.ZipFile, size: int) -> None:
        members = archive.infolist()
        if any(member.compress_type for member in members) or sum(member.compress_size for member in members) > size:
            raise ValueError("members larger than the file")
        self._archive = archive

    def document[T](self, name: str, schema: type[T]) -> T:
        return _parsed(self._archive.read(f"{name}.json"), schema)

    def later[T, U](self, name: str, schema: type[T], then: Callable[[T], U]) -> Callable[[], U]:
        """Takes a document's bytes now, and leaves parsing them until the function returned is called."""
        raw, file = self._archive.read(f"{name}.json"), shown(Path(self._archive.filename or ""))

        def parse() -> U:
            try:
                return then(_parsed(raw, schema))
            except _DAMAGE as error:
                raise _damaged(file) from error

        return parse

    def checksum(self) -> str:
        """Of the arrays, from the archive's own table, so that none is read."""
        arrays = (member.CRC for member in self._archive.infolist() if member.filename.endswith(".npy"))
        return f"{zlib.crc32(repr(list(arrays)).encode()):08x}"

    def names(self, folder: str) -> list[str]:
        return [name[len(folder) + 1 : -4] for name in self._archive.namelist() if name.startswith(f"{folder}/")]

    def array(self, name: str, shape: tuple[int, ...]) -> Floats:
        """Read-only, finite, and of the shape expected."""
        raw = self._archive.read(f"{name}.npy")
        header_size = 10 + int.from_bytes(raw[8:10], "little")
        array = np.frombuffer(raw, "<f4", offset=header_size).reshape(shape)
        if np.lib.format.read_magic(BytesIO(raw)) != (1, 0) or repr(array.shape).encode() not in raw[:header_size]:
            raise ValueError("not the array expected")
        if not np.isfinite(array).all():
            raise ValueError("not finite")
        return array


def _parsed[T](raw: bytes, schema: type[T]) -> T:
    """json, unlike msgspec's own parser, takes the lone surrogates of a file name that is not Unicode."""
    return msgspec.convert(json.loads(raw, parse_constant=int), schema)


def _damaged(file: str) -> DaniError:
    return DaniError("{file} is damaged, or is not a Dani model.", file=file)


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    """Whatever goes wrong while the archive is open means that the file is not a sound model."""
    file = shown(path)
    try:
        size = path.stat().st_size
        if not path.is_file():  # reading a pipe could wait for ever
            raise DaniError("{file} is a folder or a device. Name a file.", file=file)
        if size > MOST_BYTES:
            raise DaniError("{file} is too large to be a Dani model.", file=file)
        with zipfile.ZipFile(path) as archive:
            yield Archive(archive, size)
    except (FileNotFoundError, NotADirectoryError, PermissionError) as error:
        raise DaniError("Cannot open {file}: {reason}.", file=file, reason=reason(error)) from error
    except MemoryError as error:
        raise DaniError("{file} is too large to be a Dani model.", file=file) from error
    except (OSError, *_DAMAGE) as error:
        raise _damaged(file) from error
