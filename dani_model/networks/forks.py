"""Sequences that begin as one that a GPT has already read. Only the tokens after the fork need working out.

No token sees a later one, so the keys and values before the fork stay as they were (prefix caching).
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import batched, groupby
from threading import Lock
from typing import Literal, NamedTuple, NoReturn, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dani_model.arrays import Floats, Ints, Ragged
from dani_model.data.sequences import Batch
from dani_model.networks.activations import Layer
from dani_model.networks.gpt import GPT
from dani_model.networks.layers import Parameters
from dani_model.networks.packing import Attend, AttentionBackward, by_head, causal_mask
from dani_model.networks.protocol import Decoder
from dani_model.networks.stack import CachedDecoder, Passed
from dani_model.networks.trace import LayerTrace, Trace

PAGE = 128  # tokens that are read at a time, and kept together
MOST_KEYS = 4096  # forks go through attention together until they have this many, as each needs a copy of the prefix's

type Part = Literal["k", "v", "q", "q_step"]


class Fork(NamedTuple):
    shared: int  # how many of the first tokens are those of the prefix
    tail: Sequence[int]  # the ids after them: at least one


class Remembered(NamedTuple):
    """Of one layer, for one page of tokens."""

    k: Floats  # (S, K, D)
    v: Floats
    q: Ints  # (S, H, D) only ever shown, and most of the memory, so rounded to 16 bits
    q_step: Floats  # (S, H, 1) what 1 stands for there

    @classmethod
    def of(cls, layer: Layer) -> Self:
        step = (np.abs(layer.q).max(axis=2, keepdims=True) + 1e-30) / np.iinfo(np.int16).max
        return cls(layer.k, layer.v, np.rint(layer.q / step).astype(np.int16), step)


@dataclass(frozen=True, eq=False)
class Prefix:
    """Two that begin alike share their pages, so reading on never copies what has been read."""

    ids: tuple[int, ...] = ()
    pages: tuple[tuple[Remembered, ...], ...] = ()  # each has every layer

    def shared(self, ids: Sequence[int]) -> int:
        both = min(len(ids), len(self.ids))
        return next((place for place in range(both) if ids[place] != self.ids[place]), both)

    def first(self, count: int) -> "Prefix":
        return Prefix(self.ids[:count], self.pages[: -(-count // PAGE)])

    def parts(self, layer: int, name: Part, count: int) -> list[Floats]:
        """Of the first tokens, a page at a time."""
        return [getattr(self.pages[at // PAGE][layer], name)[: count - at] for at in range(0, count, PAGE)]

    def reading(self, network: GPT, ids: Sequence[int]) -> "Prefix":
        """One that begins with these ids."""
        read, shared = self, self.shared(ids)
        while shared < len(ids):
            whole, begun = divmod(shared, PAGE)
            stop, page = min(len(ids), (whole + 1) * PAGE), []
            for layer, _, _ in read.passes(network, [Fork(shared, ids[shared:stop])]):
                own = Remembered.of(layer)
                earlier = read.pages[whole][layer.index] if begun else own
                page.append(Remembered(*(np.concatenate([a[:begun], b]) for a, b in zip(earlier, own, strict=True))))
            read, shared = Prefix(tuple(ids[:stop]), (*read.pages[:whole], tuple(page))), stop
        return read

    def passes(self, network: GPT, forks: Sequence[Fork], start: tuple[int, Floats] | None = None) -> Iterator[Passed]:
        """The rows are the forks' tails, end to end. `start` is a layer to begin at, and the stream that enters it."""
        places = np.concatenate([shared + np.arange(len(tail)) for shared, tail in forks])
        ends = np.cumsum([len(tail) for _, tail in forks]) - 1
        ids = np.concatenate([tail for _, tail in forks])
        first, x = start or (0, network.unless_silenced("embedding", network.weights["embedding"][ids]))
        masks = [
            (len(some), causal_mask(shared, length, network.config.context))
            for (shared, length), alike in groupby(forks, lambda fork: (fork.shared, len(fork.tail)))
            for some in batched(alike, 1 + MOST_KEYS // (shared + length))
        ]
        seen = [_Forked(masks, self, layer) for layer in range(network.config.layers)]
        for index in range(first, network.config.layers):  # singly, so that what each keeps for going back is freed
            layer, x = next(network.layers(x, places, seen, ends, {}, index))[:2]
            yield Passed(layer, x, _no_way_back)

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
                prefix = self._read.get(self.silenced, Prefix())
                if (shared := prefix.shared(ids)) < len(ids):
                    prefix = self._read[self.silenced] = prefix.first(shared)  # which frees the rest
                    prefix = self._read[self.silenced] = prefix.reading(self, ids)
        return prefix

    def decoder(self, batch: Batch) -> Decoder:
        return _Resumed(self, batch) if len(batch) == 1 and len(batch.prompts.ids) > 1 else super().decoder(batch)

    def trace(self, batch: Batch) -> Trace:
        """It holds no queries or keys, or each trace of an earlier conversation would keep all of that in memory."""
        ids = batch.sequences()[0].ids.tolist()
        prefix, count = self.prefix(ids), len(ids)
        mask = _shifting_mask(count, self.config.context)
        layers: list[tuple[Floats, LayerTrace]] = []

        def reading_from(read: Callable[[], Prefix], number: int, layer: LayerTrace) -> LayerTrace:
            q, k = _Heads(read, number, "q", count, len(layer.q)), _Heads(read, number, "k", count, len(layer.k))
            return replace(layer, q=q, k=k)

        for passed in prefix.passes(self, [Fork(count - 1, ids[-1:])]):
            written, layer = passed.layer.traced(np.array([0]), passed.layer.q, passed.layer.k, mask)
            layers.append((written, replace(reading_from(lambda: prefix, len(layers), layer), q=layer.q)))
        logits = self.unembed(Parameters(self.weights, {}, ""), passed.stream)[0][0]
        trace = self.traced(self.embed(batch, None), len(batch.targets.ids) - 1, layers, logits)
        later = (reading_from(lambda: self.prefix(ids), number, layer) for number, layer in enumerate(trace.layers))
        return replace(trace, layers=tuple(later))


@dataclass(frozen=True)
class _Heads:
    """One layer's queries or keys for the first tokens, fetched when a head's are asked for."""

    read: Callable[[], Prefix]
    layer: int
    name: Literal["q", "k"]
    tokens: int
    heads: int

    def __len__(self) -> int:
        return self.heads

    def __getitem__(self, head: int) -> Floats:
        prefix = self.read()

        def whole(name: Part) -> Floats:
            return np.concatenate([part[:, head] for part in prefix.parts(self.layer, name, self.tokens)])

        return whole("q") * whole("q_step") if self.name == "q" else whole("k")


def _shifting_mask(count: int, window: int) -> Floats:
    """(S, S) each row of a causal mask is the next one shifted, so all can be views of one line."""
    line = np.append(causal_mask(count - 1, 1, window), np.full(count - 1, -np.inf, np.float32))
    return sliding_window_view(line, count)[::-1]


class _Resumed(CachedDecoder):
    """All of the prompt but its last token comes from the prefix."""

    def __init__(self, network: RememberingGPT, batch: Batch) -> None:
        *self._earlier, self._last = batch.prompts.ids.tolist()
        self._prefix = network.prefix
        super().__init__(network, Batch.joined(Ragged.of([self._earlier]), batch.targets))

    def step(self, previous: Ints | None) -> Floats:
        if previous is None:
            prefix, count = self._prefix(self._earlier), len(self._earlier)
            self.resume(
                (np.concatenate(prefix.parts(layer, "k", count)), np.concatenate(prefix.parts(layer, "v", count)))
                for layer in range(len(prefix.pages[0]))
            )
        return super().step(np.array([self._last]) if previous is None else previous)


def prefix_of(network: GPT, ids: Sequence[int]) -> Prefix:
    return network.prefix(ids) if isinstance(network, RememberingGPT) else Prefix().reading(network, ids)


@dataclass(frozen=True)
class _Forked:
    masks: list[tuple[int, Floats]]  # how many forks in a row have this (L, shared + L) mask
    prefix: Prefix
    layer: int

    def each(self, attend: Attend, q: Floats, k: Floats, v: Floats) -> tuple[Floats, AttentionBackward]:
        """(T, H, D), (T, K, D), (T, K, D) -> (T, H, D)"""
        mixed, row, heads = np.empty(q.shape, q.dtype), 0, k.shape[1]
        for count, mask in self.masks:
            length, shared = len(mask), mask.shape[1] - len(mask)
            rows = slice(row, row := row + count * length)
            keys = _after(self.prefix.parts(self.layer, "k", shared), by_head(k[rows], count, heads))
            values = _after(self.prefix.parts(self.layer, "v", shared), by_head(v[rows], count, heads))
            queries, into = by_head(q[rows], count, heads), by_head(mixed[rows], count, heads)
            for start in range(0, length, PAGE):  # whole, a long tail's scores would take memory as its square
                some, seen = slice(start, start + PAGE), slice(shared + start + PAGE)
                into[..., some, :] = attend(
                    queries[..., some, :], keys[..., seen, :], values[..., seen, :], mask[some, seen]
                )[0]
        return mixed, _no_way_back


def _no_way_back(_: Floats) -> NoReturn:
    raise NotImplementedError("a fork has no gradients")


def _after(earlier: list[Floats], own: Floats) -> Floats:
    """Parts of (S, K, D), and (K, 1, G, L, D) -> (K, 1, G, S + L, D)"""
    parts = [np.broadcast_to(x.swapaxes(0, 1)[:, None, None], (*own.shape[:3], len(x), x.shape[2])) for x in earlier]
    return np.concatenate([*parts, own], axis=3) if parts else own
