"""From gradients to changes in the weights."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from dani_model.arrays import Floats
from dani_model.networks.layers import Gradients, Rows, Weights, dense
from dani_model.settings import Settings
from dani_model.training.threads import side_by_side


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


class Muon:
    """Moves each matrix in the layers along its momentum, made orthogonal so that rare directions count as much as
    common ones. Tables, gains and biases are no maps between two spaces, and are left to AdamW.
    """

    MOMENTUM, ADAMW_PACE = 0.95, 0.75

    def __init__(self, weights: Weights, decay: float) -> None:
        matrices = [name for name, weight in weights.items() if name.startswith("layer") and weight.ndim == 2]
        self._rest = AdamW({name: weight for name, weight in weights.items() if name not in matrices}, decay)
        self.memory = self._rest.memory | {f"{name}.sum": np.zeros_like(weights[name]) for name in matrices}
        self._decay = decay
        self._alike: dict[tuple[int, ...], list[str]] = {}  # matrices of one size are made orthogonal together
        for name in matrices:
            self._alike.setdefault(_wide(weights[name]).shape, []).append(name)

    def update(self, weights: Weights, gradients: Gradients, rate: float, step: int) -> None:
        def move(names: list[str]) -> None:
            directions = []
            for name in names:
                sums, gradient = self.memory[f"{name}.sum"], dense(gradients[name], weights[name])
                sums *= self.MOMENTUM
                sums += gradient
                directions.append(_wide(gradient + self.MOMENTUM * sums))  # Nesterov's look ahead
            for name, direction in zip(names, orthogonalised(np.stack(directions)), strict=True):
                inputs, outputs = weights[name].shape
                weight = _wide(weights[name])
                weight *= 1 - rate * self._decay
                weight -= rate * max(1, outputs / inputs) ** 0.5 * direction

        rest = {name: gradient for name, gradient in gradients.items() if f"{name}.squares" in self.memory}

        def half(first: bool) -> None:
            for names in self._alike.values():
                if share := names[: len(names) // 3] if first else names[len(names) // 3 :]:
                    move(share)
            if first:  # which takes about as long as a third of the matrices
                self._rest.update(weights, rest, self.ADAMW_PACE * rate, step)

        side_by_side(half, [True, False])


def orthogonalised(x: Floats) -> Floats:
    """(M, A, B) with A ≤ B: each matrix with its singular values brought close to 1, by Newton-Schulz iteration."""
    x /= np.sqrt(np.einsum("mab,mab->m", x, x))[:, None, None] + 1e-12
    for _ in range(5):
        gram = x @ x.mT.copy()
        x = 3.4445 * x + (-4.7750 * gram + 2.0315 * (gram @ gram)) @ x
    return x


def _wide(matrix: Floats) -> Floats:
    return matrix.T if matrix.shape[0] > matrix.shape[1] else matrix


OPTIMIZERS: dict[str, Callable[[Weights, float], Optimizer]] = {"sgd": GradientDescent, "adamw": AdamW, "muon": Muon}


def create_optimizer(settings: Settings, weights: Weights) -> Optimizer:
    return OPTIMIZERS[settings.optimizer](weights, settings.weight_decay)
