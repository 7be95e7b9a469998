"""Multi-head self-attention: each token takes a weighted mean of what the tokens that it can see have to offer.

Shapes: G exchanges in a group, L tokens of each that are looking, S that are looked at (more than L with a cache).
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dani_model.arrays import Floats, Ints
from dani_model.networks.transformer.packing import Group

SLOWEST_TURN = 1 / 1000  # radians per place, roughly, for the last pair of numbers in a head


class Cache(NamedTuple):
    """What later tokens need of a group's earlier ones, in one layer."""

    keys: Floats  # (H, G, S, D)
    values: Floats  # (H, G, S, D)


class Attended(NamedTuple):
    mixed: Floats  # (T, C) the heads' results side by side
    patterns: list[Floats]  # for each group, (H, G, L, S) how much each token looks at each other
    caches: list[Cache]
    backward: Callable[[Floats], Floats]


def attend(qkv: Floats, groups: Sequence[Group], past: Sequence[Cache] | None = None) -> Attended:
    """(T, 3, H, D) queries, keys and values -> softmax(q kᵀ / √D + mask) v, within each exchange."""
    mixed = np.empty_like(qkv[:, 0])
    scale = qkv.shape[-1] ** -0.5
    patterns, caches = [], []
    for index, group in enumerate(groups):
        q, k, v = _by_head(qkv, group)
        if past:
            k, v = np.concatenate([past[index].keys, k], axis=2), np.concatenate([past[index].values, v], axis=2)
        scores = _dots(k, q)  # (S, H, G × L)
        scores *= scale
        if group.mask is not None:
            scores += group.mask
        scores -= scores.max(axis=0)
        np.exp(scores, out=scores)
        scores /= scores.sum(axis=0)
        np.matmul(_matrices(scores, group), v, out=_by_head(mixed, group))
        patterns.append(scores)
        caches.append(Cache(k, v))

    def backward(d_mixed: Floats) -> Floats:
        d_qkv, d_mixed = np.empty_like(qkv), d_mixed.reshape(mixed.shape)
        for group, pattern in zip(groups, patterns, strict=True):
            (q, k, v), (d_q, d_k, d_v) = _by_head(qkv, group), _by_head(d_qkv, group)
            d_out = _by_head(d_mixed, group)
            np.matmul(_matrices(pattern, group).mT, d_out, out=d_v)
            d_scores = _dots(v, d_out)
            d_scores -= np.einsum("shl,shl->hl", d_scores, pattern)  # softmax′: p × (d − Σ p d)
            d_scores *= pattern
            d_scores *= scale
            np.matmul(_matrices(d_scores, group), k, out=d_q)
            np.matmul(_matrices(d_scores, group).mT, q, out=d_k)
        return d_qkv

    return Attended(mixed.reshape(len(qkv), -1), list(map(_matrices, patterns, groups)), caches, backward)


def turns(places: Ints, heads: int, size: int, dtype: np.dtype) -> Floats:
    """(T,) -> (T, 2 H, D // 2) unit complex numbers: how far `rotate` turns each pair of numbers at each place."""
    table = _turn_table(1 << int(places.max()).bit_length(), heads, size, dtype)
    return table.take(places, axis=0)


@lru_cache(maxsize=16)
def _turn_table(places: int, heads: int, size: int, dtype: np.dtype) -> Floats:
    speeds = SLOWEST_TURN ** (np.arange(size // 2) / max(1, size // 2))
    angles = np.arange(places)[:, None, None] * np.tile(speeds, (2 * heads, 1))
    table: Floats = np.exp(1j * angles).astype(np.result_type(dtype, np.complex64))
    return table


def rotate(qkv: Floats, by: Floats) -> None:
    """Turns queries and keys in place, so that q · k depends on how far apart two tokens are (rotary positions)."""
    pairs = qkv.reshape(len(qkv), -1, qkv.shape[-1])[:, : by.shape[1], : 2 * by.shape[2]].view(by.dtype)
    pairs *= by


def _by_head(packed: Floats, group: Group) -> Floats:
    """A view of a group's rows: (T, H, D) -> (H, G, L, D), or (T, 3, H, D) -> (3, H, G, L, D)."""
    block = packed[group.rows].reshape(len(group.members), -1, *packed.shape[1:])
    return block.transpose(2, 0, 1, 3) if packed.ndim == 3 else block.transpose(2, 3, 0, 1, 4)


def _dots(seen: Floats, looking: Floats) -> Floats:
    """(H, G, S, D), (H, G, L, D) -> (S, H, G × L). With S first, softmax works on long rows, several times faster."""
    heads, count, length, _ = seen.shape
    dots = np.empty((length, heads, count, looking.shape[2]), seen.dtype)
    np.matmul(seen, looking.mT, out=dots.transpose(1, 2, 0, 3))
    return dots.reshape(length, heads, -1)


def _matrices(scores: Floats, group: Group) -> Floats:
    """A view: (S, H, G × L) -> (H, G, L, S)."""
    return scores.reshape(*scores.shape[:2], len(group.members), -1).transpose(1, 2, 3, 0)
