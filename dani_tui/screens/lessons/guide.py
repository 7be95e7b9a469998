"""A lesson under way. One script goes through its steps, and waits for the learner or the model at each."""

from collections.abc import Callable, Generator
from typing import Literal

from dani_model.lessons.checking import take_measures
from dani_model.lessons.conditions import Value
from dani_model.lessons.lesson import PASS, Lesson, Step
from dani_model.lessons.recipe import Recipe
from dani_model.messages import Note
from dani_tui.screens.lessons.gestures import Change, Gesture
from dani_tui.screens.lessons.notebook import Notebook
from dani_tui.screens.lessons.pointing import point
from dani_tui.screens.lessons.progress import Progress
from dani_tui.screens.lessons.sandbox import Sandbox, Script, until
from dani_tui.screens.lessons.table import gesture_for
from dani_tui.session.background import Background
from dani_tui.widgets.pages import Pages

type Phase = Literal["waiting", "strayed", "reading", "choosing", "writing", "doing"]


class Guide:
    def __init__(self, pages: Pages, lesson: Lesson, progress: Progress, attend: Callable[[], None]) -> None:
        """`attend` gives the keys to the panel."""
        self.lesson, self.sandbox = lesson, Sandbox(pages.workspace, lesson.source)
        self.reached = self.place = -1  # the furthest step that has begun, and the one in sight
        self.values: dict[str, Value] = {}
        self.notebook = Notebook(lesson, progress, self.values)
        self.gestures: dict[int, Gesture] = {}
        self.problems: dict[int, Note] = {}  # measures that could not be taken
        self.cursor: int | None = None  # among the choices
        self._pages, self._attend = pages, attend
        self._ahead = progress.step  # the steps before this one are gone through without the learner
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
    def step(self) -> Step:
        return self.lesson.steps[self.place]

    @property
    def passed(self) -> set[int]:
        """The optional steps that the learner chose not to take."""
        declined = (index for index, choice in self.notebook.choices.items() if choice == PASS)
        return {each for index in declined for each in self.lesson.offered_by(index)}

    @property
    def catching_up(self) -> bool:
        return self.reached < self._ahead

    @property
    def at_end(self) -> bool:
        return self.place == len(self.lesson.steps) - 1 and self.phase == "reading"

    def update(self) -> None:
        """Carries on as far as what has happened allows."""
        next(self._script, None)

    def forward(self) -> None:
        """With nothing chosen, written or done, this skips the step."""
        status = self.sandbox.session.status
        if self.place < self.reached:
            self._turn(1)
        elif self.phase != "waiting":
            self._urged = True
        elif status.paused or status.slow:
            self.sandbox.session.worker.slow(False)

    def back(self) -> None:
        if self.place > 0 and self._phase != "waiting":
            self._turn(-1)

    def write(self, index: int, text: str) -> None:
        self.notebook.note(index, written=text)

    def _turn(self, by: int) -> None:
        index = self.place + by
        while index in self.passed and index < self.reached:
            index += by
        self._show(index)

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
        for index, step in enumerate(self.lesson.steps):
            yield from self._begin(index, step)
            if index in self.lesson.verdicts:
                self.notebook.settle(self.lesson.verdicts[index])
            if not self.catching_up:
                self.notebook.reach(index)
                yield from self._take(index, step)
            elif step.task:
                yield from self._perform(self.gestures[index])

    def _take(self, index: int, step: Step) -> Script:
        notebook, last = self.notebook, step is self.lesson.steps[-1]
        if step.task:
            yield from self._have_done(index)
        elif step.choices:
            yield from self._have_chosen(index, step)
        elif step.kind == "writing":
            earlier = notebook.answer(index)
            if (yield from self._await_learner("writing", lambda: notebook.answer(index) is not earlier)):
                notebook.note(index, written=earlier.given if earlier else "", skipped=not (earlier and earlier.given))
        if last:
            notebook.finish()
        skipped = index in notebook.skipped and not step.task
        if last or not (skipped or step.kind in ("prediction", "offer")):
            yield from self._await_learner("reading")

    def _have_chosen(self, index: int, step: Step) -> Script:
        yield from self._await_learner("choosing")
        choice, self.cursor = PASS if step.offers and self.cursor is None else self.cursor, None
        self.notebook.note(index, choice=choice, skipped=choice is None)
        if step.kind == "quiz":
            self.notebook.settle(index)
        elif step.offers and choice == PASS:
            self._ahead = self.lesson.offered_by(index).stop

    def _begin(self, index: int, step: Step) -> Script:
        if step.measures or step.task or step.prepare:
            yield from self._require(step.before)
        for task in step.prepare:
            yield from self._perform(gesture_for(self._pages, task, step))
        if step.measures:
            subject = self.sandbox.session.status.bare or self.sandbox.session.run
            self._measuring.want(index, lambda _: take_measures(self.lesson, index, subject))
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

    def _have_done(self, index: int) -> Script:
        gesture = self.gestures[index]

        def done() -> bool:
            gesture.set_out()
            return gesture.done()

        skipped = not done() and (yield from self._await_learner("doing", done))
        self.notebook.note(index, skipped=skipped)
        if skipped:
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
                return self.sandbox.keep(recipe)
            if (yield from self._await_learner("strayed", lambda: self.sandbox.has(recipe))):
                yield from self.sandbox.make(recipe)
