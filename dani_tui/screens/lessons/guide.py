"""A lesson under way. One script goes through its steps, and waits for the learner or the model at each."""

from collections.abc import Callable, Generator
from contextlib import suppress
from typing import Literal

from dani_model.lessons.checking import take_measures
from dani_model.lessons.conditions import Value
from dani_model.lessons.lesson import Lesson, Step
from dani_model.lessons.recipe import Recipe
from dani_model.messages import DaniError, Note
from dani_tui.screens.lessons.gestures import Change, Gesture, gesture_for
from dani_tui.screens.lessons.pointing import point
from dani_tui.screens.lessons.progress import Progress, keep_progress
from dani_tui.screens.lessons.sandbox import Sandbox, Script, until
from dani_tui.session.background import Background
from dani_tui.widgets.pages import Pages

Phase = Literal["waiting", "strayed", "reading", "choosing", "doing"]


class Guide:
    def __init__(self, pages: Pages, lesson: Lesson, progress: Progress, attend: Callable[[], None]) -> None:
        """`attend` gives the keys to the panel."""
        self.lesson, self.sandbox = lesson, Sandbox(pages.workspace, lesson.source)
        self.reached = self.place = -1  # the furthest step that has begun, and the one in sight
        self.values: dict[str, Value] = {}
        self.predictions: dict[int, int] = {}  # by step
        self.gestures: dict[int, Gesture] = {}
        self.problems: dict[int, Note] = {}  # measures that could not be taken
        self.cursor: int | None = None  # among the choices
        self._pages, self._progress, self._attend = pages, progress, attend
        self._phase: Phase = "waiting"
        self._urged = False  # the learner has pressed the key that continues
        self._measuring: Background[dict[str, Value]] = Background(pages.workspace.post)
        self._script = self._teach()
        self.sandbox.train(lesson.steps[0].before)

    @property
    def phase(self) -> Phase:
        """An earlier step is only read again: what was chosen and done there stands."""
        return self._phase if self.place == self.reached else "reading"

    @property
    def catching_up(self) -> bool:
        return self.reached < self._progress.step

    @property
    def at_end(self) -> bool:
        return self.place == len(self.lesson.steps) - 1 and self.phase == "reading"

    def update(self) -> None:
        """Carries on as far as what has happened allows."""
        next(self._script, None)

    def forward(self) -> None:
        status = self.sandbox.session.status
        if self.place < self.reached:
            self._show(self.place + 1)
        elif self.phase == "choosing" and self.cursor is None:
            self.cursor = 0
            self._attend()
        elif self.phase != "waiting":
            self._urged = True
        elif status.paused or status.slow:
            self.sandbox.session.worker.slow(False)

    def back(self) -> None:
        if self.place > 0 and self._phase != "waiting":
            self._show(self.place - 1)

    def _show(self, index: int) -> None:
        self.place = index
        gesture, doing = self.gestures.get(index), self.phase == "doing"
        self.sandbox.session.suggestion = gesture.typed() if gesture and doing else ""
        point(self._pages, self.lesson.steps[index].point or (gesture.place if gesture else None))
        if gesture and gesture.place and doing:
            point(self._pages, gesture.place, focus=True)
        else:
            self._attend()

    def _teach(self) -> Script:
        made = iter(self._progress.predictions)
        for index, step in enumerate(self.lesson.steps):
            yield from self._begin(index, step)
            if self.catching_up:
                if step.choices:
                    self.predictions[index] = next(made)
                elif step.task:
                    yield from self._perform(self.gestures[index])
                continue
            self._remember()
            if step.task:
                yield from self._have_done(self.gestures[index])
            yield from self._await_learner("choosing" if step.choices else "reading")
            if self.cursor is not None:
                self.predictions[index], self.cursor = self.cursor, None

    def _begin(self, index: int, step: Step) -> Script:
        if step.measures or step.task or step.prepare:
            yield from self._require(step.before)
        for task in step.prepare:
            yield from self._perform(gesture_for(self._pages, task, step))
        if step.measures:
            run = self.sandbox.session.run
            self._measuring.want(index, lambda _: take_measures(self.lesson, index, run))
            yield from until(lambda: not self._measuring.busy)
            self.values |= self._measuring.result.value or {}
            if problem := self._measuring.result.problem:
                self.problems[index] = problem
        self.reached = self.place = index
        if self.catching_up:
            point(self._pages, step.point)
        if step.task:
            self.gestures[index] = gesture_for(self._pages, step.task, step)

    def _await_learner(self, phase: Phase, or_else: Callable[[], bool] = bool) -> Generator[None, None, bool]:
        """Until they press the key that continues, which gives True, or the other thing happens."""
        self._phase, self._urged = phase, False
        if self.place == self.reached >= 0:
            self._show(self.place)
        yield from until(lambda: self._urged or or_else())
        self._phase, self.place, self.sandbox.session.suggestion = "waiting", self.reached, ""
        return self._urged

    def _have_done(self, gesture: Gesture) -> Script:
        if not gesture.done() and (yield from self._await_learner("doing", gesture.done)):
            yield from self._perform(gesture)
        yield from until(lambda: self.sandbox.idle)

    def _perform(self, gesture: Gesture) -> Script:
        if isinstance(gesture, Change):
            yield from self.sandbox.make(gesture.step.after)
        elif not gesture.done():
            self._pages.workspace.attempt(gesture.perform)
        yield from until(lambda: self.sandbox.idle)

    def _require(self, recipe: Recipe) -> Script:
        """The text is about one model. If the learner has made another, it is theirs until they ask to go on."""
        status = self.sandbox.session.status
        if status.opening or status.unfinished:
            point(self._pages, "loss")
        while True:
            yield from until(lambda: self.sandbox.idle)
            if self.sandbox.has(recipe):
                return
            if (yield from self._await_learner("strayed", lambda: self.sandbox.has(recipe))):
                yield from self.sandbox.make(recipe)

    def _remember(self) -> None:
        last = self.reached == len(self.lesson.steps) - 1
        here = Progress(self.reached, self._progress.finished, tuple(self.predictions.values()))
        with suppress(DaniError):  # a folder that cannot be written is no reason to stop a lesson
            keep_progress(self.lesson, Progress(0, True) if last else here)
