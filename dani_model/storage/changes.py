"""Whether data has changed since a run. It has only when its examples have: not for a blank line, or a new order."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache

import msgspec

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Example, Exchange
from dani_model.data.source import Source
from dani_model.messages import DaniError, Note
from dani_model.storage.files import write_text
from dani_model.storage.model_file import load_run
from dani_model.storage.store import KeptRun, Store
from dani_model.training.run import Run

MOST_DIGESTS = 500

read_once = lru_cache(maxsize=1)(Source.read)  # of a stamped source, so that an edit is read anew


class CurrentData:
    """A source's files as they are now. They are read only if their bytes leave a doubt."""

    def __init__(self, source: Source, store: Store) -> None:
        self.source = source.stamped()
        self._path = store.folder / "digests.json"
        self._was_read = False

    def read(self) -> Corpus:
        self._was_read = True
        return read_once(self.source)

    def is_data_of(self, run: KeptRun | Run) -> bool:
        then = run.about.source if isinstance(run, KeptRun) else run.source
        if self.source.has_bytes_of(then):
            return True
        now = self._digest(self.source, self.read)
        with suppress(DaniError):  # a damaged run is of no data
            return now == self._digest(then, lambda: _own_data(_loaded(run)))
        return False

    def news_for(self, run: Run) -> list[Note]:
        """What reading the files had to say that is new since the run, such as a row or a file that it left out."""
        told = set(map(str, run.snapshot.corpus.notes)) if self._was_read else None
        return [] if told is None else [note for note in self.read().notes if str(note) not in told]

    @cached_property
    def _digests(self) -> dict[str, str]:
        """Of the examples, for each state of the files that has been read. It spares the next command that reading."""
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(self._path.read_bytes(), type=dict[str, str])
        return {}

    def _digest(self, source: Source, corpus: Callable[[], Corpus]) -> str:
        state = hashlib.sha256(ascii((source.fingerprint, source.options)).encode()).hexdigest()[:16]
        if state not in self._digests:
            self._digests[state] = _digest_of(corpus(), source)
            with suppress(DaniError):
                write_text(self._path, msgspec.json.encode(dict([*self._digests.items()][-MOST_DIGESTS:])).decode())
        return self._digests[state]


def _loaded(run: KeptRun | Run) -> Run:
    return load_run(run.path, whole=False) if isinstance(run, KeptRun) else run


def _own_data(run: Run) -> Corpus:
    """Without what it has from the model that it began from."""
    corpus = run.snapshot.corpus.alone
    return replace(corpus, validation=(), test=()) if corpus.is_preferences else corpus


def _digest_of(corpus: Corpus, source: Source) -> str:
    """Which examples Dani itself held out plays no part."""
    splits = (corpus.train, corpus.validation) if source.validation else ((*corpus.train, *corpus.validation),)
    digest = hashlib.sha256()
    for split in (*splits, corpus.test):
        rows = map(_content, split)
        digest.update(b"".join(sorted(map(msgspec.json.encode, rows))) + b"\n")
    return digest.hexdigest()[:16]


def _content(example: Example) -> object:
    if not isinstance(example, Exchange):
        return example.text
    return (example.conversation, example.rejected) if example.rejected else example.conversation
