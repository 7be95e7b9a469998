"""From gradients to changes in the weights."""

from typing import Protocol

import numpy as np

from dani_model.arrays import Floats
from dani_model.networks.layers import Gradients, Rows, Weights
from dani_model.settings import Settings


class Optimizer(Protocol):
    memory: Weights  # all that it remembers between steps; zeros at first

    def update(self, weights: Weights, gradients: Gradients, rate: float, step: int) -> None:
        """Changes the weights in place. `step` counts from 1. The gradients may be overwritten."""


class GradientDescent:
    """w ← w − rate × (gradient + decay × w)."""

    def __init__(self, weights: Weights, decay: float) -> None:
        self.memory: Weights = {}
        self._decay = decay

    def update(self, weights: Weights, gradients: Gradients, rate: float, step: int) -> None:
        for name, gradient in gradients.items():
            rows, values = gradient if isinstance(gradient, Rows) else (slice(None), gradient)
            weight = weights[name]
            if self._decay and weight.ndim > 1:
                values += self._decay * weight[rows]
            values *= rate
            weight[rows] -= values


class AdamW:
    """Steps along a running mean of each gradient, divided by the root of a running mean of its square."""

    BETA_1, BETA_2, EPSILON = 0.9, 0.99, 1e-7

    def __init__(self, weights: Weights, decay: float) -> None:
        self.memory = {
            f"{name}.{kind}": np.zeros_like(weights[name]) for name in weights for kind in ("sum", "squares")
        }
        self._decay = decay

    def update(self, weights: Weights, gradients: Gradients, rate: float, step: int) -> None:
        # The memory holds fading sums, which are cheaper to keep. These are the totals that turn them into means.
        count_1, count_2 = ((1 - beta**step) / (1 - beta) for beta in (self.BETA_1, self.BETA_2))
        for name, gradient in gradients.items():
            weight, sums, squares = weights[name], self.memory[f"{name}.sum"], self.memory[f"{name}.squares"]
            if isinstance(gradient, Rows):
                # Only the rows that were read change. Their earlier gradients are stale, so they get no running mean.
                rows, values = gradient
                some, their_squares = weight.take(rows, axis=0), squares.take(rows, axis=0)
                self._move(some, values, values, their_squares, rate, count_2**0.5)
                weight[rows], squares[rows] = some, their_squares
            else:
                sums *= self.BETA_1
                sums += gradient
                self._move(weight, sums, gradient, squares, rate, count_2**0.5 / count_1)

    def _move(self, weight: Floats, sums: Floats, gradient: Floats, squares: Floats, rate: float, scale: float) -> None:
        """w ← w − rate × (scale × sums / √squares + decay × w), all in place."""
        change = np.square(gradient)
        squares *= self.BETA_2
        squares += change
        np.sqrt(squares, out=change)
        change += self.EPSILON
        np.divide(sums, change, out=change)
        change *= rate * scale
        if self._decay and weight.ndim > 1:
            weight *= 1 - rate * self._decay
        weight -= change


def create_optimizer(settings: Settings, weights: Weights) -> Optimizer:
    return (AdamW if settings.optimizer == "adamw" else GradientDescent)(weights, settings.weight_decay)
