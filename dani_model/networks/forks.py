"""Sequences that begin as one that a GPT has already read. Only the tokens after the fork need working out.

No token sees a later one, so the keys and values before the fork stay as they were (prefix caching).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from threading import Lock
from typing import NamedTuple

import numpy as np

from dani_model.arrays import Floats, Ints, Ragged
from dani_model.data.sequences import Batch
from dani_model.networks.gpt import GPT
from dani_model.networks.layers import Parameters
from dani_model.networks.packing import Attend, AttentionBackward, by_head, causal_mask
from dani_model.networks.protocol import Decoder
from dani_model.networks.stack import CachedDecoder, Passed
from dani_model.networks.trace import Trace


class Fork(NamedTuple):
    shared: int  # how many of the first tokens are those of the prefix
    tail: Sequence[int]  # the ids after them: at least one


class Remembered(NamedTuple):
    q: Floats  # (S, H, D)
    k: Floats  # (S, K, D)
    v: Floats


@dataclass(frozen=True, eq=False)
class Prefix:
    ids: tuple[int, ...] = ()
    layers: tuple[Remembered, ...] = ()

    def shared(self, ids: Sequence[int]) -> int:
        both = min(len(ids), len(self.ids))
        return next((place for place in range(both) if ids[place] != self.ids[place]), both)

    def reading(self, network: GPT, ids: Sequence[int]) -> "Prefix":
        """One that begins with these ids."""
        if (shared := self.shared(ids)) == len(ids):
            return self
        layers = []
        for layer, _, _ in self.passes(network, [Fork(shared, ids[shared:])]):
            own = Remembered(layer.q, layer.k, layer.v)
            earlier = self.layers[layer.index] if shared else own
            layers.append(Remembered(*(np.concatenate([a[:shared], b]) for a, b in zip(earlier, own, strict=True))))
        return Prefix(tuple(ids), tuple(layers))

    def passes(self, network: GPT, forks: Sequence[Fork], start: tuple[int, Floats] | None = None) -> Iterator[Passed]:
        """The rows are the forks' tails, end to end. `start` is a layer to begin at, and the stream that enters it."""
        places = np.concatenate([shared + np.arange(len(tail)) for shared, tail in forks])
        ends = np.cumsum([len(tail) for _, tail in forks]) - 1
        ids = np.concatenate([tail for _, tail in forks])
        first, x = start or (0, network.unless_silenced("embedding", network.weights["embedding"][ids]))
        masks = [
            (len(list(alike)), causal_mask(shared, length, network.config.context))
            for (shared, length), alike in groupby(forks, lambda fork: (fork.shared, len(fork.tail)))
        ]
        seen = [_Forked(masks, earlier) for earlier in self.layers or [None] * network.config.layers]
        return network.layers(x, places, seen, ends, {}, first)

    def logits(self, network: GPT, forks: Sequence[Fork], start: tuple[int, Floats] | None = None) -> Floats:
        """(len(forks), V) of the token that follows each."""
        for passed in self.passes(network, forks, start):
            stream = passed.stream
        return network.unembed(Parameters(network.weights, {}, ""), stream)[0]


@dataclass(frozen=True, eq=False, repr=False)
class RememberingGPT(GPT):
    """For weights that never change, and are too many to read a conversation again for each question about it."""

    _read: dict[frozenset[int], Prefix] = field(default_factory=dict)  # by the units silenced
    _reading: Lock = field(default_factory=Lock)

    blank = None  # a published model has no token that stands for a hidden one

    def prefix(self, ids: Sequence[int]) -> Prefix:
        if (prefix := self._read.get(self.silenced, Prefix())).shared(ids) < len(ids):
            with self._reading:  # what another thread is reading is likely to be much the same
                for other in self._read.keys() - {self.silenced, frozenset()}:
                    del self._read[other]
                prefix = self._read[self.silenced] = self._read.get(self.silenced, Prefix()).reading(self, ids)
        return prefix

    def decoder(self, batch: Batch) -> Decoder:
        return _Resumed(self, batch) if len(batch) == 1 and len(batch.prompts.ids) > 1 else super().decoder(batch)

    def trace(self, batch: Batch) -> Trace:
        ids = batch.sequences()[0].ids.tolist()
        prefix, count = self.prefix(ids), len(ids)
        mask, layers = causal_mask(0, count, self.config.context), []
        for passed in prefix.passes(self, [Fork(count - 1, ids[-1:])]):
            q, k, _ = prefix.layers[passed.layer.index]
            layers.append(passed.layer.traced(np.array([0]), q[:count], k[:count], mask))
        logits = self.unembed(Parameters(self.weights, {}, ""), passed.stream)[0][0]
        return self.traced(self.embed(batch, None), len(batch.targets.ids) - 1, layers, logits)


class _Resumed(CachedDecoder):
    """All of the prompt but its last token comes from the prefix."""

    def __init__(self, network: RememberingGPT, batch: Batch) -> None:
        *self._earlier, self._last = batch.prompts.ids.tolist()
        self._prefix = network.prefix
        super().__init__(network, Batch.joined(Ragged.of([self._earlier]), batch.targets))

    def step(self, previous: Ints | None) -> Floats:
        if previous is None:
            self.resume((k, v) for _, k, v in self._prefix(self._earlier).layers)
        return super().step(np.array([self._last]) if previous is None else previous)


def prefix_of(network: GPT, ids: Sequence[int]) -> Prefix:
    return network.prefix(ids) if isinstance(network, RememberingGPT) else Prefix().reading(network, ids)


@dataclass(frozen=True)
class _Forked:
    masks: list[tuple[int, Floats]]  # how many forks in a row have this (L, shared + L) mask
    earlier: Remembered | None

    def each(self, attend: Attend, q: Floats, k: Floats, v: Floats) -> tuple[Floats, AttentionBackward]:
        """(T, H, D), (T, K, D), (T, K, D) -> (T, H, D). There is no going back through the prefix."""
        mixed, row, heads = np.empty(q.shape, q.dtype), 0, k.shape[1]
        for count, mask in self.masks:
            length, shared = len(mask), mask.shape[1] - len(mask)
            rows = slice(row, row := row + count * length)
            keys, values = by_head(k[rows], count, heads), by_head(v[rows], count, heads)
            if self.earlier:
                keys, values = _after(self.earlier.k[:shared], keys), _after(self.earlier.v[:shared], values)
            by_head(mixed[rows], count, heads)[:], _, backward = attend(
                by_head(q[rows], count, heads), keys, values, mask
            )
        return mixed, backward


def _after(earlier: Floats, own: Floats) -> Floats:
    """(S, K, D), (K, 1, G, L, D) -> (K, 1, G, S + L, D)"""
    shape = (*own.shape[:3], len(earlier), own.shape[-1])
    return np.concatenate([np.broadcast_to(earlier.swapaxes(0, 1)[:, None, None], shape), own], axis=3)
