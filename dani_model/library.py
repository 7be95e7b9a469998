"""From the name of a model to a run: kept if there is one, trained or taught if not."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from dani_model.corpus.corpus import Corpus
from dani_model.corpus.exchange import Exchange
from dani_model.corpus.readers import ReadOptions, read
from dani_model.corpus.source import Source, fingerprint
from dani_model.messages import DaniError
from dani_model.settings import Choices, check_choices
from dani_model.storage.files import require_free, shown
from dani_model.storage.model_file import load_run, read_about
from dani_model.storage.shelf import KeptRun, Shelf
from dani_model.storage.taught import Taught, teachable
from dani_model.training.run import Run, new_run
from dani_model.training.trainer import Trainer

SAVE_EVERY = 15.0  # seconds of training that a crash can cost


@dataclass
class Job:
    """A run, what it has still to be taught, and the file that it is kept in. No two jobs write one file."""

    run: Run
    shelf: Shelf
    path: Path | None = None  # where the run is now, if it has been saved
    untaught: Taught = ()
    problem: DaniError | None = None  # why the last attempt to keep it failed
    _writes: Path | None = None

    @property
    def ready(self) -> bool:
        return self.run.finished and not self.untaught

    def trainer(self) -> Trainer:
        trainer = Trainer(self.run)
        if self.untaught:
            self.fork("taught")
            trainer.teach(self.untaught)
            self.untaught = ()
        return trainer

    def extend(self, trainer: Trainer, epochs: int) -> None:
        """More epochs on a finished run make a new run, so that the one before can be restored."""
        finished = trainer.done
        trainer.extend(epochs)
        if finished:
            self.fork("trained")

    def fork(self, kind: str) -> None:
        """What happens from here on is a new run. What was saved so far stays as it is."""
        self.path, self._writes = None, self.shelf.new_path(self.run.snapshot.settings.model, kind)

    def keep(self, run: Run) -> Path:
        """Saves the run as it now stands, in place of any unfinished state that it carried on from."""
        self._writes = self._writes or self.shelf.new_path(run.snapshot.settings.model, "trained")
        self.shelf.keep(run, self._writes)
        if self.path and self.path != self._writes and self.path.parent == self._writes.parent:
            with suppress(OSError):
                self.path.unlink()
        self.run, self.path, self.problem = run, self._writes, None
        return self.path


@dataclass(frozen=True)
class Library:
    """The runs of one network on one corpus, or those that derive from one saved model."""

    source: Source = field(default_factory=Source)  # as the user gave it; what they left out is as it was last time
    model: str = "classic"
    load: Path | None = None
    root: Path | None = None  # a folder to keep them in other than the user's own

    @cached_property
    def shelf(self) -> Shelf:
        return Shelf.of(self.load or self.source.data, self.load is not None, self.root)

    def fresh(self, choices: Choices) -> Job:
        """A new run. The settings not chosen take their defaults."""
        if self.load and "model" not in choices:
            choices = {**read_about(self.load).choices, **choices}
        choices = {"model": self.model, **choices}
        check_choices(choices)
        corpus, source = self.corpus()
        return Job(new_run(corpus, choices, source), self.shelf)

    def resumed(self, choices: Choices) -> Job:
        """The latest run, finished or not, with any `epochs` chosen added to its plan."""
        if choices.keys() - {"epochs"}:
            raise DaniError("A resumed run keeps its settings. Only --epochs goes with --resume.")
        job = self.current(unfinished=True)
        if choices:
            trainer = job.trainer()
            job.extend(trainer, check_choices(choices).epochs)
            job.run = trainer.run()
        return job

    def _source(self) -> Source:
        latest = next(self.shelf.runs(), None)
        return self.source.completed(latest.about.source) if latest else self.source

    def corpus(self) -> tuple[Corpus, Source]:
        """As it is now, with everything that has been taught on it."""
        if self.load:
            saved = load_run(self.load, whole=False)
            corpus, source = saved.snapshot.corpus, replace(saved.source, fingerprint="")
        else:
            source = self._source().stamped()
            corpus = source.read()
        return corpus.with_taught(self.taught()), source

    def current(self, *, unfinished: bool = False, whole: bool = True) -> Job:
        """The latest run that did not diverge, brought up to date with its data file and with what has been taught.

        With `whole` off, a run that needs no more training is loaded only as far as answering needs.
        """
        if self.load:
            return self._loaded(self.load, whole)
        runs = [
            kept
            for kept in self.shelf.runs(self.model)
            if kept.about.finished or (unfinished and not kept.about.diverged)
        ]
        if not runs:
            # What a token is belongs to the data more than to the network, so it carries over from the other one.
            other = next((kept.about.choices for kept in self.shelf.runs() if kept.about.finished), {})
            return self.fresh({name: other[name] for name in ("tokens",) if name in other})
        choices, source = runs[0].about.choices, self.source.completed(runs[0].about.source)
        if source.is_like(runs[0].about.source):
            lineage = [
                kept for kept in runs if kept.about.choices == choices and kept.about.source == runs[0].about.source
            ]
            if job := self._first_usable(lineage, self.shelf.taught.read(), whole):
                return job
        return self.fresh(choices)

    def _loaded(self, path: Path, whole: bool) -> Job:
        taught = self.shelf.taught.read()
        run = load_run(path, whole=whole or bool(taught))
        if not whole and not taught:
            return Job(run, self.shelf, path)
        # What is taught on top of a saved model is kept on its shelf, marked as deriving from these very bytes.
        run = replace(run, source=replace(run.source, fingerprint=fingerprint(path)))
        derived = [kept for kept in self.shelf.runs() if kept.about.finished and kept.about.source == run.source]
        job = self._first_usable(derived, run.snapshot.corpus.taught + taught, whole) if taught else None
        return job or Job(run, self.shelf, path, taught)

    def _first_usable(self, runs: list[KeptRun], taught: Taught, whole: bool) -> Job | None:
        """A run cannot unlearn, so one that knows an exchange since removed is of no use."""
        for kept in runs:
            known = len(kept.about.taught)
            if kept.about.taught == taught[:known]:
                with suppress(DaniError):  # a damaged run gives way to the one before it
                    run = load_run(kept.path, whole=whole or known < len(taught) or not kept.about.finished)
                    return Job(run, self.shelf, kept.path, taught[known:])
        return None

    def teach(self, *exchanges: Exchange) -> None:
        """Records the exchanges. Once this returns, they survive anything; the network learns them from `current`."""
        self.shelf.label()
        self.shelf.taught.add(*exchanges)

    def taught(self) -> Taught:
        """All that a run of this library should know, including what a saved model came with."""
        return (read_about(self.load).taught if self.load else ()) + self.shelf.taught.read()

    def restore(self, kept: KeptRun) -> None:
        """Makes an earlier run the one in use."""
        if self.load:
            raise DaniError(
                "--load names one model. To use this run instead, open its file: {file}", file=shown(kept.path)
            )
        if kept.about.diverged:
            raise DaniError("That run diverged, so it cannot be the one in use.")
        if not self.source.completed(kept.about.source).is_like(kept.about.source):
            raise DaniError(
                "The data has changed since that run. To look at it, open its file: {file}", file=shown(kept.path)
            )
        self.shelf.restore(kept)

    def require_writable(self, path: Path, replace: bool) -> None:
        """No output ever takes the place of a file that the model came from, even when asked to replace it."""
        inputs = (*self._source().files(), self.load)
        if path.exists() and any(file and file.exists() and file.samefile(path) for file in inputs):
            raise DaniError("{file} is one of this model's own inputs. Choose another name.", file=shown(path))
        if not replace:
            require_free(path)

    def attach(self, origin: Path | None = None) -> int:
        """Adds what was taught on a file before it moved, or the exchanges in an exported file. Returns how many."""
        if origin is None:
            found = [exchange for shelf in self.orphans() for exchange in shelf.taught.read()]
        else:
            moved = Shelf.of(origin.resolve(), root=self.root).taught.read()
            found = list(moved or (teachable(*exchange) for exchange in read(origin).exchanges))
        if not found:
            raise DaniError("No taught exchanges were found for this file. Name the path that it had before it moved.")
        known = self.shelf.taught.read()
        self.teach(*(exchange for exchange in found if exchange not in known))
        return len(self.shelf.taught.read()) - len(known)

    def orphans(self) -> list[Shelf]:
        """Shelves with taught exchanges whose file is gone, and which this file has the name or contents of."""
        file = self.shelf.file
        lost = [each for each in Shelf.all() if each.file and not each.file.exists() and each.taught.path.exists()]
        if file is None or not lost:
            return []
        contents, taught = fingerprint(file), set(self.shelf.taught.read())

        def is_this_file(shelf: Shelf) -> bool:
            same_name = shelf.file is not None and shelf.file.name == file.name
            return same_name or any(kept.about.source.fingerprint.startswith(contents) for kept in shelf.runs())

        return [shelf for shelf in lost if is_this_file(shelf) and not taught.issuperset(shelf.taught.read())]


def library_for(
    data: Path | str | None = None,
    model: str | None = None,
    load: Path | str | None = None,
    validation: Path | str | None = None,
    test: Path | str | None = None,
    options: ReadOptions | None = None,
) -> Library:
    data, load, validation, test = (
        Path(path).expanduser().resolve() if path else None for path in (data, load, validation, test)
    )
    if load and (data or model or validation):
        raise DaniError("--load names a whole model, so it does not go with --data, --model or --validation.")
    return Library(Source(data, validation, test, options or ReadOptions()), model or "classic", load)
