"""Where a corpus comes from: the bundled files, a user's own, or several of those as one."""

__lazy_modules__ = ["dani_model.data.assistant_data"]

import hashlib
import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from dani_model.data.assistant_data import assistant_data
from dani_model.data.corpus import Corpus
from dani_model.data.examples import Document, Example, Exchange, as_written, exchanges_in, is_preference
from dani_model.data.folders import files_in
from dani_model.data.readers import SUFFIXES, ReadOptions, read, read_preferences
from dani_model.data.remarks import Remark
from dani_model.data.resources import BUNDLED_NAME, DATA, STAGES_NAME
from dani_model.data.splits import Examples, hold_out
from dani_model.messages import DaniError, Note
from dani_model.text import clean, spaced

BUNDLED = DATA / "corpus"
MOST_NOTES = 200


@dataclass(frozen=True)
class Source:
    data: tuple[Path, ...] = ()  # files, folders and BUNDLED_NAME. With none, it is the bundled corpus.
    validation: Path | None = None
    test: Path | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    fingerprint: str = ""  # of the files' bytes, when they were read
    parent: Path | None = None  # the saved model that this data was a new stage for
    prefers: bool = False  # the data is preferences

    @property
    def name(self) -> str:
        return " + ".join(clean(path.name) for path in self.data) or "Dani"

    @property
    def is_stages(self) -> bool:
        return self.data == (STAGES_NAME,)

    @property
    def is_staged(self) -> bool:
        return self.is_stages or self.parent is not None

    @property
    def origin(self) -> tuple[Path | None, bool]:
        """Two runs on the same data are the same model only if they began from the same one, with one objective."""
        return self.parent, self.prefers

    @property
    def is_one_file(self) -> bool:
        return len(self.data) == 1 and self.data_files() == [*self.data]

    def data_files(self) -> list[Path]:
        """Each once. A held-out file is no data for lying in a folder of it."""
        files: list[Path] = []
        for path in self.data or (BUNDLED_NAME,):
            if path == BUNDLED_NAME:
                files.append(BUNDLED / "train.jsonl")
            elif path == STAGES_NAME:
                continue  # it is generated
            elif os.path.isdir(path):  # noqa: PTH112 - Path's own raises for a name that is too long
                files += [file for file in files_in(path) if file not in (self.validation, self.test)]
            else:
                files.append(path)
        return list(dict.fromkeys(files))

    def held_out_files(self) -> tuple[Path | None, Path | None]:
        if self.data:
            return self.validation, self.test
        return self.validation or BUNDLED / "validation.jsonl", self.test or BUNDLED / "test.jsonl"

    def files(self) -> list[Path]:
        return [*self.data_files(), *filter(None, self.held_out_files())]

    def stamped(self) -> Self:
        """With the fingerprint of its files as they are now."""
        prints = [fingerprint(file) if self._is_read(file) else "" for file in self.data_files()]
        data = prints[0] if len(prints) == 1 else _digest(" ".join(prints).encode())
        held_out = (fingerprint(file) if file else "" for file in self.held_out_files())
        return replace(self, fingerprint="-".join([data, *held_out]))

    def completed(self, earlier: "Source") -> Self:
        """With an earlier run's held-out files and reading options where none are given, but not its word limit."""
        validation, test = (path if path and path.exists() else None for path in (earlier.validation, earlier.test))
        given = replace(self.options, max_words=None) != ReadOptions()
        options = self.options if given else replace(earlier.options, max_words=self.options.max_words)
        return replace(
            self,
            validation=self.validation or validation,
            test=self.test or test,
            options=options,
            prefers=self.prefers or earlier.prefers,
        )

    def with_word_limit(self, words: int | None) -> Self:
        return replace(self, options=replace(self.options, max_words=words))

    def has_bytes_of(self, earlier: "Source") -> bool:
        """Of two stamped sources: whether the user's files have the same bytes, read the same way.

        Neither a held-out file that has gone nor a new edition of the bundled corpus costs the user a run.
        """
        prints = zip(self.fingerprint.split("-"), [*earlier.fingerprint.split("-"), "", ""], strict=False)
        compared = zip((self.data, self.validation, self.test), prints, strict=False)
        return self.options == earlier.options and all(now == then for given, (now, then) in compared if given)

    def read(self, pairs: Examples | None = None) -> Corpus:
        """Any `pairs` stand in for the data."""
        if self.is_stages:
            return assistant_data()[1]
        notes: list[Note] = []
        train = self.examples(notes) if pairs is None else pairs
        validation, test = (self._read_file(file, notes, file.name) if file else () for file in self.held_out_files())
        corpus = corpus_of(self.name, train, validation, test)
        return replace(corpus, notes=(*notes[:MOST_NOTES], *corpus.notes), bundled=not self.data)

    def examples(self, notes: list[Note]) -> Examples:
        """All of the data, in order. Those of several files carry their file's name."""
        if self.is_stages:
            return tuple(self.read().train)
        if not self.data or self.is_one_file:
            return self._read_file(self.data_files()[0], notes, None)
        return self._read_several(self.data_files(), notes)

    def _is_read(self, file: Path) -> bool:
        """A file that the user names is read whatever its ending. One in a folder may be anything."""
        return file in self.data or file.name.lower().endswith(SUFFIXES)

    def _read_file(self, file: Path, notes: list[Note], name: str | None) -> Examples:
        if self.prefers:
            rows, said = read_preferences(file, self.options)
            notes += said
            return tuple(Exchange(each.prompt, each.chosen, each.history, rejected=each.rejected) for each in rows)
        reading = read(file, ReadOptions() if file.parent == BUNDLED else self.options)
        notes += [Remark.IN_FILE(file=clean(name), note=note) if name else note for note in reading.notes]
        return reading.examples

    def _read_several(self, files: list[Path], notes: list[Note]) -> Examples:
        """A file in a folder is passed over if it cannot be used. One that the user names must be."""
        found: dict[Path, Examples] = {}
        passed: list[Note] = []
        origins = _origins(files)
        for file, origin in origins.items():
            try:
                if not (self._is_read(file) and (file in self.data or file.is_file())):
                    raise DaniError("Dani does not read that kind of file.")
                found[file] = tuple(replace(each, origin=origin) for each in self._read_file(file, notes, origin))
            except DaniError as error:
                if file in self.data:
                    raise
                problem = error.note.details.get("problem", error.note)  # without the file's whole path
                passed.append(Remark.PASSED_OVER(file=origin, problem=problem))
        texts = [file for file, examples in found.items() if not exchanges_in(examples)]
        for file in texts if len(texts) < len(found) else ():
            problem = Remark.NOT_PAIRS()
            if file in self.data:
                raise DaniError("Cannot read {file}. {problem}", file=spaced(str(file)), problem=problem)
            passed.append(Remark.PASSED_OVER(file=origins[file], problem=problem))
            del found[file]
        bundled = found.pop(BUNDLED / "train.jsonl", ())
        if not found:
            reason = passed[0] if passed else Note("It has no files.")
            raise DaniError("Nothing in {name} can be learnt from. {problem}", name=self.name, problem=reason)
        notes[:0] = passed
        own = tuple(example for examples in found.values() for example in examples)
        return own + _beside(own, bundled)


def _origins(files: list[Path]) -> dict[Path, str]:
    """Each file's name, with as many of its folders as tell it from another of that name."""
    origins = {file: BUNDLED_NAME.name for file in files if file.parent == BUNDLED}
    for depth in range(1, max((len(file.parts) for file in files), default=0) + 1):
        names = {file: clean("/".join(file.parts[-depth:])) for file in files if file not in origins}
        counts = Counter(names.values())
        origins |= {file: name for file, name in names.items() if counts[name] == 1 or depth >= len(file.parts)}
    return {file: origins[file] for file in files}


def _beside(own: Examples, bundled: Examples) -> Examples:
    """The bundled exchanges, but for those whose question the user's files answer."""
    answered = {example.key for example in own}
    return tuple(example for example in bundled if example.key not in answered)


def corpus_of(name: str, train: Examples, validation: Examples = (), test: Examples = ()) -> Corpus:
    """With no validation split, holds one out where the data can spare it."""
    if not train:
        raise DaniError("There are no exchanges to train on.")
    require_one_kind(train, validation, test)
    running = any(map(as_written, train))
    train, validation, test = (_running_or_not(split, running) for split in (train, validation, test))
    if validation or is_preference(train[0]):
        return Corpus(name, train, validation, test)
    train, validation, note = hold_out(train)
    return Corpus(name, train, validation, test, notes=(note,))


def _running_or_not(examples: Examples, running: bool) -> Examples:
    """Beside a running text, a list is read as its lines. Beside a list, a text is read as its sentences."""
    return tuple(
        replace(each, written=f"\n{each.text}" * running)
        if isinstance(each, Document) and bool(each.written) != running
        else each
        for each in examples
    )


def require_one_kind(*splits: Sequence[Example]) -> None:
    if len({bool(exchanges_in(split)) for split in splits if split}) > 1:
        raise DaniError("One file is plain text and another has questions. Give held-out files of the data's own kind.")


def fingerprint(path: Path) -> str:
    """Changes when the file does. A file that cannot be read is left for its reader to report."""
    with suppress(OSError, DaniError):
        if path.is_fifo():
            from dani_model.data.readers.loading import piped

            return _digest(piped(path) or b"")
        if path.is_file() and path.stat().st_size <= 2**30:
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    return "unreadable"


def _digest(raw: bytes) -> str:
    return hashlib.sha256(raw).hexdigest()[:16]
