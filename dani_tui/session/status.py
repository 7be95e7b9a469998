"""What the training thread publishes."""

from dataclasses import dataclass

from dani_model.data.examples import Exchange
from dani_model.evaluation.comparison import SideEffects
from dani_model.inference.generation import Reply
from dani_model.inference.model import LanguageModel
from dani_model.messages import Note
from dani_model.storage.library import Library
from dani_model.training.run import Run


@dataclass(frozen=True, eq=False)
class Teaching:
    exchange: Exchange
    probabilities: tuple[float, ...] = ()  # of the whole answer, as the drill goes on
    said: str | None = None  # the network's reply once it is over
    effects: SideEffects | None = None


@dataclass(frozen=True, eq=False)
class Status:
    library: Library
    run: Run | None = None  # without the optimizer's memory
    serial: int = 0  # rises whenever another run takes this one's place
    opening: bool = True
    attempted: Library | None = None  # the last one that failed to open
    notes: tuple[Note, ...] = ()  # the latest that the user should hear, such as which runs were removed
    paused: bool = False
    slow: bool = False
    tokens_per_second: float = 0.0
    seconds_left: float | None = None
    sample: Reply | None = None
    teaching: Teaching | None = None
    bare: LanguageModel | None = None  # in place of a run, a model that came with no record of its training

    @property
    def model(self) -> LanguageModel | None:
        return self.run.snapshot if self.run else self.bare

    @property
    def unfinished(self) -> bool:
        return self.run is not None and not self.run.finished and not self.run.diverged

    @property
    def training(self) -> bool:
        return self.unfinished and not self.paused
