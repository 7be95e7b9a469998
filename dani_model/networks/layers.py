"""The pieces that both networks are made of. Each returns its output and the function that sends a gradient back."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dani_model.arrays import Floats, Ints
from dani_model.messages import DaniError


class Rows(NamedTuple):
    """The gradient of a table of which only some rows were used."""

    indices: Ints  # (R,) distinct
    values: Floats  # (R, C)


Weights = dict[str, Floats]
Gradients = dict[str, Floats | Rows]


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


def linear(x: Floats, weight: Floats, bias: Floats) -> tuple[Floats, Callable[[Floats], tuple[Floats, Floats, Floats]]]:
    """(N, A) -> (N, B): y = x W + b. Going back gives the gradients of x, W and b."""
    y = x @ weight
    y += bias

    def backward(d_y: Floats) -> tuple[Floats, Floats, Floats]:
        return d_y @ weight.T, x.T @ d_y, np.ones(len(d_y), d_y.dtype) @ d_y

    return y, backward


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
