"""One layer of the transformer. Attention, then a feed-forward block: each reads the stream and adds to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from dani_model.arrays import Floats, Ints
from dani_model.networks.layers import Weights, linear
from dani_model.networks.transformer.attention import Attended, Cache, attend, rotate
from dani_model.networks.transformer.packing import Group

EXPANSION = 2  # feed-forward units for each number of the width


def block_shapes(width: int) -> dict[str, tuple[int, ...]]:
    return {
        "attention": (width, 3 * width),
        "merge": (width, width),
        "expand": (width, EXPANSION * width),
        "expand_bias": (EXPANSION * width,),
        "contract": (EXPANSION * width, width),
    }


def inverse_size(x: Floats) -> Floats:
    """(..., C) -> (..., 1): 1 / √mean(x²)."""
    inverse: Floats = (np.vecdot(x, x)[..., None] / x.shape[-1] + 1e-5) ** -0.5
    return inverse


def normalise(x: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
    """(T, C) -> (T, C): y = x / √mean(x²). It needs no gain of its own, as a matrix always follows."""
    scale = inverse_size(x)
    y = x * scale

    def backward(d_y: Floats) -> Floats:
        d_y -= y * (np.vecdot(d_y, y)[:, None] / y.shape[1])  # moving along y changes nothing
        d_y *= scale
        return d_y

    return y, backward


@dataclass(frozen=True)
class Block:
    """A pass through one layer, for the R rows that were wanted."""

    stream: Floats  # (R, C) after the layer
    heads: Floats  # (R, C) the heads' results, before they are merged
    fed: Floats  # (R, C) what the feed-forward block added
    attended: Attended
    backward: Callable[[Floats], tuple[Floats, Weights]]


def block(
    x: Floats,
    weights: Weights,
    groups: Sequence[Group],
    turns: Floats,
    past: Sequence[Cache] | None,
    wanted: Ints | slice,
    silent: Sequence[bool],
) -> Block:
    """(T, C) -> (R, C). `silent` has a flag for each head, then one for the feed-forward block."""
    heads = len(silent) - 1
    normal, normal_backward = normalise(x)
    qkv = (normal @ weights["attention"]).reshape(len(x), 3, heads, -1)
    rotate(qkv, turns)
    if any(silent):
        qkv[:, 2, np.flatnonzero(silent[:-1])] = 0  # a head without values has nothing to add
    attended = attend(qkv, groups, past)
    mixed = attended.mixed[wanted]
    middle = mixed @ weights["merge"]
    middle += x[wanted]

    middle_normal, middle_backward = normalise(middle)
    units, expand_backward = linear(middle_normal, weights["expand"], weights["expand_bias"])
    active = units > (np.inf if silent[-1] else 0)
    units *= active  # ReLU
    fed = units @ weights["contract"]

    def backward(d_stream: Floats) -> tuple[Floats, Weights]:
        d_units = d_stream @ weights["contract"].T
        d_units *= active
        d_middle_normal, d_expand, d_expand_bias = expand_backward(d_units)
        d_middle = middle_backward(d_middle_normal)
        d_middle += d_stream  # a residual connection hands its gradient straight back

        d_mixed = np.zeros_like(x)
        d_mixed[wanted] = d_middle @ weights["merge"].T
        d_qkv = attended.backward(d_mixed)
        if any(silent):
            d_qkv[:, 2, np.flatnonzero(silent[:-1])] = 0
        rotate(d_qkv, turns.conj())  # turning back
        d_qkv = d_qkv.reshape(len(x), -1)
        d_x = normal_backward(d_qkv @ weights["attention"].T)
        d_x[wanted] += d_middle
        return d_x, {
            "attention": normal.T @ d_qkv,
            "merge": mixed.T @ d_middle,
            "expand": d_expand,
            "expand_bias": d_expand_bias,
            "contract": units.T @ d_stream,
        }

    return Block(middle + fed, mixed, fed, attended, backward)
