"""A user's file becomes exchanges. docs/data-formats.md lists the formats and the limits."""

from pathlib import Path

from dani_model.data.readers.options import FORMATS, SUFFIXES, Reading, ReadOptions
from dani_model.messages import DaniError
from dani_model.text import clean

__all__ = ["FORMATS", "SUFFIXES", "ReadOptions", "Reading", "read"]

_DEFAULTS = ReadOptions()


def read(path: Path, options: ReadOptions = _DEFAULTS) -> Reading:
    """The exchanges in a file, at least one, in order. Raises only DaniError, which names the file."""
    from dani_model.data.readers.formats import read_file  # Spares the start-up of commands that read no file.

    try:
        return read_file(path, options)
    except DaniError as error:
        raise DaniError("Cannot read {file}. {problem}", file=clean(str(path)), problem=error.note) from error
