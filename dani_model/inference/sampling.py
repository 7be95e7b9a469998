"""From a network's scores to one chosen token."""

import math
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, Self

import numpy as np

from dani_model.arrays import Floats
from dani_model.messages import DaniError
from dani_model.networks.layers import softmax

MOST_TOKENS = 8000
TEXT_TEMPERATURE = 0.8


@dataclass(frozen=True)
class Sampling:
    temperature: float = 0.0  # 0 is greedy: always the most probable token
    top_k: int = 0  # keep only the k most probable; 0 keeps all
    top_p: float = 1.0  # keep the fewest whose probabilities reach p
    max_tokens: int | None = None  # by default, a little more than the longest reply in training
    undecided: bool = field(default=False, compare=False)  # the user has left the temperature to Dani

    def __post_init__(self) -> None:
        if not 0 <= self.temperature < math.inf:
            raise DaniError("The temperature must be a number from 0 up. At 0, the most probable token always wins.")
        if self.top_k < 0:
            raise DaniError("Top-k must be 0, which keeps every token, or more.")
        if not 0 < self.top_p <= 1:
            raise DaniError("Top-p must be above 0 and at most 1.")
        if self.max_tokens is not None and not 1 <= self.max_tokens <= MOST_TOKENS:
            raise DaniError("The length of a reply must be from 1 to {most} tokens.", most=MOST_TOKENS)

    @classmethod
    def chosen(cls, **given: Any) -> Self:
        """From what a user gave, None meaning nothing. Top-k or top-p alone asks for sampling at temperature 1."""
        given = {name: value for name, value in given.items() if value is not None}
        narrows = given.get("top_k", 0) != 0 or given.get("top_p", 1) != 1
        return cls(**{"temperature": float(narrows), **given}, undecided=not (narrows or "temperature" in given))

    def decided(self, for_text: bool) -> Self:
        """The likeliest continuation of a text soon goes round in circles, so a model of text draws its tokens."""
        return replace(self, temperature=TEXT_TEMPERATURE * for_text, undecided=False) if self.undecided else self

    @property
    def greedy(self) -> bool:
        return self.temperature == 0

    def chances(self, logits: Floats) -> Floats:
        """(V,) -> (V,): each token's chance of being drawn, after temperature, then top-k, then top-p."""
        if self.greedy:
            return np.where(np.arange(len(logits)) == logits.argmax(), 1.0, 0.0)
        behind = logits.astype(np.float64) - logits.max()
        # exp(−800) is already zero, so the floor changes nothing, and a tiny temperature cannot overflow.
        chances = softmax(np.maximum(behind, -800 * self.temperature) / self.temperature)
        order = np.argsort(-logits, kind="stable")
        kept = order[: self.top_k or None]
        running = chances[kept].cumsum() / chances[kept].sum()
        if self.top_p < 1:
            kept = kept[: np.searchsorted(running, self.top_p) + 1]
        result = np.zeros_like(chances)
        result[kept] = chances[kept] / chances[kept].sum()
        return result

    def choose(self, logits: Floats, rng: Random) -> tuple[int, float | None]:
        """A column, and the draw that picked it: a point on the line of chances, laid out from the most probable."""
        if self.greedy:
            return int(logits.argmax()), None
        order = np.argsort(-logits, kind="stable")
        running = self.chances(logits)[order].cumsum()
        draw = rng.random()
        return int(order[np.searchsorted(running, draw * running[-1])]), draw


GREEDY = Sampling()
