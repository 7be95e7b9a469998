"""One prediction, laid open. What a unit does to a token is worked out only when it is asked for."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

import numpy as np

from dani_model.arrays import Floats
from dani_model.data.sequences import Batch
from dani_model.networks.layers import masked_softmax


@dataclass(frozen=True)
class Feature:
    """One vector that goes into a prediction, and where it came from."""

    origin: Literal["question mean", "question", "start", "reply", "empty", "pieces", "gist"]
    place: int  # "question", "pieces": which token of the prompt, from 0. "reply", "empty": how many back, from 1.
    values: Floats


class Piece(NamedTuple):
    """A run of letters in a question's word, or the pair that the word makes with the one before it."""

    place: int  # of the word
    letters: str  # "<ga" begins a word and "to>" ends one; empty for a pair
    values: Floats  # (C,) its part of the gist


class Inputs(NamedTuple):
    features: tuple[Feature, ...]
    spelling: tuple[Feature, ...] = ()
    pieces: tuple[Piece, ...] = ()


def tokens_read(batch: Batch, n: int, vectors: Floats) -> tuple[Feature, ...]:
    """The (S, C) vectors that lead up to prediction n: the prompt, the network's own start if any, the reply so far."""
    asked, said = int(batch.prompts.lengths[batch.targets.owners()[n]]), int(batch.targets.places()[n])
    return (
        *(Feature("question", place, vectors[place]) for place in range(asked)),
        *(Feature("start", 0, start) for start in vectors[asked : len(vectors) - said]),
        *(Feature("reply", back, vectors[-back]) for back in range(said, 0, -1)),
    )


class Heads(Protocol):
    """An (S, D) array for each head. A published model may have to read its context again to give one."""

    def __len__(self) -> int: ...
    def __getitem__(self, head: int, /) -> Floats: ...


@dataclass(frozen=True, repr=False)
class LayerTrace:
    """One layer, over the S tokens of `Trace.features`. The last of them makes the prediction."""

    q: Heads  # (H, S, D) as attention met them: normalised and turned
    k: Heads  # (K, S, D)
    mask: Floats  # (S, S) −∞ where the token of a row cannot see that of a column
    neurons: Floats  # (F,) how strongly each feed-forward neuron fired
    contract: Floats  # (F, C) what each writes to the stream, times that

    def keys(self, head: int) -> Floats:
        """(S, D) several heads may share them."""
        return self.k[head * len(self.k) // len(self.q)]

    def scores(self, head: int, rows: slice = slice(None)) -> Floats:
        """(S, S) q · k / √D, before the mask."""
        q = self.q[head][rows]
        scores: Floats = q @ self.keys(head).T * q.shape[-1] ** -0.5
        return scores

    def pattern(self, head: int, rows: slice = slice(None)) -> Floats:
        """(S, S) how much the token of each row looks at that of each column."""
        return masked_softmax(self.scores(head, rows), self.mask[rows])[0]

    def last_patterns(self) -> Floats:
        """(H, S)"""
        return np.concatenate([self.pattern(head, slice(-1, None)) for head in range(len(self.q))])


@dataclass(frozen=True, repr=False)
class Trace:
    """writes.sum(axis=0) @ output + bias is the logits."""

    features: tuple[Feature, ...]
    activations: Floats  # (U,) for each of the network's units
    writes: Floats  # (U, H) what each unit adds to the vector that the output layer reads
    output: Floats  # (H, V) the output layer's weights
    bias: Floats  # (V,)
    logits: Floats  # (V,)
    unit_inputs: Floats | None = None  # (features + 1, U) what each feature, then the bias, adds to each unit's input
    attention: Floats | None = None  # (layers, heads, features) how much this prediction looks at each feature
    streams: Floats | None = None  # (layers + 1, H) what the output layer would read before and after each layer
    layers: tuple[LayerTrace, ...] = ()
    scale: Floats | float = 1.0  # (H,) the last normalisation: a vector in the stream, times this, is a write
    spelling: tuple[Feature, ...] = ()  # inputs that are no token: each question word's pieces, then the gist
    pieces: tuple[Piece, ...] = ()  # they add up to the gist

    @property
    def inputs(self) -> tuple[Feature, ...]:
        """Every vector that goes in."""
        return self.features + self.spelling

    def contributions(self, column: int) -> Floats:
        """(U,) what each unit adds to one token's logit."""
        added: Floats = self.writes @ self.output[:, column]
        return added

    def pushes(self, unit: int) -> Floats:
        """(V,) what one unit adds to each token's logit."""
        pushes: Floats = self.writes[unit] @ self.output
        return pushes

    def effect(self, vectors: Floats, column: int) -> Floats:
        """(..., H) -> (...): what each of these vectors in the stream adds directly to one token's logit."""
        added: Floats = vectors @ (self.scale * self.output[:, column])
        return added

    def neuron_contributions(self, layer: int, column: int) -> Floats:
        """(F,) they add up to the contribution of that layer's feed-forward block."""
        return self.layers[layer].neurons * self.effect(self.layers[layer].contract, column)

    def logit_lens(self) -> Floats | None:
        """(layers + 1, V) the prediction at the embedding and after each layer."""
        return None if self.streams is None else self.streams @ self.output + self.bias
