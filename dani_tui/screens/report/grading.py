"""Which weights the Report screen describes, and the work of scoring them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from dani_model.data.readers import Reading
from dani_model.evaluation import Report, report
from dani_model.evaluation.card import SplitReport
from dani_model.messages import Note
from dani_model.text import clean
from dani_model.training.run import Run
from dani_tui.session.background import Background, Post, Result
from dani_tui.session.session import Session


@dataclass(frozen=True, eq=False)
class Graded:
    run: Run
    card: Report


@dataclass(frozen=True, eq=False)
class Test:
    """A file to score in place of the test split."""

    file: Path
    reading: Reading


def _report(run: Run, test: Test | None, progress: Callable[[float], None]) -> Report:
    if test is None:
        return report(run, progress=progress)
    card = report(run, test.reading.examples, progress)
    named = Note("The test split is {file}.", file=clean(test.file.name))
    return replace(card, notes=(named, *test.reading.notes, *card.notes))


def _moment(run: Run) -> tuple[int, bool]:
    """A run that diverges goes back to an earlier step, which may have been scored already."""
    return run.snapshot.step, run.diverged


class Grading:
    """A report is made for each new model, when training ends, and on request: never while the steps go by."""

    def __init__(self, post: Post) -> None:
        self.graded: Graded | None = None  # stays in sight while a later moment of the same model is scored
        self.chosen: str | None = None  # the split that the user picked
        self.test: Test | None = None
        self._work: Background[Graded] = Background(post)
        self._model: tuple[Session, int] | None = None
        self._asked: tuple[int, bool] | None = None  # the last moment that a report was begun for

    @property
    def result(self) -> Result[Graded]:
        return self._work.result

    def update(self, session: Session) -> None:
        status = session.status
        if self._model != (session, status.serial):
            self._work.cancel()
            self._model, self._asked, self.graded, self.test = (session, status.serial), None, None, None
        if status.run and (self._asked is None or not status.unfinished) and self._asked != _moment(status.run):
            self.refresh(status.run)
        self.graded = self.result.value or self.graded

    def refresh(self, run: Run) -> None:
        self._asked = _moment(run)
        test = self.test
        self._work.want((self._asked, test), lambda progress: Graded(run, _report(run, test, progress)))

    def cancel(self) -> bool:
        return self._work.interrupt()

    def put_off(self) -> None:
        """Stops any work until the screen is next in sight."""
        if self.cancel():
            self._asked = None

    def split(self, card: Report) -> SplitReport:
        return card.splits.get(self.chosen or "") or card.headline or card.splits["train"]

    def turn_split(self, step: int) -> None:
        if self.graded:
            names = list(self.graded.card.splits)
            self.chosen = names[(names.index(self.split(self.graded.card).name) + step) % len(names)]

    def held_out(self, card: Report) -> SplitReport:
        """The same, but training only when there is no other."""
        split = self.split(card)
        return card.headline or split if split.name == "train" else split
