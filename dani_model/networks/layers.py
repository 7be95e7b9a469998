"""The pieces that the networks are made of. Each returns its output and the function that sends a gradient back.

A backward function may overwrite the gradient that it is given.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dani_model.arrays import Floats, Ints
from dani_model.messages import DaniError


class Rows(NamedTuple):
    """The gradient of a table of which only some rows were used."""

    indices: Ints  # (R,) distinct
    values: Floats  # (R, C)


type Weights = dict[str, Floats]
Gradients = dict[str, Floats | Rows]
type Backward = Callable[[Floats], Floats]  # from the gradient of a layer's output to that of its input


def dense(gradient: Floats | Rows, like: Floats) -> Floats:
    if not isinstance(gradient, Rows):
        return gradient
    whole = np.zeros_like(like)
    whole[gradient.indices] = gradient.values
    return whole


def add_rows(indices: Ints, values: Floats, count: int) -> Floats:
    """(N,), (N, C) -> (count, C): the sum of the values that share each index."""
    width = values.shape[-1]
    if width % 2 == 0 and values.dtype == np.float32:  # read as complex numbers, they are half as many to add
        return add_rows(indices, np.ascontiguousarray(values).view(np.complex64), count).view(np.float32)
    total = np.zeros(count * width, values.dtype)
    # add.at is ten times quicker on one dimension than on two.
    np.add.at(total, (indices[:, None] * width + np.arange(width)).ravel(), values.ravel())
    return total.reshape(count, width)


def used_rows(indices: Ints, values: Floats) -> Rows:
    """The gradient of a table, from that of the rows which were read at these indices."""
    used = np.flatnonzero(np.bincount(indices) > 0)
    slots = np.empty(indices.max(initial=0) + 1, np.intp)
    slots[used] = np.arange(len(used))
    return Rows(used, add_rows(slots[indices], values, len(used)))


@dataclass(eq=False)
class Parameters:
    """The layers that have weights, over those whose names start with `prefix`. Going back fills `gradients`."""

    weights: Weights
    gradients: Gradients
    prefix: str

    def weight(self, name: str) -> Floats:
        return self.weights[self.prefix + name]

    def linear(self, name: str, x: Floats) -> tuple[Floats, Backward]:
        """(N, A) -> (N, B): y = x W, plus b if the network has a `name_bias`."""
        name = self.prefix + name
        weight, bias = self.weights[name], self.weights.get(f"{name}_bias")
        y = x @ weight
        if bias is not None:
            y += bias

        def backward(d_y: Floats) -> Floats:
            self.gradients[name] = x.T @ d_y
            if bias is not None:
                self.gradients[f"{name}_bias"] = column_sums(d_y)
            d_x: Floats = d_y @ weight.T
            return d_x

        return y, backward

    def rms_norm(self, name: str, x: Floats, epsilon: float) -> tuple[Floats, Backward]:
        """(N, C) -> (N, C): y = gain × x / √mean(x²)."""
        name = self.prefix + name
        gain = self.weights[name]
        normal, normal_backward = normalise(x, epsilon)

        def backward(d_y: Floats) -> Floats:
            self.gradients[name] = column_sums(d_y * normal)
            return normal_backward(d_y * gain)

        return normal * gain, backward


def unchanged(gradient: Floats) -> Floats:
    """The way back through a layer that was left out."""
    return gradient


def column_sums(x: Floats) -> Floats:
    """(N, C) -> (C,). As a product it is several times quicker than `sum`."""
    sums: Floats = np.ones(len(x), x.dtype) @ x
    return sums


def inverse_size(x: Floats, epsilon: float) -> Floats:
    """(..., C) -> (..., 1): 1 / √mean(x²)."""
    inverse: Floats = (np.vecdot(x, x)[..., None] / x.shape[-1] + epsilon) ** -0.5
    return inverse


def normalise(x: Floats, epsilon: float) -> tuple[Floats, Backward]:
    """(N, C) -> (N, C): y = x / √mean(x²)."""
    scale = inverse_size(x, epsilon)
    y = x * scale

    def backward(d_y: Floats) -> Floats:
        d_y -= y * (np.vecdot(d_y, y)[:, None] / y.shape[1])  # moving along y changes nothing
        d_y *= scale
        return d_y

    return y, backward


def relu(x: Floats) -> tuple[Floats, Backward]:
    """y = max(0, x), in place."""
    active = x > 0
    x *= active
    return x, lambda d_y: np.multiply(d_y, active, out=d_y)


def swiglu(gate: Floats, up: Floats) -> tuple[Floats, Callable[[Floats], tuple[Floats, Floats]]]:
    """y = gate × sigmoid(gate) × up: one number decides how much of another gets through."""
    with np.errstate(over="ignore"):  # 1 / ∞ is 0, as it should be
        sigmoid = 1 / (1 + np.exp(-gate))
    opening = gate * sigmoid
    y = opening * up

    def backward(d_y: Floats) -> tuple[Floats, Floats]:
        return d_y * (y + sigmoid * (up - y)), d_y * opening  # sigmoid′ = sigmoid × (1 − sigmoid)

    return y, backward


def rope(x: Floats, turns: Floats) -> tuple[Floats, Backward]:
    """(T, H, D), in place. Turns each pair of neighbouring numbers by an angle that grows with the token's place.

    A query times a key then depends on how far apart their tokens are. To turn a pair, read it as a complex number.
    """

    def turned(values: Floats, by: Floats) -> Floats:
        pairs = values[..., : 2 * by.shape[-1]].view(by.dtype)
        pairs *= by
        return values

    return turned(x, turns), lambda d_y: turned(d_y, turns.conj())


def rope_turns(places: Ints, heads: int, size: int, theta: float, dtype: np.dtype) -> Floats:
    """(T,) -> (T, H, D // 2) e^(i × place × speed). The pairs' speeds fall from 1 radian a place towards 1 / theta."""
    table = _turn_table(1 << int(places.max()).bit_length(), size // 2, theta, dtype)
    return table.take(places, axis=0).repeat(heads, axis=1)


@lru_cache(maxsize=16)
def _turn_table(places: int, pairs: int, theta: float, dtype: np.dtype) -> Floats:
    speeds = (1 / theta) ** (np.arange(pairs) / max(1, pairs))
    table: Floats = np.exp(1j * (np.arange(places)[:, None, None] * speeds))
    return table.astype(np.result_type(dtype, np.complex64))


def dots(q: Floats, k: Floats) -> Floats:
    """(..., L, D), (..., S, D) -> (..., L, S): q @ k.T, kept in memory with S first, where softmax is far quicker."""
    keys_first = np.empty((k.shape[-2], *q.shape[:-1]), q.dtype)
    products: Floats = np.matmul(q, k.mT, out=keys_first.transpose(*range(1, q.ndim), 0))
    return products


def masked_softmax(scores: Floats, mask: Floats) -> tuple[Floats, Backward]:
    """Softmax along the last axis, in place. The mask is −∞ where the probability must be 0, and 0 elsewhere."""
    scores += mask
    scores -= scores.max(axis=-1, keepdims=True)
    p = np.exp(scores, out=scores)
    p /= p.sum(axis=-1, keepdims=True)

    def backward(d_p: Floats) -> Floats:
        d_p -= np.einsum("...s,...s->...", d_p, p)[..., None]  # softmax′: p × (d − Σ p d)
        d_p *= p
        return d_p

    return p, backward


def softmax(scores: Floats) -> Floats:
    """Scores to probabilities, along the last axis. Subtracting the maximum only stops exp overflowing."""
    if scores.shape[-1] == 0 or not np.isfinite(scores).all():
        raise DaniError("The network's scores are empty or not finite. Train it again with a lower rate.")
    exps = np.exp(scores - scores.max(axis=-1, keepdims=True))
    probabilities: Floats = exps / exps.sum(axis=-1, keepdims=True)
    return probabilities


def cross_entropy(logits: Floats, targets: Ints) -> tuple[Floats, Callable[[Floats], Floats]]:
    """(N, V), (N,) -> (N,): each token's loss, −log softmax(logits)[target]. Overwrites the logits, to spare a copy.

    Going back takes each token's share in the total loss, and gives share × (softmax − one-hot).
    """
    rows = np.arange(len(targets))
    if not (logits.max(initial=0) < 40 and logits[rows, targets].min(initial=0) > -40):
        logits -= logits.max(axis=1, keepdims=True)  # otherwise exp is safe as it is, which saves two passes
    target_scores = logits[rows, targets]
    exps = np.exp(logits, out=logits)
    totals = exps @ np.ones(exps.shape[1], exps.dtype)

    def backward(shares: Floats) -> Floats:
        d_logits: Floats = np.multiply(exps, (shares / totals)[:, None], out=exps)
        d_logits[rows, targets] -= shares
        return d_logits

    return np.log(totals) - target_scores, backward
