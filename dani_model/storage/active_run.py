"""A run on its way to being trained, taught and kept."""

__lazy_modules__ = ["dani_model.training.trainer"]

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from dani_model.messages import DaniError, Note
from dani_model.storage.model_file import save_run
from dani_model.storage.pruning import prune
from dani_model.storage.store import Kind, Store
from dani_model.storage.taught import Taught
from dani_model.training.run import Run
from dani_model.training.trainer import Trainer

SAVE_EVERY = 15.0  # seconds of training that a crash can cost


@dataclass
class ActiveRun:
    """A run, what it has still to learn, and the file that it is kept in. No two of these write one file."""

    run: Run
    store: Store | None  # with none, it is never kept
    path: Path | None = None  # where the run is now, if it has been saved
    untaught: Taught = ()
    more_epochs: int = 0  # that the user had added to the run that this one stands in for
    interim: bool = False
    notes: list[Note] = field(default_factory=list)  # for the user, who has not yet been told
    problem: DaniError | None = None  # why the last attempt to keep it failed
    _kind: Kind = "trained"
    _writes: Path | None = None

    @property
    def ready(self) -> bool:
        return self.run.finished and not self.untaught and not self.more_epochs

    def take_notes(self) -> list[Note]:
        notes, self.notes = self.notes, []
        return notes

    def trainer(self) -> Trainer:
        trainer = Trainer(self.run)
        if self.more_epochs:
            self.fork("trained")
            trainer.extend(self.more_epochs)
        if self.untaught:
            self.fork("taught")
            trainer.teach(self.untaught)
        self.untaught, self.more_epochs = (), 0
        return trainer

    def extend(self, trainer: Trainer, epochs: int) -> None:
        """More epochs on a finished run make a new run, so that the one before can be restored."""
        finished = trainer.done
        trainer.extend(epochs)
        if finished:
            self.interim = False
            self.fork("trained")

    def fork(self, kind: Kind) -> None:
        """What happens from here on is a new run. What was saved so far stays as it is."""
        self.path, self._writes, self._kind = None, None, kind

    def keep(self, run: Run) -> None:
        """Saves the run as it now stands, in place of any unfinished state that it carried on from."""
        if self.store:
            kind = "interim" if self.interim else self._kind
            self._writes = self._writes or self.store.new_path(run.snapshot.settings.model, kind)
            self.store.label()
            save_run(run, self._writes)
            if self.path and self.path != self._writes and self.path.parent == self._writes.parent:
                with suppress(OSError):
                    self.path.unlink()
            self.notes += prune(self.store, self._writes)
        self.run, self.path, self.problem = run, self._writes, None
