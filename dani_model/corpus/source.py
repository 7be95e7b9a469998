"""Where a corpus comes from: the bundled files, or a user's own."""

import hashlib
import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from dani_model.corpus.corpus import Corpus
from dani_model.corpus.exchange import Exchange
from dani_model.corpus.readers import ReadOptions, read
from dani_model.corpus.splits import hold_out
from dani_model.messages import Note
from dani_model.resources import DATA
from dani_model.text import clean

BUNDLED = DATA / "corpus"


@dataclass(frozen=True)
class Source:
    data: Path | None = None  # None is the bundled corpus
    validation: Path | None = None
    test: Path | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    fingerprint: str = ""  # of the files, when they were read

    def files(self) -> tuple[Path, Path | None, Path | None]:
        if self.data:
            return self.data, self.validation, self.test
        return (
            BUNDLED / "train.jsonl",
            self.validation or BUNDLED / "validation.jsonl",
            self.test or BUNDLED / "test.jsonl",
        )

    def stamped(self) -> Self:
        """With the fingerprint of its files as they are now."""
        return replace(self, fingerprint=fingerprint(*filter(None, self.files())))

    def read(self) -> Corpus:
        notes: list[Note] = []

        def exchanges(path: Path | None) -> tuple[Exchange, ...]:
            if path is None:
                return ()
            reading = read(path, ReadOptions() if path.parent == BUNDLED else self.options)
            notes.extend(reading.notes)
            return reading.exchanges

        train, validation, test = map(exchanges, self.files())
        if not validation:
            train, validation, note = hold_out(train)
            notes.append(note)
        name = clean(self.data.name) if self.data else "Dani"
        return Corpus(name, train, validation, test, notes=tuple(notes), bundled=self.data is None)


def fingerprint(*paths: Path) -> str:
    """Changes when any of the files does. A file that cannot be read is left for its reader to report."""
    digests = []
    for path in paths:
        readable = path.is_file() and path.stat().st_size <= 2**30 and os.access(path, os.R_OK)
        digests.append(hashlib.sha256(path.read_bytes()).hexdigest()[:16] if readable else "unreadable")
    return "-".join(digests)
