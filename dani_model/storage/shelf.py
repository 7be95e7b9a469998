"""The folder that keeps one corpus's runs and taught exchanges."""

import hashlib
import json
import os
import re
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from dani_model.messages import DaniError, Note
from dani_model.storage.files import PARTIAL, home, write_text, writing
from dani_model.storage.model_file import About, read_about, save_run
from dani_model.storage.taught import TaughtFile
from dani_model.training.run import Run

KEPT = {"trained": 8, "taught": 4}  # recent runs of each kind, for each network
_RUN_NAME = re.compile(r"(\d{20})-(classic|transformer)-(trained|taught)\.npz")


@dataclass(frozen=True)
class KeptRun:
    path: Path
    model: str
    kind: str  # "trained", or "taught" when it is an earlier run with something taught on top
    made: datetime
    about: About


@dataclass(frozen=True)
class Shelf:
    folder: Path
    file: Path | None  # the user's file that it belongs to; None for the bundled corpus
    is_model: bool = False  # that file is a saved model, not data

    @classmethod
    def of(cls, file: Path | None, is_model: bool = False, root: Path | None = None) -> Self:
        corpora = (root or home()) / "corpora"
        if file is None:
            return cls(corpora / "bundled", None)
        digest = hashlib.sha256(os.fsencode(os.path.normcase(file))).hexdigest()[:12]
        label = re.sub(r"[^A-Za-z0-9]+", "-", file.stem)[:32].strip("-")
        return cls(corpora / f"{label}-{digest}", file, is_model)

    @classmethod
    def all(cls, root: Path | None = None) -> list[Self]:
        """The bundled corpus, then every file that has been used."""
        shelves = [cls.of(None, root=root)]
        for label in sorted(shelves[0].folder.parent.glob("*/shelf.json")):
            with suppress(OSError, LookupError, RecursionError, TypeError, ValueError):
                document = json.loads(label.read_bytes())
                shelves.append(cls(label.parent, Path(document["file"]), bool(document["is_model"])))
        return shelves

    @property
    def taught(self) -> TaughtFile:
        return TaughtFile(self.folder / "taught.jsonl")

    def label(self) -> None:
        """Records whose folder this is, so that it can be found again after the file has moved."""
        with writing(self.folder):
            missing = not (self.folder / "shelf.json").exists()
        if self.file and missing:
            document = {"format": "dani-shelf", "version": 1, "file": str(self.file), "is_model": self.is_model}
            write_text(self.folder / "shelf.json", json.dumps(document))

    def runs(self, model: str | None = None, problems: list[Note] | None = None) -> Iterator[KeptRun]:
        """Newest first. A file that does not open is passed over, left alone, and noted in `problems`."""
        for path in sorted(self.folder.glob("runs/*.npz"), reverse=True):
            name = _RUN_NAME.fullmatch(path.name)
            if name and model in (None, name[2]):
                try:
                    about, made = read_about(path), datetime.fromtimestamp(int(name[1]) / 1e9, UTC).astimezone()
                except DaniError as error:
                    if problems is not None and os.path.lexists(path):  # else another copy of Dani has just removed it
                        problems.append(error.note)
                    continue
                yield KeptRun(path, name[2], name[3], made, about)

    def new_path(self, model: str, kind: str) -> Path:
        """A name that sorts after every other run's, even if the clock has gone back."""
        stamps = [int(name[1]) for path in self.folder.glob("runs/*.npz") if (name := _RUN_NAME.fullmatch(path.name))]
        stamp = max([time.time_ns(), *stamps]) + 1 + int.from_bytes(os.urandom(2))  # two copies of Dani never share one
        return self.folder / "runs" / f"{stamp:020}-{model}-{kind}.npz"

    def keep(self, run: Run, path: Path) -> None:
        self.label()
        save_run(run, path)
        self._prune(run.snapshot.settings.model, path)

    def restore(self, kept: KeptRun) -> None:
        """Makes it the newest run."""
        with writing(kept.path):
            kept.path.rename(self.new_path(kept.model, kept.kind))

    def _prune(self, model: str, saved: Path) -> None:
        """However old, the newest finished run of each kind stays: one is in use, and undoing may need the other."""
        seen: Counter[str] = Counter()
        finished: set[str] = set()
        for kept in list(self.runs(model)):
            seen[kept.kind] += 1
            if kept.about.finished and kept.kind not in finished:
                finished.add(kept.kind)
            elif seen[kept.kind] > KEPT[kept.kind] and kept.path != saved:
                with suppress(OSError):
                    kept.path.unlink()
        for partial in self.folder.rglob(f"*{PARTIAL}"):  # left by a killed process
            with suppress(OSError):
                if time.time() - partial.stat().st_mtime > 600:
                    partial.unlink()
