"""How the tokens of many sequences meet in attention: packed end to end for a whole pass, or cached while writing.

Shapes: T tokens in all, H query heads sharing K key and value heads, D numbers in a head; G sequences in a group, of
which L tokens look at S.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol, Self

import numpy as np

from dani_model.arrays import Floats, Ints, Ragged

type AttentionBackward = Callable[[Floats], tuple[Floats, Floats, Floats]]  # to the gradients of q, k and v
type Attend = Callable[[Floats, Floats, Floats, Floats], tuple[Floats, Floats, AttentionBackward]]


class Visibility(Protocol):
    """Knows which tokens each of the T can look at."""

    def each(self, attend: Attend, q: Floats, k: Floats, v: Floats) -> tuple[Floats, AttentionBackward]: ...


class Group(NamedTuple):
    """Sequences of one length, which go through attention as one array."""

    rows: slice
    mask: Floats  # (G, L, L)


@dataclass(frozen=True)
class Packing:
    """Sequences laid end to end with no padding, shortest first."""

    starts: Ints  # (B,) the row where each sequence begins
    lengths: Ints  # (B,)
    places: Ints  # (T,) each row's place in its sequence
    groups: list[Group]
    window: int | None  # how many tokens one can see at most, itself included

    @classmethod
    def of(cls, lengths: Ints, window: int | None = None, prefixes: Ints | None = None) -> Self:
        """A token sees those before it. The first `prefixes[b]` tokens of a sequence also see each other."""
        order = np.argsort(lengths, kind="stable")
        ordered, starts = lengths[order], np.empty_like(lengths)
        starts[order] = ordered.cumsum() - ordered
        places = np.arange(ordered.sum()) - starts[order].repeat(ordered)
        horizons = places if prefixes is None else np.maximum(places, prefixes[order].repeat(ordered) - 1)
        groups, row = [], 0
        for length, count in Counter(ordered[ordered > 0].tolist()).items():
            rows = slice(row, row := row + count * length)
            ahead = np.arange(length)[:, None, None] - horizons[rows].reshape(count, length)
            hidden = ahead > 0 if window is None or length <= window else (ahead > 0) | (ahead <= -window)
            groups.append(Group(rows, _mask(hidden).transpose(1, 2, 0)))
        return cls(starts, lengths, places, groups, window)

    def rows(self, tokens: Ragged, skipped: Ints | int = 0) -> Ints:
        """Where these tokens lie, if each row of them follows `skipped` others in its sequence."""
        rows: Ints = (self.starts + skipped).repeat(tokens.lengths) + tokens.places()
        return rows

    def up_to(self, row: int) -> tuple[slice, Floats]:
        """The rows of a sequence as far as this one, and their (S, S) mask."""
        group, count = next(group for group in self.groups if row < group.rows.stop), int(self.places[row]) + 1
        mask = group.mask[(row - group.rows.start) // group.mask.shape[-1]]
        return slice(row + 1 - count, row + 1), mask[:count, :count]

    def each(self, attend: Attend, q: Floats, k: Floats, v: Floats) -> tuple[Floats, AttentionBackward]:
        """(T, H, D), (T, K, D), (T, K, D) -> (T, H, D): attention within each sequence."""
        shared = k.shape[1]

        def part(x: Floats, group: Group) -> Floats:
            return by_head(x[group.rows], len(group.mask), shared)

        mixed, backwards = np.empty(q.shape, q.dtype), []
        for group in self.groups:
            part(mixed, group)[:], _, group_backward = attend(
                part(q, group), part(k, group), part(v, group), group.mask
            )
            backwards.append(group_backward)

        def backward(d_mixed: Floats) -> tuple[Floats, Floats, Floats]:
            d_q, d_k, d_v = np.empty((3, *q.shape), q.dtype)
            for group, group_backward in zip(self.groups, backwards, strict=True):
                part(d_q, group)[:], part(d_k, group)[:], part(d_v, group)[:] = group_backward(part(d_mixed, group))
            if k.shape == q.shape:
                return d_q, d_k, d_v
            d_k, d_v = (each.reshape(len(k), shared, -1, k.shape[2]).sum(axis=2) for each in (d_k, d_v))
            return d_q, d_k, d_v

        return mixed, backward


class Cache:
    """The KV cache of one layer: the keys and values so far, so that only the newest token needs working out."""

    def __init__(self, prompts: Packing, k: Floats, v: Floats) -> None:
        back = np.arange(-prompts.lengths.max(), 0)  # shorter prompts are padded
        rows = np.maximum((prompts.starts + prompts.lengths)[:, None] + back, 0)
        self._keys, self._values = k[rows], v[rows]  # (B, S, K, D)
        self._mask = _mask(back < -prompts.lengths[:, None])  # (B, S)
        self._visible = slice(-prompts.window if prompts.window else None, None)

    def each(self, attend: Attend, q: Floats, k: Floats, v: Floats) -> tuple[Floats, AttentionBackward]:
        """(B, H, D), (B, K, D), (B, K, D) -> (B, H, D): one more token of each sequence."""
        count, shared, size = k.shape
        self._keys, self._values, self._mask = (
            np.concatenate([past, new[:, None]], axis=1)[:, self._visible]
            for past, new in ((self._keys, k), (self._values, v), (self._mask, np.zeros(count, np.float32)))
        )
        keys, values = (each.transpose(2, 0, 1, 3)[:, None] for each in (self._keys, self._values))
        mixed, _, backward = attend(by_head(q, count, shared), keys, values, self._mask[:, None])
        return mixed.reshape(-1, count, size).swapaxes(0, 1), backward

    def keep(self, rows: Ints) -> None:
        self._keys, self._values, self._mask = self._keys[rows], self._values[rows], self._mask[rows]


def by_head(x: Floats, sequences: int, shared: int) -> Floats:
    """A view: (G × L, H, D) -> (K, H / K, G, L, D), so that the query heads which share a key head lie together."""
    return x.reshape(sequences, len(x) // sequences, shared, -1, x.shape[-1]).transpose(2, 3, 0, 1, 4)


def causal_mask(earlier: int, length: int, window: int) -> Floats:
    """(L, earlier + L) for L tokens that follow some earlier ones."""
    ahead = np.arange(earlier + length) - np.arange(earlier, earlier + length)[:, None]
    return _mask((ahead > 0) | (ahead <= -window))


def _mask(hidden: np.ndarray) -> Floats:
    return np.where(hidden, np.float32(-np.inf), np.float32(0))
