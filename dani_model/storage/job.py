"""A run on its way to being trained, taught and kept."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from dani_model.messages import DaniError, Note
from dani_model.storage.shelf import Shelf
from dani_model.storage.taught import Taught
from dani_model.training.run import Run

if TYPE_CHECKING:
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
    passed_over: tuple[Note, ...] = ()  # why newer runs than this one did not open
    _writes: Path | None = None

    @property
    def ready(self) -> bool:
        return self.run.finished and not self.untaught

    def trainer(self) -> "Trainer":
        from dani_model.training.trainer import Trainer  # answering from a kept run starts sooner without it

        trainer = Trainer(self.run)
        if self.untaught:
            self.fork("taught")
            trainer.teach(self.untaught)
            self.untaught = ()
        return trainer

    def extend(self, trainer: "Trainer", epochs: int) -> None:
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
