"""A user's file becomes examples. docs/data-formats.md lists the formats and the limits.

`formats` picks a parser, every parser yields records, and `gathering` turns records into exchanges.
"""

from pathlib import Path

from dani_model.data.readers.options import FORMATS, SUFFIXES, Preference, Preferences, Reading, ReadOptions

__all__ = ["FORMATS", "SUFFIXES", "Preference", "Preferences", "ReadOptions", "Reading", "read", "read_preferences"]

_DEFAULTS = ReadOptions()


def read(path: Path, options: ReadOptions = _DEFAULTS, keep_rejected: bool = False) -> Reading:
    """The examples in a file, at least one, in order. Raises only DaniError, which names the file."""
    from dani_model.data.readers.formats import collect  # Spares the start-up of commands that read no file.

    with collect(path, options, "kept" if keep_rejected else "skipped") as out:
        return out.reading()


def read_preferences(path: Path, options: ReadOptions = _DEFAULTS) -> Preferences:
    """The prompts in a file, at least one, each with a chosen and a rejected reply."""
    from dani_model.data.readers.formats import collect

    with collect(path, options, "required") as out:
        return out.preferences()
