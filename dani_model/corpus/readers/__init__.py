"""A file becomes exchanges."""

import json
from pathlib import Path

from dani_model.corpus.exchange import Exchange
from dani_model.corpus.readers.options import FORMATS, SUFFIXES, Reading, ReadOptions
from dani_model.messages import DaniError
from dani_model.text import clean

__all__ = ["FORMATS", "SUFFIXES", "ReadOptions", "Reading", "read"]


def read(path: Path, options: ReadOptions = ReadOptions()) -> Reading:  # noqa: B008
    """The exchanges in a file. Raises only DaniError."""
    try:
        rows = [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
        return Reading(tuple(Exchange(clean(row["question"]), clean(row["answer"])) for row in rows), "json", ())
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise DaniError("Cannot read {file}: {reason}.", file=path.name, reason=str(error)) from error
