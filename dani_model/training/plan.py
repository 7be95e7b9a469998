"""A run's plan: with the settings and the corpus, all that it takes to repeat the run step for step."""

from __future__ import annotations  # spares `dani ask` the import of numpy.random

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any

import numpy as np

from dani_model.data.corpus import Corpus
from dani_model.settings import Settings


class Draw(IntEnum):
    WEIGHTS = 0
    ORDER = 1
    DROPOUT = 2


def generator(settings: Settings, draw: Draw, step: int) -> np.random.Generator:
    """Every draw comes from the seed and the step alone, so a resumed run is the same as an unbroken one."""
    return np.random.default_rng((settings.seed, int(draw), step))


@dataclass(frozen=True)
class Stage:
    """A stretch of training with one schedule for the rate: the first run, new data, more epochs, or teaching."""

    start: int  # the run's step at which it begins
    length: int  # the steps that its schedule spans
    stop: int  # where it ends: start + length, unless it was cut short
    steps_per_epoch: int
    taught: int = 0  # how many of the taught exchanges exist by now
    drilled: tuple[int, ...] = ()  # when teaching: which of them are being learnt
    pace: float = 1.0  # its peak rate, as a share of the setting
    adds: Corpus | None = None  # when it brings data of its own: the corpus from here on
    changes: tuple[tuple[str, Any], ...] = ()  # its own settings, where they are not the model's
    restarts: bool = False  # the optimizer forgets what came before
    preferred: tuple[int, ...] = ()  # when preferring: the rows of the preferences
    chosen: bool = False  # they were taught one by one, and came with no data
    reference: tuple[float, ...] = ()  # and the log-probabilities of their two replies as it began, once it has
    harm: float | None = None  # it ends at its best weights, as going on had raised the validation loss to this

    def settings(self, model: Settings) -> Settings:
        return replace(model, **dict(self.changes))

    @property
    def is_brief(self) -> bool:
        """It goes over a few examples, and is no pass over the corpus."""
        return bool(self.drilled or self.preferred)

    @property
    def opens(self) -> bool:
        """It is more than a continuation of the stage before."""
        return self.start == 0 or self.adds is not None or self.chosen

    def rate(self, settings: Settings, step: int) -> float:
        """A short warm-up, then a straight line down to zero."""
        done = step - self.start
        warm_up = min(1.0, (done + 1) / max(1, min(100, self.length // 20)))
        return settings.rate * self.pace * warm_up * (1 - done / self.length)

    def epochs_by(self, step: int) -> float:
        return 0 if self.is_brief else max(0, min(step, self.stop) - self.start) / self.steps_per_epoch


@dataclass(frozen=True)
class Plan:
    stages: tuple[Stage, ...] = ()

    @property
    def steps(self) -> int:
        return self.stages[-1].stop if self.stages else 0

    @property
    def epochs(self) -> float:
        return self.epoch(self.steps)

    def epoch(self, step: int) -> float:
        return sum(stage.epochs_by(step) for stage in self.stages)

    def stage(self, step: int) -> Stage:
        """The stage that takes this step, counted from 0; the last one, once the plan is done."""
        return next((stage for stage in self.stages if step < stage.stop), self.stages[-1])

    @property
    def last_opening(self) -> Stage:
        """The stage that brought the newest data."""
        return next((stage for stage in reversed(self.stages) if stage.adds), self.stages[0])

    @property
    def epochs_added(self) -> float:
        """To those that were first planned for the newest data."""
        first = self.last_opening
        return max(0, self.epochs - self.epoch(first.start) - first.length / first.steps_per_epoch)

    def to_come(self, step: int) -> list[Corpus]:
        """The corpus after each stage that has still to bring its data, once that many steps are taken."""
        return [stage.adds for stage in self.stages if stage.adds and stage.start >= step]

    def restarted(self, step: int) -> int:
        """The step from which the optimizer remembers."""
        return max((stage.start for stage in self.stages if stage.restarts and stage.start <= step), default=0)

    def then(self, length: int, steps_per_epoch: int, taught: int, **more: Any) -> Plan:
        stage = Stage(self.steps, length, self.steps + length, steps_per_epoch, taught, **more)
        return Plan((*self.stages, stage))

    def amended(self, stage: Stage, **changes: Any) -> Plan:
        return Plan(tuple(replace(each, **changes) if each is stage else each for each in self.stages))

    def cut(self, step: int) -> Plan:
        """Without anything from that step on."""
        return Plan(tuple(replace(stage, stop=min(stage.stop, step)) for stage in self.stages if stage.start < step))
