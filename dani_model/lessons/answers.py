"""What a learner did at a step. It holds the words that they saw, so that it can be read without the lesson."""

from dataclasses import dataclass, replace
from typing import Self

from dani_model.lessons.lesson import StepKind

MOST_WRITTEN = 1000  # characters of a written answer


@dataclass(frozen=True)
class Answer:
    kind: StepKind
    asked: str = ""
    skipped: bool = False  # left blank; of a task, done by Dani
    given: str = ""  # the text written, or that of the choice
    choice: int | None = None  # the first that was made, from 0
    right: bool | None = None  # None until a prediction is settled
    truth: str = ""  # the text of the right choice
    late: bool = False  # a prediction made on a later go, when the result had been seen
    latest: int | None = None  # the choice of the go under way, for resuming it

    @property
    def counts(self) -> bool:
        """Whether it has been marked, and was made without knowing the result."""
        return self.right is not None and not self.late

    def after(self, earlier: Self | None) -> Self:
        """What stands when a step is taken again: the first choice, the last text, and anything over a skip."""
        if earlier is None:
            return self
        if earlier.skipped:
            return replace(self, late=self.kind == "prediction" and not self.skipped)
        if self.kind in ("writing", "offer") and not self.skipped:
            return self
        return replace(earlier, latest=self.latest)
