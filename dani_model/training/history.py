"""The loss curve of a run."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from dani_model.arrays import Floats


@dataclass(frozen=True, eq=False)
class History:
    train: Floats = field(default_factory=lambda: np.zeros(0, np.float32))  # each step's loss, with dropout
    validation: tuple[tuple[int, float], ...] = ()  # (steps taken, loss)
    # By skill, the share of its held-out replies that were right in every token: one for each point of `validation`.
    skills: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    # (steps taken, loss) on a sample of the training split, without dropout, as `validation` is. Version 1 has none.
    measured: tuple[tuple[int, float], ...] = ()

    @property
    def train_loss(self) -> float | None:
        """Comparable with the validation loss, if it was measured."""
        return self.measured[-1][1] if self.measured else self.batch_loss

    @property
    def batch_loss(self) -> float | None:
        """The mean over the latest steps, as a single batch is noisy. Dropout was on, so it runs high."""
        recent = self.train[-max(1, min(100, len(self.train) // 10)) :]
        return float(recent.mean()) if len(recent) else None

    def until(self, step: int) -> "History":
        validation, measured = (tuple(p for p in points if p[0] <= step) for points in (self.validation, self.measured))
        skills = {name: shares[: len(validation)] for name, shares in self.skills.items()}
        return History(self.train[:step].copy(), validation, skills, measured)

    @property
    def validation_loss(self) -> float | None:
        return self.validation[-1][1] if self.validation else None


class Recorder:
    """Appends to a history. Earlier views stay valid, so publishing one copies nothing."""

    def __init__(self, history: History) -> None:
        self._losses, self._count = history.train, len(history.train)
        self._validation, self._skills = history.validation, history.skills
        self._measured = history.measured

    def add_step(self, loss: float) -> None:
        if self._count == len(self._losses):
            self._losses = np.concatenate([self._losses, np.zeros(self._count + 1024, np.float32)])
        self._losses[self._count] = loss
        self._count += 1

    def add_validation(self, step: int, loss: float, skills: Mapping[str, float]) -> None:
        earlier = [point for point in self._validation if point[0] < step]
        self._validation = (*earlier, (step, loss))
        unmeasured = (0.0,) * len(earlier)  # in a stage before the one that brought the skills
        self._skills = {
            name: (*self._skills.get(name, unmeasured)[: len(earlier)], share) for name, share in skills.items()
        }

    def add_measured(self, step: int, loss: float) -> None:
        self._measured = (*(point for point in self._measured if point[0] < step), (step, loss))

    def history(self) -> History:
        return History(self._losses[: self._count], self._validation, self._skills, self._measured)
