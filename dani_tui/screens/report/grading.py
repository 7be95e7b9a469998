"""Which weights the Report screen describes, and the work of scoring them."""

from dataclasses import dataclass

from dani_model.evaluation import Report, SplitReport, report
from dani_model.training.run import Run
from dani_tui.session.background import Background, Post, Result
from dani_tui.session.session import Session


@dataclass(frozen=True, eq=False)
class Graded:
    run: Run
    card: Report


def _moment(run: Run) -> tuple[int, bool]:
    """A run that diverges goes back to an earlier step, which may have been scored already."""
    return run.snapshot.step, run.diverged


class Grading:
    """A report is made for each new model, when training ends, and on request: never while the steps go by."""

    def __init__(self, post: Post) -> None:
        self.graded: Graded | None = None  # stays in sight while a later moment of the same model is scored
        self.chosen: str | None = None  # the split that the user picked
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
            self._model, self._asked, self.graded = (session, status.serial), None, None
        if status.run and (self._asked is None or not status.unfinished) and self._asked != _moment(status.run):
            self.refresh(status.run)
        self.graded = self.result.value or self.graded

    def refresh(self, run: Run) -> None:
        self._asked = _moment(run)
        self._work.want(self._asked, lambda progress: Graded(run, report(run, progress=progress)))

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
