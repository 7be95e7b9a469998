"""Writing down what the learner does, as they do it."""

from dataclasses import replace

from dani_model.lessons.answers import Answer
from dani_model.lessons.conditions import Values
from dani_model.lessons.lesson import Lesson
from dani_model.messages import DaniError, Note
from dani_tui.screens.lessons.progress import Progress, keep_progress
from dani_tui.screens.lessons.wording import said


class Notebook:
    def __init__(self, lesson: Lesson, progress: Progress, values: Values) -> None:
        """`values` fills up as the lesson takes its measures."""
        self._lesson, self.progress, self._values = lesson, progress, values
        self.problem: Note | None = None  # why the last of it could not be kept
        earlier = {index: self.answer(index) for index in range(progress.step)}
        self.choices = {index: each.latest for index, each in earlier.items() if each and each.latest is not None}
        self.skipped = {index for index, each in earlier.items() if each and each.skipped}  # both are of this go

    def answer(self, index: int) -> Answer | None:
        return self.progress.answers.get(self._lesson.steps[index].name)

    def note(self, index: int, *, choice: int | None = None, written: str = "", skipped: bool = False) -> None:
        lesson, step = self._lesson, self._lesson.steps[index]
        if choice is not None:
            self.choices[index] = choice
        self.skipped = self.skipped | {index} if skipped else self.skipped - {index}
        given = written if choice is None else said(step.choices[choice].text, lesson, self._values)
        answer = Answer(step.kind, said(step.text, lesson, self._values), skipped, given, choice, latest=choice)
        self._keep(index, answer.after(self.answer(index)))

    def settle(self, index: int) -> None:
        """Marks the choice that stands at that step, unless it has been marked already."""
        answer, step = self.answer(index), self._lesson.steps[index]
        right = step.right_choices(self._values)
        if answer and answer.choice is not None and answer.right is None and right:
            texts = step.text, step.choices[answer.choice].text, step.choices[right[0]].text
            asked, given, truth = (said(text, self._lesson, self._values) for text in texts)  # version 1 kept no text
            self._keep(index, replace(answer, asked=asked, given=given, right=answer.choice in right, truth=truth))

    def reach(self, index: int) -> None:
        self._save(replace(self.progress, step=index))

    def finish(self) -> None:
        self._save(replace(self.progress, step=0, finished=True))

    def _keep(self, index: int, answer: Answer) -> None:
        self._save(replace(self.progress, answers={**self.progress.answers, self._lesson.steps[index].name: answer}))

    def _save(self, progress: Progress) -> None:
        self.progress, self.problem = progress, None
        try:
            keep_progress(self._lesson, progress)
        except DaniError as error:  # a folder that cannot be written is no reason to stop a lesson
            self.problem = error.note
