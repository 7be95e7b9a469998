"""The table of measures. Each is a function of a run or a model, and its other parameters are its fields in a file."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from inspect import Parameter, signature
from typing import Any, Literal

import numpy as np

from dani_model.inference.model import LanguageModel
from dani_model.lessons.conditions import Value
from dani_model.messages import DaniError
from dani_model.training.machine import one_thread
from dani_model.training.run import Run, new_run

type Kind = Literal["count", "number", "share", "text", "tokens"]


@dataclass(frozen=True)
class Instrument:
    kind: Kind
    function: Callable[..., Value]

    @property
    def fields(self) -> list[Parameter]:
        return list(signature(self.function).parameters.values())[1:]

    @property
    def needs_training(self) -> bool:
        return "run" in signature(self.function).parameters


MEASURES: dict[str, Instrument] = {}


def measure[Function: Callable[..., Value]](kind: Kind) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        MEASURES[function.__name__] = Instrument(kind, function)
        return function

    return register


@dataclass(frozen=True)
class Measure:
    of: str
    arguments: Mapping[str, Any]
    untrained: bool = False  # on the weights that the run began with

    @property
    def kind(self) -> Kind:
        return MEASURES[self.of].kind

    @property
    def is_text(self) -> bool:
        return self.kind in ("text", "tokens")

    def take(self, subject: Run | LanguageModel) -> Value:
        instrument = MEASURES[self.of]
        if isinstance(subject, Run):
            run = _at_the_start(subject) if self.untrained else subject
            subject = run if instrument.needs_training else run.snapshot
        elif instrument.needs_training or self.untrained:
            raise DaniError("This model came with no record of its training.")
        with one_thread(), np.errstate(all="ignore"):  # an overflow is among the things to be measured
            return instrument.function(subject, **self.arguments)


def _at_the_start(run: Run) -> Run:
    return replace(run, snapshot=new_run(run.snapshot.corpus.parts[0], run.choices).snapshot)
