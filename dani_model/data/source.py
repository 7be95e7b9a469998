"""Where a corpus comes from: the bundled files, or a user's own."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from dani_model.data.corpus import Corpus
from dani_model.data.examples import exchanges_in
from dani_model.data.readers import ReadOptions, read
from dani_model.data.resources import DATA
from dani_model.data.splits import Examples, hold_out
from dani_model.messages import DaniError, Note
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
        return replace(self, fingerprint="-".join(fingerprint(path) if path else "" for path in self.files()))

    def completed(self, earlier: "Source") -> Self:
        """With the held-out files and reading options of an earlier run, where none are given."""
        validation, test = (path if path and path.exists() else None for path in (earlier.validation, earlier.test))
        options = earlier.options if self.options == ReadOptions() else self.options
        return replace(self, validation=self.validation or validation, test=self.test or test, options=options)

    def is_like(self, earlier: "Source") -> bool:
        """Whether a run on that source is still a run on this one. A held-out file that has gone changes nothing."""
        then = [*earlier.fingerprint.split("-"), "", ""]
        now = self.stamped().fingerprint.split("-")
        return self.options == earlier.options and all(digest in ("", then[i]) for i, digest in enumerate(now))

    def read(self, pairs: Examples | None = None) -> Corpus:
        """Any `pairs` stand in for the data file."""
        notes: list[Note] = []

        def exchanges(path: Path | None) -> Examples:
            if path is None:
                return ()
            if path == self.data and pairs is not None:
                return pairs
            reading = read(path, ReadOptions() if path.parent == BUNDLED else self.options)
            named = (Note("{file}: {note}", file=clean(path.name), note=note) for note in reading.notes)
            notes.extend(reading.notes if path == self.data else named)
            return reading.examples

        train, validation, test = map(exchanges, self.files())
        corpus = corpus_of(clean(self.data.name) if self.data else "Dani", train, validation, test)
        return replace(corpus, notes=(*notes, *corpus.notes), bundled=self.data is None)


def corpus_of(name: str, train: Examples, validation: Examples = (), test: Examples = ()) -> Corpus:
    """With no validation split, holds one out where the data can spare it."""
    if not train:
        raise DaniError("There are no exchanges to train on.")
    require_one_kind(train, validation, test)
    if validation:
        return Corpus(name, train, validation, test)
    train, validation, note = hold_out(train)
    return Corpus(name, train, validation, test, notes=(note,))


def require_one_kind(*splits: Examples) -> None:
    if len({bool(exchanges_in(split)) for split in splits if split}) > 1:
        raise DaniError("One file is plain text and another has questions. Give held-out files of the data's own kind.")


def fingerprint(path: Path) -> str:
    """Changes when the file does. A file that cannot be read is left for its reader to report."""
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= 2**30:
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    return "unreadable"
