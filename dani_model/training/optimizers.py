"""From gradients to changes in the weights."""

from typing import Protocol

import numpy as np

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

    BETA_1, BETA_2, EPSILON = 0.9, 0.99, 1e-8

    def __init__(self, weights: Weights, decay: float) -> None:
        self.memory = {
            f"{name}.{kind}": np.zeros_like(weights[name]) for name in weights for kind in ("mean", "square")
        }
        self._decay = decay

    def update(self, weights: Weights, gradients: Gradients, rate: float, step: int) -> None:
        # Both means start at zero, and so run low at first. This makes up for it.
        corrected = rate * (1 - self.BETA_2**step) ** 0.5 / (1 - self.BETA_1**step)
        for name, gradient in gradients.items():
            rows, values = gradient if isinstance(gradient, Rows) else (slice(None), gradient)
            weight, means, squares = weights[name], self.memory[f"{name}.mean"], self.memory[f"{name}.square"]
            mean = means[rows] = self.BETA_1 * means[rows] + (1 - self.BETA_1) * values
            square = squares[rows] = self.BETA_2 * squares[rows] + (1 - self.BETA_2) * values * values
            if self._decay and weight.ndim > 1:
                weight[rows] *= 1 - rate * self._decay
            weight[rows] -= corrected * mean / (np.sqrt(square) + self.EPSILON)


def create_optimizer(settings: Settings, weights: Weights) -> Optimizer:
    return (AdamW if settings.optimizer == "adamw" else GradientDescent)(weights, settings.weight_decay)
