"""Two models being compared, and the threads that train them."""

import threading
from dataclasses import replace

from dani_model.messages import Note
from dani_model.settings import Choices
from dani_model.storage.library import Library
from dani_model.storage.twins import Change, ScratchLibrary, is_control
from dani_model.training.run import Run
from dani_tui.session.background import Post
from dani_tui.session.session import Session
from dani_tui.session.status import Status
from dani_tui.session.worker import TrainingWorker


class Trainee:
    """A model in training, apart from the Lab's."""

    def __init__(self, library: Library, choices: Choices | None, post: Post) -> None:
        self.status = Status(library)
        self.problem: Note | None = None
        self.worker = TrainingWorker(library, post, self._update, self._complain)
        self.worker.open(library, choices)

    def _update(self, status: Status) -> None:
        self.status = status

    def _complain(self, note: Note) -> None:
        self.problem = note

    def stop(self) -> None:
        """Returns at once. The process does not end before any last save is done."""
        self.worker.stop()
        threading.Thread(target=self.worker.join, daemon=False).start()


class ModelPair:
    """The Lab's model as it goes, against a network by name. Or, with a change, twins that stay as begun."""

    def __init__(self, session: Session, against: Change | str) -> None:
        self.change = None if isinstance(against, str) else against
        self.network = against if isinstance(against, str) else ""
        self.trainees: list[Trainee] = []
        self._session = session
        self._subject, self._followed = _subject(session), _makeup(session.run)
        self._control: Status | None = None
        if (change := self.change) is None:
            self._train_other()
            return
        run = session.run
        control, twin = change.choices(run.snapshot.settings)
        scratch = ScratchLibrary(given=run.snapshot.corpus)
        if is_control(run, control):
            self._control = session.status
        else:
            self._train(scratch, control)
        self._train(replace(scratch, data=change.value) if change.setting == "data" else scratch, twin)

    def _train(self, library: Library, choices: Choices | None) -> None:
        self.trainees.append(Trainee(library, choices, self._session.post))

    def _train_other(self) -> None:
        run, library = self._session.run, self._session.status.library
        if library.load:  # a saved model holds only one network
            letters = {"tokens": "letters"} if run.snapshot.settings.tokens == "letters" else {}  # else its own kind
            self._train(ScratchLibrary(given=run.snapshot.corpus), {"model": self.network, **letters})
        else:
            self._train(replace(library, model=self.network), None)

    @property
    def statuses(self) -> tuple[Status, Status]:
        first = self.trainees[0].status if len(self.trainees) == 2 else self._control or self._session.status
        return first, self.trainees[-1].status

    @property
    def runs(self) -> tuple[Run, Run] | None:
        first, second = (each.run for each in self.statuses)
        return (first, second) if first and second else None

    @property
    def problem(self) -> Note | None:
        return next((each.problem for each in self.trainees if each.problem), None)

    @property
    def training(self) -> bool:
        return any(each.training or each.opening for each in self.statuses)

    @property
    def unfinished(self) -> list[Trainee]:
        return [each for each in self.trainees if each.status.unfinished]

    @property
    def paused(self) -> bool:
        return all(each.status.paused for each in self.unfinished)

    def pause(self, paused: bool) -> None:
        for each in self.trainees:
            each.worker.pause(paused)

    def follow(self, session: Session) -> bool:
        """Keeps up with the Lab, and says whether that is still possible: it is not once the data is another."""
        if session is not self._session or session.status.run is None or _subject(session) != self._subject:
            return False
        makeup = _makeup(session.run)
        before, self._followed = self._followed, makeup
        if self.change is None and makeup != before:
            if makeup[0] == before[0] and not session.status.library.load:
                self.trainees[0].worker.relearn()
            else:  # or two threads would be training the network that the Lab now has
                self.stop()
                self.network = before[0] if self.network == makeup[0] else self.network
                self.trainees = []
                self._train_other()
        return True

    def stop(self) -> None:
        for each in self.trainees:
            each.stop()


def _subject(session: Session) -> object:
    library = session.status.library
    return library.load or (replace(library, model=""), session.run.source.fingerprint)


def _makeup(run: Run) -> tuple[str, object]:
    return run.snapshot.settings.model, run.snapshot.corpus.taught
