"""From the name of a model to a run: kept if there is one, trained or taught if not."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from pathlib import Path

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Exchange
from dani_model.data.readers import Reading, ReadOptions, read
from dani_model.data.source import Source, fingerprint
from dani_model.messages import DaniError, Note
from dani_model.settings import Choices, check_choices
from dani_model.storage.files import full_path, require_writable, shown
from dani_model.storage.job import SAVE_EVERY, Job
from dani_model.storage.model_file import is_model, load_run, read_about
from dani_model.storage.shelf import KeptRun, Shelf
from dani_model.storage.taught import Taught, teachable
from dani_model.training.run import new_run

__all__ = ["SAVE_EVERY", "Job", "Library", "library_for"]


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

    def fresh(self, choices: Choices, *, as_given: bool = False) -> Job:
        """A new run. The settings not chosen take their defaults. `as_given` leaves out earlier held-out files."""
        if self.load and "model" not in choices:
            choices = {**read_about(self.load).choices, **choices}
        choices = {"model": self.model, **choices}
        check_choices(choices)
        corpus, source = self.corpus(as_given)
        return Job(new_run(corpus, choices, source), self.shelf)

    def resumed(self, choices: Choices) -> Job:
        """The latest run, finished or not, with any `epochs` chosen added to its plan."""
        if choices.keys() - {"epochs"}:
            raise DaniError("A resumed run keeps its settings. Only --epochs goes with --resume.")
        job = self.current(unfinished=True)
        if job.path is None:
            raise DaniError("There is no run to resume on this data as it is now. Leave out --resume.")
        if choices:
            trainer = job.trainer()
            job.extend(trainer, check_choices(choices).epochs)
            job.run = trainer.run()
        return job

    def _source(self) -> Source:
        latest = next(self.shelf.runs(), None)
        return self.source.completed(latest.about.source) if latest else self.source

    def read_held_out(self, path: Path, options: ReadOptions) -> Reading:
        """With no options of its own, a file is read as the data was."""
        if options == ReadOptions():
            options = (read_about(self.load).source if self.load else self._source()).options
        return read(path, options)

    def corpus(self, as_given: bool = False) -> tuple[Corpus, Source]:
        """As it is now, with everything that has been taught on it."""
        if self.load:
            saved = load_run(self.load, whole=False)
            corpus, source = saved.snapshot.corpus, replace(saved.source, fingerprint="")
        elif self.source.data and is_model(self.source.data):
            raise DaniError("{file} is a saved model, not data. Open it with --load.", file=shown(self.source.data))
        else:
            source = self._source()
            source = (replace(self.source, options=source.options) if as_given else source).stamped()
            corpus = source.read()
        return corpus.with_taught(self.taught()), source

    def current(self, *, unfinished: bool = False, whole: bool = True) -> Job:
        """The latest run that did not diverge, brought up to date with its data file and with what has been taught.

        With `whole` off, a run that needs no more training is loaded only as far as answering needs.
        """
        if self.load:
            return self._loaded(self.load, whole)
        problems: list[Note] = []
        runs = self._sound_runs(unfinished, problems)
        if (latest := next(runs, None)) is None:
            # What a token is belongs to the data more than to the network, so it carries over from the other one.
            other = next((kept.about.choices for kept in self.shelf.runs() if kept.about.finished), {})
            choices, job = {name: other[name] for name in ("tokens",) if name in other}, None
        else:
            choices, source = dict(latest.about.choices), latest.about.source
            alike = (kept for kept in runs if kept.about.choices == choices and kept.about.source == source)
            lineage = chain([latest], alike) if self.source.completed(source).is_like(source) else ()
            job = self._first_usable(lineage, self.shelf.taught.read(), whole, problems)
        return replace(job or self.fresh(choices), passed_over=tuple(problems))

    def _sound_runs(self, unfinished: bool, problems: list[Note]) -> Iterator[KeptRun]:
        for kept in self.shelf.runs(self.model, problems):
            if kept.about.finished or (unfinished and not kept.about.diverged):
                yield kept

    def _loaded(self, path: Path, whole: bool) -> Job:
        if taught := self.shelf.taught.read():
            # What is taught on top of a saved model is kept on its shelf, marked as deriving from these very bytes.
            about = read_about(path)
            source = replace(about.source, fingerprint=fingerprint(path))
            finished = (kept for kept in self.shelf.runs() if kept.about.finished and kept.kind == "taught")
            derived = (kept for kept in finished if kept.about.source == source and kept.about.taught != about.taught)
            if job := self._first_usable(derived, about.taught + taught, whole, []):
                return job
        run = load_run(path, whole=whole or bool(taught))
        if whole or taught:
            run = replace(run, source=replace(run.source, fingerprint=fingerprint(path)))
        return Job(run, self.shelf, path, taught)

    def _first_usable(self, runs: Iterable[KeptRun], taught: Taught, whole: bool, problems: list[Note]) -> Job | None:
        """A run cannot unlearn, so one that knows an exchange since removed is of no use."""
        for kept in runs:
            known = len(kept.about.taught)
            if kept.about.taught == taught[:known]:
                try:
                    run = load_run(kept.path, whole=whole or known < len(taught) or not kept.about.finished)
                    return Job(run, self.shelf, kept.path, taught[known:])
                except DaniError as error:  # a damaged run gives way to the one before it
                    problems.append(error.note)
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
        if kept.about.taught != self.taught()[: len(kept.about.taught)]:
            raise DaniError(
                "That run knows an exchange that has since been removed. To look at it, open its file: {file}",
                file=shown(kept.path),
            )
        self.shelf.restore(kept)

    def require_writable(self, path: Path, replace: bool) -> None:
        """No output ever takes the place of a file that the model came from, even when asked to replace it."""
        held_out = (file for kept in self.shelf.runs() for file in kept.about.source.files() if not self.load)
        require_writable(path, replace, (*self.source.files(), *held_out, self.load, self.shelf.taught.path))

    def attach(self, origin: Path | None = None, notes: list[Note] | None = None) -> int:
        """Adds what was taught on a file before it moved, or the exchanges in an exported file. Returns how many.

        `notes` is told of any rows that were skipped.
        """
        self.corpus()[0].require_questions()
        shelves = [Shelf.of(full_path(origin), root=self.root)] if origin else self.orphans()
        found = [exchange for shelf in shelves for exchange in shelf.taught.read()]
        if origin and not found:
            reading = read(origin)
            found = [teachable(*exchange) for exchange in reading.exchanges]
            if notes is not None:
                notes += reading.notes
        if not found:
            raise DaniError("No taught exchanges were found for this file. Name the path that it had before it moved.")
        known = set(before := self.shelf.taught.read())
        self.teach(*(exchange for exchange in found if exchange not in known))
        return len(self.shelf.taught.read()) - len(before)

    def orphans(self) -> list[Shelf]:
        """Shelves with taught exchanges whose file is gone, and which this file has the name or contents of."""
        file, found = self.shelf.file, []
        for shelf in Shelf.all(self.root):
            with suppress(DaniError, OSError):  # a fault on another shelf is no reason to stop work on this one
                if file and shelf.file and not shelf.file.exists() and (taught := shelf.taught.read()):
                    prints = tuple(kept.about.source.fingerprint.partition("-")[0] for kept in shelf.runs())
                    is_this_file = shelf.file.name == file.name or fingerprint(file) in prints
                    if is_this_file and not set(taught) <= set(self.shelf.taught.read()):
                        found.append(shelf)
        return found


def library_for(
    data: Path | str | None = None,
    model: str | None = None,
    load: Path | str | None = None,
    validation: Path | str | None = None,
    test: Path | str | None = None,
    options: ReadOptions | None = None,
) -> Library:
    data, load, validation, test = (full_path(path) if path else None for path in (data, load, validation, test))
    options = options or ReadOptions()
    if load and (data or model or validation or test):
        raise DaniError("--load names a whole model, so it does not go with --data, --model, --validation or --test.")
    if options != ReadOptions() and not (data or validation or test):
        raise DaniError("There is no file for the reading options to apply to. Name one with --data.")
    return Library(Source(data, validation, test, options), model or "classic", load)
