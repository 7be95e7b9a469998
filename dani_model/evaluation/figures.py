"""Scores with their 95 % intervals. The exchange is the unit of chance: its tokens stand or fall together."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dani_model.arrays import Floats
from dani_model.networks.loss import Forced

Z = 1.96


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float  # infinite for the loss of a single exchange


@dataclass(frozen=True)
class Figures:
    """How one method did on one split. A figure that does not apply is None."""

    loss: Estimate | None = None
    perplexity: Estimate | None = None
    next_token_accuracy: Estimate | None = None
    first_token_accuracy: Estimate | None = None
    exact_reply: Estimate | None = None
    bits_per_character: Estimate | None = None  # for plain text


def figures(forced: Forced, replies_right: Sequence[bool]) -> Figures:
    """Plain text has no replies to get right, and no question to choose a first token from."""
    loss = mean(np.bincount(forced.owners, forced.losses), np.bincount(forced.owners, forced.sayable))
    with np.errstate(over="ignore"):
        perplexity = Estimate(*np.exp([loss.value, loss.low, loss.high]).tolist())
    tokens = share(np.bincount(forced.owners, forced.right), np.bincount(forced.owners))
    if not replies_right:
        return Figures(loss, perplexity, tokens)
    return Figures(loss, perplexity, tokens, share(forced.right[first_tokens(forced)]), share(replies_right))


def first_tokens(forced: Forced) -> NDArray[np.bool_]:
    """(N,) true where a reply begins."""
    first: NDArray[np.bool_] = np.diff(forced.owners, prepend=-1) > 0
    return first


def mean(totals: ArrayLike, counts: ArrayLike) -> Estimate:
    """The mean per token of something never negative, from each exchange's total and number of tokens."""
    totals, counts = np.asarray(totals, float), np.asarray(counts, float)
    value, variance = _ratio(totals, counts)
    margin = _student(len(counts) - 1) * math.sqrt(variance) if len(counts) > 1 else math.inf
    return Estimate(value, max(0.0, value - margin), value + margin)


def share(hits: ArrayLike, tries: ArrayLike = 1) -> Estimate:
    """Wilson's interval, from the hits and tries of each exchange."""
    hits, tries = np.broadcast_arrays(np.asarray(hits, float), np.asarray(tries, float))
    value, variance = _ratio(hits, tries)
    # As many independent tries as would vary this much: no fewer than the exchanges, no more than the tokens.
    worth = value * (1 - value) / variance if variance else 0
    n = float(np.clip(worth, len(tries), tries.sum()))
    centre = (value + Z * Z / (2 * n)) / (1 + Z * Z / n)
    margin = Z * math.sqrt(value * (1 - value) / n + Z * Z / (4 * n * n)) / (1 + Z * Z / n)
    return Estimate(value, max(0.0, min(value, centre - margin)), min(1.0, max(value, centre + margin)))


def _ratio(totals: Floats, counts: Floats) -> tuple[float, float]:
    """Σ totals / Σ counts, and its variance over samples of exchanges."""
    value, n = float(totals.sum() / counts.sum()), len(counts)
    return value, float(np.square(totals - value * counts).sum() / counts.sum() ** 2) * n / max(1, n - 1)


def _student(freedom: int) -> float:
    """Student's t for 95 %, to within 1 % from three degrees of freedom up."""
    return {1: 12.71, 2: 4.30}.get(freedom, Z + 2.37 / freedom + 2.82 / freedom**2 + 2.56 / freedom**3)
