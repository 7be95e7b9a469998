"""The table of measures. Each is a function of a run, and its other parameters are its fields in a lesson file."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from inspect import Parameter, signature
from typing import Any, Literal, TypeVar

import numpy as np

from dani_model.lessons.conditions import Value
from dani_model.training.machine import one_thread
from dani_model.training.run import Run, new_run

Kind = Literal["count", "number", "share", "text", "tokens"]
Function = TypeVar("Function", bound=Callable[..., Value])


@dataclass(frozen=True)
class Instrument:
    kind: Kind
    function: Callable[..., Value]

    @property
    def fields(self) -> list[Parameter]:
        return list(signature(self.function).parameters.values())[1:]


MEASURES: dict[str, Instrument] = {}


def measure(kind: Kind) -> Callable[[Function], Function]:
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

    def take(self, run: Run) -> Value:
        if self.untrained:
            run = replace(run, snapshot=new_run(run.snapshot.corpus, run.choices).snapshot)
        with one_thread(), np.errstate(all="ignore"):  # an overflow is among the things to be measured
            return MEASURES[self.of].function(run, **self.arguments)
