"""Which kept run is in use.

The run last trained or restored says what the model is: its settings, and any epochs added. The newest run that is
that model, on the data as it is now, and knows nothing that has since been removed, is the one to go on from.
"""

from collections.abc import Iterator
from itertools import chain
from math import floor

from dani_model.messages import DaniError, Note
from dani_model.settings import Choices
from dani_model.storage.active_run import ActiveRun
from dani_model.storage.changes import CurrentData
from dani_model.storage.model_file import load_run
from dani_model.storage.store import KeptRun, Store, passed_over
from dani_model.storage.taught import learnt_by

_SLACK = 1e-6  # epochs are sums of fractions


class Candidates:
    """One network's runs, newest first. No more of their files are opened than it takes to find the one."""

    def __init__(self, store: Store, runs: Iterator[KeptRun], unfinished: bool) -> None:
        """Unless `unfinished` is set, a run with epochs to go is left waiting, and the one before it is the model."""
        self._store, self._unfinished = store, unfinished
        self._older = (kept for kept in runs if not kept.about.diverged)
        self._seen: list[KeptRun] = []
        self.last: KeptRun | None = None  # trained or restored
        self.waiting: KeptRun | None = None
        for kept in self._runs():
            if kept.kind != "interim":
                if unfinished or _has_had_its_epochs(kept):
                    self.last = kept
                    break
                self.waiting = self.waiting or kept

    def _runs(self) -> Iterator[KeptRun]:
        yield from list(self._seen)
        for kept in self._older:
            self._seen.append(kept)
            yield kept

    def epochs_added(self) -> int:
        return floor(self.last.effort.epochs_added + _SLACK) if self.last else 0

    def best(self, choices: Choices, data: CurrentData, whole: bool, problems: list[Note]) -> ActiveRun | None:
        everything, origin = self._store.taught.read(), self.last and self.last.about.source.origin
        if self._unfinished and self.last and not self.last.about.finished:
            order: Iterator[KeptRun] = chain([self.last], self._runs())
        else:
            order = chain(filter(_has_had_its_epochs, self._runs()), self._runs())
        damaged = set()
        for kept in order:
            taught, known = learnt_by(kept.model, everything), len(kept.about.taught)
            if origin and kept.about.source.origin != origin:
                continue
            # A network cannot unlearn, so one that knows an exchange since removed is of no use.
            if kept.path in damaged or kept.about.choices != choices or kept.about.taught != taught[:known]:
                continue
            if not data.is_data_of(kept) or (more := self._epochs_short(kept)) < 0:
                continue
            try:
                run = load_run(kept.path, whole=whole or bool(more or taught[known:]) or not kept.about.finished)
            except DaniError as error:  # a damaged run gives way to the one before it
                damaged.add(kept.path)
                problems.append(passed_over(error))
            else:
                return ActiveRun(run, self._store, kept.path, taught[known:], more, interim=kept.kind == "interim")
        return None

    def _epochs_short(self, kept: KeptRun) -> int:
        last = self.last
        if last and (kept is last or (kept.about.epoch == last.about.epoch and last.about.finished)):
            return 0
        return self.epochs_added() - floor(kept.effort.epochs_added + _SLACK)


def _has_had_its_epochs(kept: KeptRun) -> bool:
    """One that was stopped while being taught needs only a moment more."""
    return kept.about.finished or kept.effort.epochs_left < _SLACK
