"""A run's plan: with the settings and the corpus, all that it takes to repeat the run step for step."""

from __future__ import annotations  # spares `dani ask` the import of numpy.random

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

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
    """A stretch of training with one schedule for the rate: the first run, more epochs, or teaching."""

    start: int  # the run's step at which it begins
    length: int  # the steps that its schedule spans
    stop: int  # where it ends: start + length, unless it was cut short
    steps_per_epoch: int
    taught: int = 0  # how many of the taught exchanges exist by now
    drilled: tuple[int, ...] = ()  # when teaching: which of them are being learnt
    pace: float = 1.0  # its peak rate, as a share of the setting

    def rate(self, settings: Settings, step: int) -> float:
        """A short warm-up, then a straight line down to zero."""
        done = step - self.start
        warm_up = min(1.0, (done + 1) / max(1, min(100, self.length // 20)))
        return settings.rate * self.pace * warm_up * (1 - done / self.length)

    def epochs_by(self, step: int) -> float:
        """Teaching is no pass over the corpus, so it adds no epochs."""
        return 0 if self.drilled else max(0, min(step, self.stop) - self.start) / self.steps_per_epoch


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

    def then(
        self, length: int, steps_per_epoch: int, taught: int, drilled: tuple[int, ...] = (), pace: float = 1.0
    ) -> Plan:
        start = self.steps
        return Plan((*self.stages, Stage(start, length, start + length, steps_per_epoch, taught, drilled, pace)))

    def cut(self, step: int) -> Plan:
        """Without anything from that step on."""
        return Plan(tuple(replace(stage, stop=min(stage.stop, step)) for stage in self.stages if stage.start < step))
