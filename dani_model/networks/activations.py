"""One pass through one layer of a stack, at the points where it can be watched, silenced or patched."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from dani_model.arrays import Floats, Ints
from dani_model.networks.layers import Backward, Parameters, add_rows
from dani_model.networks.packing import Attend, AttentionBackward, Visibility
from dani_model.networks.trace import LayerTrace

type Site = Literal["stream", "heads", "neurons"]
type Hook = Callable[[Site, int, Floats], Floats]
"""Given a site, a layer from 0 and the activation there, returns the one to go on with. It is not differentiated.

"stream" is (T, C) as it enters the layer, "heads" is (T, H, D) and "neurons" is (T, F); in the last layer, (N, F).
The rows of a single sequence are its tokens in order.
"""


@dataclass(eq=False)
class Layer(Parameters):
    """Records what the layer did, for the cache and the trace."""

    index: int  # from 0
    turns: Floats  # for `rope`
    seen: Visibility
    wanted: Ints | slice  # the R rows that go on after attention
    silent_heads: list[int]
    silent_neurons: bool
    hook: Hook | None

    q: Floats = field(init=False)  # (T, H, D)
    k: Floats = field(init=False)  # (T, K, D)
    v: Floats = field(init=False)
    heads: Floats = field(init=False)  # (R, H × D)
    neurons: Floats = field(init=False)  # (R, F)

    def hooked(self, site: Site, activation: Floats) -> Floats:
        return self.hook(site, self.index, activation) if self.hook else activation

    def heads_of(self, attend: Attend, q: Floats, k: Floats, v: Floats) -> tuple[Floats, AttentionBackward]:
        """(R, H × D) each head's attention within each sequence, side by side."""
        mixed, mixed_backward = self.seen.each(attend, q, k, v)
        if self.silent_heads:
            mixed[:, self.silent_heads] = 0
        self.q, self.k, self.v, self.heads = q, k, v, self.hooked("heads", mixed).reshape(len(q), -1)[self.wanted]

        def backward(d_heads: Floats) -> tuple[Floats, Floats, Floats]:
            d_mixed = self.to_all_rows(d_heads).reshape(q.shape)
            if self.silent_heads:
                d_mixed[:, self.silent_heads] = 0
            return mixed_backward(d_mixed)

        return self.heads, backward

    def fire(self, neurons: Floats) -> tuple[Floats, Backward]:
        """(R, F) -> (R, C): each neuron writes its own row of `contract`, as strongly as it fired."""
        self.neurons = self.hooked("neurons", 0 * neurons if self.silent_neurons else neurons)
        written, backward = self.linear("contract", self.neurons)
        return written, (lambda d_written: 0 * backward(d_written)) if self.silent_neurons else backward

    def to_all_rows(self, gradient: Floats) -> Floats:
        return gradient if isinstance(self.wanted, slice) else add_rows(self.wanted, gradient, len(self.q))

    def traced(self, row: Ints, q: Floats, k: Floats, mask: Floats) -> tuple[Floats, LayerTrace]:
        """What it wrote at one of the R rows, and how, given the queries and keys of the sequence up to there."""
        neurons, contract = self.neurons[row[0]].copy(), self.weight("contract")
        return self.writes(row)[0], LayerTrace(q.swapaxes(0, 1), k.swapaxes(0, 1), mask, neurons, contract)

    def writes(self, rows: Ints) -> Floats:
        """(P, H + 1, C) what each head, and then the feed-forward block, added to the stream at these of the R rows."""
        heads, size = self.q.shape[1:]
        merge = self.weight("merge").reshape(heads, size, -1)  # each head has its own rows
        by_head = self.heads[rows].reshape(-1, heads, size).swapaxes(0, 1) @ merge
        return np.concatenate([by_head, self.neurons[None, rows] @ self.weight("contract")]).swapaxes(0, 1)
