"""The folder that keeps one corpus's runs and taught exchanges."""

import hashlib
import json
import os
import re
import time
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple, Self, cast

import msgspec

from dani_model.data.resources import NAMES, home
from dani_model.messages import DaniError, Note
from dani_model.storage.files import rename, same_file, write_text, writing
from dani_model.storage.model_file import About, load_run, read_about
from dani_model.storage.taught import TaughtFile

# A taught run is an earlier one with teaching on top. An interim one serves one command, and displaces no other.
type Kind = Literal["trained", "taught", "interim"]
_RUN_NAME = re.compile(r"(\d{20})-(.+)-(trained|taught|interim)\.npz")
_LABEL = "shelf.json"


class _Label(msgspec.Struct, kw_only=True):
    format: str = "dani-shelf"
    version: int = 1
    file: str
    is_model: bool
    more_files: list[str] = []


class Effort(NamedTuple):
    seconds: float
    epochs_added: float  # to those first planned
    epochs_left: float


@dataclass(frozen=True)
class KeptRun:
    path: Path
    model: str
    kind: Kind
    made: datetime
    about: About

    @cached_property
    def effort(self) -> Effort:
        """Unlike `about`, this takes a load of the run. A damaged one has nothing to show for its training."""
        try:
            run = load_run(self.path, whole=False)
        except DaniError:
            return Effort(0, 0, 0)
        plan = run.snapshot.plan
        return Effort(run.seconds, plan.epochs_added, plan.epochs - run.snapshot.epoch)


@dataclass(frozen=True)
class Store:
    folder: Path
    files: tuple[Path, ...] = ()  # the user's, which it belongs to; none for the bundled corpus
    is_model: bool = False  # the one file is a saved model, not data

    @classmethod
    def of(cls, files: tuple[Path, ...], root: Path | None = None, model: str | None = None) -> Self:
        """For a saved model, `model` tells it from others that were saved at the same path."""
        corpora = (root or home()) / "corpora"
        if not files:
            return cls(corpora / "bundled")
        digest = hashlib.sha256(b"\0".join(os.fsencode(os.path.normcase(file)) for file in files)).hexdigest()[:12]
        name = re.sub(r"[^A-Za-z0-9]+", "-", files[0].stem)[:32].strip("-")
        store = cls(corpora / "-".join([name, digest, *([model] if model else [])]), files, model is not None)
        if os.path.lexists(store.folder):
            return store
        known = (each for each in cls.all(root) if each.is_spelling_of(files) and each.model == (model or ""))
        return cls(next(known, store).folder, files, store.is_model)

    @classmethod
    def all(cls, root: Path | None = None) -> list[Self]:
        """The bundled corpus, then all data and every saved model that has been used."""
        stores = [cls.of((), root)]
        for path in sorted(stores[0].folder.parent.glob(f"*/{_LABEL}")):
            with suppress(OSError, RecursionError, ValueError, msgspec.ValidationError):
                label = msgspec.convert(json.loads(path.read_bytes()), _Label)  # json can spell any file's name
                stores.append(cls(path.parent, tuple(map(Path, [label.file, *label.more_files])), label.is_model))
        return stores

    @property
    def model(self) -> str:
        """What `of` was given to tell a saved model by, if anything."""
        marked = re.search(r"-[0-9a-f]{12}-([0-9a-f]{8})$", self.folder.name)
        return marked[1] if marked else ""

    def is_spelling_of(self, files: tuple[Path, ...]) -> bool:
        """macOS has one file for names that differ in case, or in how an accent is encoded."""

        def folded(path: Path) -> str:
            return unicodedata.normalize("NFC", str(path)).casefold()

        mine, theirs = (sorted(each, key=folded) for each in (self.files, files))
        return list(map(folded, mine)) == list(map(folded, theirs)) and all(
            one == other or same_file(one, other) for one, other in zip(mine, theirs, strict=True)
        )

    @property
    def has_its_files(self) -> bool:
        return all(file in NAMES or os.path.lexists(file) for file in self.files)

    @property
    def taught(self) -> TaughtFile:
        return TaughtFile(self.folder / "taught.jsonl")

    def label(self) -> None:
        """Records whose folder this is, so that it can be found again after the file has moved."""
        if self.files and not os.path.lexists(self.folder / _LABEL):
            first, *more = map(str, self.files)
            label = _Label(file=first, is_model=self.is_model, more_files=more)
            write_text(self.folder / _LABEL, json.dumps(msgspec.to_builtins(label)))

    def runs(self, model: str | None = None, problems: list[Note] | None = None) -> Iterator[KeptRun]:
        """Newest first. A file that does not open is passed over, left alone, and noted in `problems`."""
        for path in sorted(self.folder.glob("runs/*.npz"), reverse=True):
            name = _RUN_NAME.fullmatch(path.name)
            if name and model in (None, name[2]):
                try:
                    about, made = read_about(path), datetime.fromtimestamp(int(name[1]) / 1e9, UTC).astimezone()
                except DaniError as error:
                    if problems is not None and os.path.lexists(path):  # else another copy of Dani has just removed it
                        problems.append(passed_over(error))
                    continue
                yield KeptRun(path, name[2], cast(Kind, name[3]), made, about)

    def new_path(self, model: str, kind: Kind) -> Path:
        """A name that sorts after every other run's, even if the clock has gone back."""
        stamps = [int(name[1]) for path in self.folder.glob("runs/*.npz") if (name := _RUN_NAME.fullmatch(path.name))]
        stamp = max([time.time_ns(), *stamps]) + 1 + int.from_bytes(os.urandom(2))  # two copies of Dani never share one
        return self.folder / "runs" / f"{stamp:020}-{model}-{kind}.npz"

    def restore(self, kept: KeptRun) -> None:
        """Makes it the newest run."""
        with writing(kept.path):
            rename(kept.path, self.new_path(kept.model, "trained" if kept.kind == "interim" else kept.kind))


def passed_over(error: DaniError) -> Note:
    return Note("A kept run was passed over. {problem}", problem=error.note)
