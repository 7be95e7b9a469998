"""From the name of a model to a run: kept if there is one, trained or taught if not."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Exchange
from dani_model.data.readers import Reading, ReadOptions, read
from dani_model.data.resources import STAGES_NAME
from dani_model.data.source import Source, fingerprint
from dani_model.messages import DaniError, Note
from dani_model.settings import Choices, Settings, check_choices
from dani_model.storage.active_run import ActiveRun
from dani_model.storage.archive import open_archive
from dani_model.storage.changes import CurrentData
from dani_model.storage.corrections import answers_in, yield_to_data
from dani_model.storage.files import File, data_paths, full_path, shown
from dani_model.storage.in_use import Candidates
from dani_model.storage.model_file import is_model, load_run, read_about
from dani_model.storage.parents import staged_run
from dani_model.storage.related import related_stores
from dani_model.storage.sharing import require_no_input
from dani_model.storage.store import KeptRun, Store
from dani_model.storage.taught import Taught, learnt_by, preferable, teachable
from dani_model.tokenizers.words import question_key
from dani_model.training.run import Run, new_run


@dataclass(frozen=True)
class Library:
    """The runs of one network on one corpus, or those that derive from one saved model."""

    source: Source = field(default_factory=Source)  # as the user gave it; what they left out is as it was last time
    model: str | None = None  # None leaves the choice of network to Dani
    load: Path | None = None
    root: Path | None = None  # a folder to keep them in other than the user's own

    @cached_property
    def store(self) -> Store:
        if not self.load:
            return Store.of(self.source.data, self.root)
        first = Store.of((self.load,), self.root, model="")  # version 1 knew a saved model by its path alone
        if first.taught.path.exists():
            taught = next((kept.about.source.fingerprint for kept in first.runs() if kept.kind == "taught"), "")
            if taught in ("", fingerprint(self.load)):
                return first
        with open_archive(self.load) as archive:
            weights = archive.checksum()
        return Store.of((self.load,), self.root, weights)

    # Runs.

    def fresh(self, choices: Choices, *, as_given: bool = False) -> ActiveRun:
        """A new run. The settings not chosen take their defaults. `as_given` leaves out earlier held-out files."""
        if self.load and read_about(self.load).source.is_staged:
            raise DaniError("That model was made in stages. To give it another, start from it.", remedy="from")
        if self.load and "model" not in choices:
            choices = {**read_about(self.load).choices, **choices}
        choices = {**self._named(), **choices}
        check_choices(choices)
        corpus, source = self._read(as_given)
        notes = [] if self.load else yield_to_data(self.store, corpus)
        model = choices.get("model")
        if not (self.load or as_given or source.parent or model not in (None, "gpt")):  # as the last one began
            source = replace(source, parent=next((kept.about.source.parent for kept in self._runs([])), None))
        if source.is_staged:
            return ActiveRun(
                staged_run(corpus, choices, source, self.store), self.store, None, self.taught(), notes=notes
            )
        taught = learnt_by(model or Settings.model, self.taught())
        return ActiveRun(new_run(corpus.with_taught(taught), choices, source), self.store, notes=notes)

    def resumed(self, choices: Choices) -> ActiveRun:
        """The latest run, finished or not, with any `epochs` chosen added to its plan."""
        if choices.keys() - {"epochs"}:
            raise DaniError("A resumed run keeps its settings. Only epochs can be added to it.", remedy="epochs")
        active = self.current(unfinished=True)
        if active.path is None or (self.source.parent and active.run.source.origin != self.source.origin):
            raise DaniError("There is no run to resume on this data as it is now. Train a new one.")
        if choices:
            trainer = active.trainer()
            active.extend(trainer, check_choices(choices).epochs)
            active.run = trainer.run()
        return active

    def current(self, *, unfinished: bool = False, whole: bool = True) -> ActiveRun:
        """The run in use, brought up to date with its data and with what has been taught.

        With `whole` off, a run that needs no more training is loaded only as far as answering needs.
        """
        if self.load:
            return self._loaded(self.load, whole)
        notes: list[Note] = []
        runs = Candidates(self.store, self._runs(notes), unfinished)
        if not (runs.last and (data := self._data_as_for(runs.last.about.source)).is_data_of(runs.last)):
            data = CurrentData(self._source(), self.store)
            if self.store.taught.read():
                notes += yield_to_data(self.store, self._read()[0])
        choices = dict(runs.last.about.choices) if runs.last else self._first_choices()
        if active := runs.best(choices, data, whole, notes):
            notes += data.news_for(active.run)
        else:
            active = self.fresh({**choices, **self._named()})
            active.more_epochs = runs.epochs_added()
        waiting = runs.waiting
        if waiting and waiting.path != active.path and self._data_as_for(waiting.about.source).is_data_of(waiting):
            active.interim = True
            notes.append(Note("A newer run was stopped before its end. You can carry it on.", remedy="resume"))
        limit = self.source.options.max_words
        if limit is not None and not (runs.last and runs.last.about.source.options.max_words == limit):
            active.interim = True
        active.notes[:0] = notes
        return active

    def restore(self, kept: KeptRun) -> None:
        """Makes an earlier run the one in use."""
        if self.load:
            problem = Note("A saved model has only the one run.")
        elif kept.about.diverged:
            raise DaniError("That run diverged, so it cannot be the one in use.")
        elif not self._data_as_for(kept.about.source).is_data_of(kept):
            problem = Note("The data has changed since that run.")
        elif kept.about.taught != learnt_by(kept.model, self.taught())[: len(kept.about.taught)]:
            problem = Note("That run knows an exchange that has since been removed.")
        else:
            return self.store.restore(kept)
        raise DaniError("{problem} To look at it, open its file: {file}", problem=problem, file=shown(kept.path))

    def is_outdated(self, run: Run) -> bool:
        """Whether the data has changed since the run."""
        return not self.load and not self._data_as_for(run.source).is_data_of(run)

    def _named(self) -> dict[str, str]:
        return {"model": self.model} if self.model else {}

    def _runs(self, problems: list[Note]) -> Iterator[KeptRun]:
        """With no network named: the runs of the default one, and those whose network Dani chose."""
        for kept in self.store.runs(self.model, problems):
            if self.model or kept.about.choices.get("model", Settings.model) == Settings.model:
                yield kept

    def _first_choices(self) -> Choices:
        """What a token is belongs to the data more than to the network, so it carries over from another one."""
        other = next((kept.about.choices for kept in self.store.runs() if kept.about.finished), {})
        return {**self._named(), **{name: other[name] for name in ("tokens",) if other.get(name) == "letters"}}

    def _loaded(self, path: Path, whole: bool) -> ActiveRun:
        """What is taught on top of a saved model is kept in its store, marked as deriving from these very bytes."""
        taught = self.store.taught.read()
        if not (whole or taught):
            return ActiveRun(load_run(path, whole=False), self.store, path)
        about = read_about(path)
        source, everything = replace(about.source, fingerprint=fingerprint(path)), about.taught + taught
        for kept in self.store.runs():
            known = len(kept.about.taught)
            derived = kept.kind == "taught" and kept.about.finished and kept.about.source == source
            if derived and known > len(about.taught) and kept.about.taught == everything[:known]:
                with suppress(DaniError):  # it can be taught again
                    run = load_run(kept.path, whole=whole or known < len(everything))
                    return ActiveRun(run, self.store, kept.path, everything[known:])
        return ActiveRun(replace(load_run(path), source=source), self.store, path, taught)

    # Data.

    def corpus(self) -> Corpus:
        """As it is now, with everything that has been taught on it."""
        return self._read()[0].with_taught(self.taught())

    def read_held_out(self, path: Path, options: ReadOptions) -> Reading:
        """With no options of its own, a file is read as the data was."""
        earlier = read_about(self.load).source if self.load else self._source()
        return read(path, Source(options=options).completed(earlier).options)

    def _source(self) -> Source:
        latest = next(self.store.runs(), None)
        return self.source.completed(latest.about.source) if latest else self.source

    def _data_as_for(self, earlier: Source) -> CurrentData:
        """Read as it was for a run, but for what the user now says."""
        limit = self.source.options.max_words or earlier.options.max_words
        return CurrentData(self.source.completed(earlier).with_word_limit(limit), self.store)

    def _read(self, as_given: bool = False) -> tuple[Corpus, Source]:
        if self.load:
            saved = load_run(self.load, whole=False)
            return saved.snapshot.corpus, replace(saved.source, fingerprint="")
        for file in filter(is_model, self.source.data):
            raise DaniError("{file} is a saved model, not data. Open it as one.", file=shown(file), remedy="load")
        source = self._source()
        data = CurrentData(replace(self.source, options=source.options) if as_given else source, self.store)
        return data.read(), data.source

    # Teaching.

    def taught(self) -> Taught:
        """All that a run of this library should know, including what a saved model came with."""
        return (read_about(self.load).taught if self.load else ()) + self.store.taught.read()

    def teach(self, *exchanges: Exchange) -> Taught:
        """Returns those that were new. By then they survive anything; the network learns them from `current`."""
        in_data: dict[str, list[str]] | None = None
        key_of: Callable[[str], str] = question_key
        with suppress(DaniError):  # data that cannot be read just now is no reason to lose an exchange
            if self.source.data:
                corpus = CurrentData(self._source().with_word_limit(None), self.store).read()
                in_data, key_of = answers_in(corpus), corpus.question_key
            elif self.load:
                key_of = self._read()[0].question_key
        self.store.label()
        return self.store.taught.add(*exchanges, in_data=in_data, key_of=key_of)

    def related(self, corpus: Corpus | None = None) -> list[Store]:
        """The stores of this data under an earlier name, or with other files, that have more taught on them."""
        return related_stores(self.store, lambda: corpus or self.corpus(), self.root)

    def offers(self, corpus: Corpus | None = None) -> list[Note]:
        """A note for each of those stores."""
        return [
            Note(
                "Exchanges were taught on {name}, an earlier form of this data. You can bring them here.",
                name=Source(store.files).name,
                remedy="attach",
            )
            for store in self.related(corpus)
        ]

    def attach(self, origin: Path | None = None, notes: list[Note] | None = None) -> Taught:
        """Adds what was taught on related data, or on the file once at `origin`, or else the exchanges in that file.

        Returns those that were new. `notes` is told of any rows that were skipped.
        """
        self.corpus().require_questions()
        if origin:
            stores = [each for each in Store.all(self.root) if each.is_spelling_of(data_paths([origin]))]
        found = [exchange for store in (stores if origin else self.related()) for exchange in store.taught.read()]
        if origin and not found:
            reading = read(origin, keep_rejected=True)
            found = list(map(_as_taught, reading.exchanges))
            if notes is not None:
                notes += reading.notes
        if not found:
            raise DaniError("No taught exchanges were found for this file. Name the path that it had before it moved.")
        known = set(self.store.taught.read())
        return self.teach(*(exchange for exchange in found if exchange not in known))

    def require_writable(self, path: Path, replace: bool) -> None:
        sources = (
            [read_about(self.load).source]
            if self.load
            else [self.source, *{kept.about.source for kept in self.store.runs()}]
        )
        used = [file for store in Store.all(self.root) if not store.is_model for file in store.files]
        require_no_input(
            path, replace, sources, [*used, self.store.taught.path, *filter(None, [self.load, self.source.parent])]
        )


def _as_taught(row: Exchange) -> Exchange:
    question, answer, rejected = map(_unguarded, (*row, row.rejected))
    return preferable(question, answer, rejected, row.history) if rejected else teachable(question, answer)


def _unguarded(cell: str) -> str:
    """Without the apostrophe that keeps an exported cell from being a formula."""
    return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell


def library_for(
    data: File | Iterable[File] | None = None,
    model: str | None = None,
    load: File | None = None,
    validation: File | None = None,
    test: File | None = None,
    options: ReadOptions | None = None,
    parent: File | None = None,
    preferences: File | None = None,
) -> Library:
    """With a `parent`, the data or the preferences are a new stage for that saved model."""
    load, validation, test, parent = (full_path(path) if path else None for path in (load, validation, test, parent))
    paths, options = data_paths(data) + ((full_path(preferences),) if preferences else ()), options or ReadOptions()
    if preferences and not parent:
        raise DaniError("Preferences tune a trained GPT. Name the one to start from.", remedy="from")
    if parent and (load or bool(data) == bool(preferences) or paths == (STAGES_NAME,)):
        raise DaniError("A new stage takes a model to start from, and either data or preferences.", remedy="stage")
    if (preferences or paths == (STAGES_NAME,)) and (validation or test):
        raise DaniError("This stage is measured on held-out examples of its own, so it takes no others.")
    if load and (data or model or validation or test):
        raise DaniError("No other data, network or held-out files go with a saved model.", remedy="load")
    if options != ReadOptions() and not (paths or validation or test):
        raise DaniError("There is no file for the reading options to apply to. Name one.", remedy="data")
    return Library(Source(paths, validation, test, options, parent=parent, prefers=bool(preferences)), model, load)
