"""What every network can do. Training, chat, evaluation and the inspector know a network only through this."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, Protocol, Self

import numpy as np

from dani_model.arrays import Floats, Ints
from dani_model.data.sequences import Batch
from dani_model.networks.layers import Gradients, Weights
from dani_model.settings import Settings
from dani_model.tokenizers.vocabulary import UNKNOWN, Vocabulary


@dataclass(frozen=True)
class Feature:
    """One vector that goes into a prediction, and where it came from."""

    origin: Literal["question mean", "question", "start", "reply", "empty"]
    place: int  # "question": which word, from 0. "reply" and "empty": how many tokens back, from 1.
    values: Floats


@dataclass(frozen=True)
class Anatomy:
    """One prediction, laid open. pushes.sum(axis=0) + bias is the logits."""

    features: tuple[Feature, ...]
    activations: Floats  # (U,) for each of the network's units
    pushes: Floats  # (U, V) what each unit adds to each logit
    bias: Floats  # (V,)
    logits: Floats  # (V,)
    unit_inputs: Floats | None = None  # (features + 1, U) what each feature, then the bias, adds to each unit's input
    attention: Floats | None = None  # (layers, heads, features) how much this prediction looks at each feature
    layer_logits: Floats | None = None  # (layers + 1, V) the prediction at the embedding and after each layer


@dataclass(frozen=True)
class Forward:
    """A forward pass over the N reply tokens of a batch. It owns its activations, so threads can share weights."""

    logits: Floats  # (N, V)
    hidden: Floats  # (N, H) what the output layer read
    backward: Callable[[Floats], Gradients]  # from the gradient of the logits
    activations: Callable[[], Floats]  # (N, U)
    anatomy: Callable[[int], Anatomy]  # of one of the N predictions


class Decoder(Protocol):
    """Writes the replies to B questions, a token at a time, for any number of tokens."""

    def step(self, previous: Ints) -> Floats:
        """(B,) the ids just written, or START the first time -> (B, V) the logits of the next."""

    def keep(self, rows: Ints) -> None:
        """Carries on with only these of the B replies."""


@dataclass(frozen=True, eq=False)
class Network(ABC):
    """Every network has the weights "embedding" (a row per token id), "output" (H, V) and "output_bias" (V,).

    It computes in the type of its weights: float32, or float64 when gradients are checked.
    """

    settings: Settings
    vocabulary: Vocabulary
    weights: Weights
    silenced: frozenset[int] = frozenset()  # units held at zero

    blank: ClassVar[int] = UNKNOWN  # the id that stands for a reply token taken out

    @classmethod
    @abstractmethod
    def shapes(cls, settings: Settings, vocabulary: Vocabulary) -> dict[str, tuple[int, ...]]:
        """Each weight's shape, from the input to the output. A larger vocabulary only appends rows or columns."""

    @classmethod
    @abstractmethod
    def create(cls, settings: Settings, vocabulary: Vocabulary, examples: Batch, rng: np.random.Generator) -> Self:
        """An untrained network for these training examples."""

    @classmethod
    @abstractmethod
    def working_numbers(cls, settings: Settings, tokens: int) -> int:
        """Roughly how many numbers the layers hold while they learn one exchange of that many tokens."""

    @property
    @abstractmethod
    def units(self) -> tuple[str, ...]:
        """The names of the U parts whose pushes add up to a logit."""

    @abstractmethod
    def forward(self, batch: Batch, rng: np.random.Generator | None = None) -> Forward:
        """With a generator, as in training, dropout is on."""

    @abstractmethod
    def decoder(self, batch: Batch) -> Decoder:
        """For the batch's questions; its replies are not read."""

    @property
    def heads(self) -> tuple[int, ...]:
        """The units that are attention heads, layer by layer, in the order of `Anatomy.attention`."""
        return ()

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

    def grown(self, vocabulary: Vocabulary, examples: Batch, rng: np.random.Generator) -> Self:
        """The same network with untrained rows and columns for the new tokens."""
        larger = self.create(self.settings, vocabulary, examples, rng)
        overlay(self.weights, larger.weights)
        return larger


def overlay(smaller: Weights, larger: Weights) -> None:
    """Writes each array over the leading corner of its namesake."""
    for name, values in smaller.items():
        larger[name][tuple(map(slice, values.shape))] = values
