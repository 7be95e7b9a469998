"""What every network can do. Training, chat, evaluation and the inspector know a network only through this."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar, Protocol, Self

import numpy as np

from dani_model.arrays import Floats, Ints, Ragged
from dani_model.data.sequences import Batch
from dani_model.messages import DaniError
from dani_model.networks.layers import Gradients, Weights
from dani_model.networks.presets import Shape
from dani_model.networks.trace import Trace
from dani_model.settings import Choices, Settings
from dani_model.text import clean
from dani_model.tokenizers.templates import RoleTokens, TrainingTemplate
from dani_model.tokenizers.vocabulary import UNKNOWN, Vocabulary


@dataclass(frozen=True, repr=False)
class Forward:
    """A forward pass over the N target tokens of a batch. It owns its activations, so threads can share weights."""

    logits: Floats  # (N, V)
    hidden: Floats  # (N, H) what the output layer read
    backward: Callable[[Floats], Gradients]  # from the gradient of the logits
    activations: Callable[[], Floats]  # (N, U)
    trace: Callable[[int], Trace]  # of one of the N predictions


class Decoder(Protocol):
    """Writes the replies to B prompts, a token at a time, for any number of tokens."""

    def step(self, previous: Ints | None) -> Floats:
        """(B,) the ids just written, or None the first time -> (B, V) the logits of the next."""

    def keep(self, rows: Ints) -> None:
        """Carries on with only these of the B replies."""


@dataclass(frozen=True, eq=False, repr=False)
class Network(ABC):
    """Every network has the weight "embedding", with a row for each token id.

    It computes in the type of its weights: float32, or float64 when gradients are checked.
    """

    settings: Settings
    vocabulary: Vocabulary
    weights: Weights
    silenced: frozenset[int] = frozenset()  # units held at zero

    template: ClassVar[TrainingTemplate] = RoleTokens()  # how it is trained to read a conversation
    tokenizing: ClassVar[Choices] = {}  # its defaults for "tokens" and "vocabulary"
    blank: ClassVar[int | None] = UNKNOWN  # the id that stands for a reply token taken out, if any does
    causal: ClassVar[bool] = False  # it reads its own reply just as it reads a prompt
    batches_by_length: ClassVar[bool] = False  # it is quicker on sequences of equal length
    drill: ClassVar[tuple[int, float]] = (120, 0.12)  # the steps that teach an exchange, and their share of the rate

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.size:,} weights>"

    @classmethod
    @abstractmethod
    def shapes(cls, settings: Settings, vocabulary: Vocabulary) -> dict[str, tuple[int, ...]]:
        """Each weight's shape, from the input to the output. A larger vocabulary only appends rows or columns."""

    @property
    @abstractmethod
    def units(self) -> tuple[str, ...]:
        """The names of the U parts whose contributions add up to a logit."""

    @abstractmethod
    def forward(self, batch: Batch, rng: np.random.Generator | None = None) -> Forward:
        """With a generator, as in training, dropout is on."""

    @classmethod
    def defaults(cls, choices: Choices, shape: Shape) -> Choices:
        """The settings that suit a corpus of that shape, given those that the user chose."""
        return {"optimizer": "adamw", "rate": 0.01}

    @classmethod
    def spread(cls, name: str, shape: tuple[int, ...], settings: Settings) -> float:
        """The standard deviation of a weight's first values."""
        return float(shape[-1] ** -0.5)

    @classmethod
    def create(cls, settings: Settings, vocabulary: Vocabulary, rng: np.random.Generator) -> Self:
        """An untrained network."""
        weights: Weights = {
            name: rng.normal(0, cls.spread(name, shape, settings), shape).astype(np.float32)
            for name, shape in cls.shapes(settings, vocabulary).items()
        }
        return cls(settings, vocabulary, weights)

    @classmethod
    def working_numbers(cls, settings: Settings, tokens: int) -> int:
        """Roughly how many numbers the layers hold while they learn one sequence of that many tokens."""
        return 0

    def trace(self, batch: Batch) -> Trace:
        """Of the batch's last prediction."""
        return self.forward(batch).trace(len(batch.targets.ids) - 1)

    def decoder(self, batch: Batch) -> Decoder:
        """For the batch's prompts; its targets are not read."""
        return _Rereader(self, batch)

    def unit_named(self, name: str) -> int:
        if name not in self.units:
            names = ", ".join(self.units[:3])
            raise DaniError(
                "This network has no unit called {unit}. It has {names}…", unit=clean(name)[:40], names=names
            )
        return self.units.index(name)

    @property
    def heads(self) -> tuple[int, ...]:
        """The units that are attention heads, layer by layer, in the order of `Trace.attention`."""
        return ()

    def reads_spelling(self, word: str) -> bool:
        """Whether it makes something of this word's letters, although the word is not in its vocabulary."""
        return False

    def word_vectors(self) -> Floats:
        """(len(vocabulary), C) the vector that stands for each token."""
        return self.weights["embedding"]

    @property
    def size(self) -> int:
        return sum(weight.size for weight in self.weights.values())

    def copy(self, writeable: bool) -> Self:
        weights = {name: weight.copy() for name, weight in self.weights.items()}
        for weight in weights.values():
            weight.flags.writeable = writeable
        return replace(self, weights=weights)

    def grown(self, vocabulary: Vocabulary, rng: np.random.Generator) -> Self:
        """The same network with untrained rows and columns for the new tokens."""
        larger = self.create(self.settings, vocabulary, rng)
        overlay(self.weights, larger.weights)
        return larger


def overlay(smaller: Weights, larger: Weights) -> None:
    """Writes each array over the leading corner of its namesake."""
    for name, values in smaller.items():
        larger[name][tuple(map(slice, values.shape))] = values


class _Rereader:
    """The decoder that any network can use: for each new token, it reads all the earlier ones again."""

    def __init__(self, network: Network, batch: Batch) -> None:
        self._network, self._prompts, self._unknown_words = network, batch.prompts, batch.unknown_words
        self._targets: Ints = np.full((len(batch), 1), UNKNOWN)  # the last is the one to predict, and is never read

    def step(self, previous: Ints | None) -> Floats:
        if previous is not None:
            self._targets = np.insert(self._targets, -1, previous, axis=1)
        count, length = self._targets.shape
        targets = Ragged.packed(self._targets.ravel(), np.full(count, length))
        batch = Batch.joined(self._prompts, targets, self._unknown_words)
        return self._network.forward(batch).logits[length - 1 :: length]

    def keep(self, rows: Ints) -> None:
        self._prompts, self._targets = self._prompts.take(rows), self._targets[rows]
