"""A GPT: it reads a sequence of tokens, and scores every token as the next. Its layer is that of Qwen3.

    x = embed(ids)                  each token's vector: the residual stream
    for each layer:
        x = x + attention(x)        tokens take in what earlier ones know
        x = x + feed_forward(x)     each token works on what it has
    logits = unembed(x)

Those four parts are here, each with its way back. stack.py is the loop.

Shapes: T tokens, N of them predicting, C numbers in the stream, H heads of D numbers, F neurons, V tokens known.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from dani_model.arrays import Floats, Ints
from dani_model.data.sequences import Batch
from dani_model.networks.activations import Layer
from dani_model.networks.gpt_presets import gpt_defaults
from dani_model.networks.layers import (
    Backward,
    Gradients,
    Parameters,
    add_rows,
    dots,
    masked_softmax,
    rope,
    swiglu,
    unchanged,
)
from dani_model.networks.packing import AttentionBackward, Packing
from dani_model.networks.stack import Embedded, Sizes, Stack, layer_shapes
from dani_model.networks.trace import Inputs, tokens_read
from dani_model.settings import Choices, Settings
from dani_model.tokenizers.vocabulary import UNKNOWN, Vocabulary


def attend(q: Floats, k: Floats, v: Floats, mask: Floats) -> tuple[Floats, Floats, AttentionBackward]:
    """softmax(q @ k.T / √D) @ v, for L tokens that look at S: (..., L, D), (..., S, D), (..., S, D) -> (..., L, D).

    A query says what a token looks for, a key what a token has, and a value what it hands over when it is chosen.
    """
    scale = q.shape[-1] ** -0.5
    scores = dots(q, k)  # (..., L, S) q @ k.T
    scores *= scale
    pattern, softmax_backward = masked_softmax(scores, mask)  # each row adds up to 1, and is 0 for later tokens

    def backward(d_mixed: Floats) -> tuple[Floats, Floats, Floats]:
        d_scores = softmax_backward(dots(d_mixed, v))
        d_scores *= scale
        return d_scores @ k, d_scores.mT @ q, pattern.mT @ d_mixed

    return pattern @ v, pattern, backward


@dataclass(frozen=True, kw_only=True)
class Config(Sizes):
    """The defaults are those of a GPT trained here. A published model gives its own."""

    vocabulary: int
    context: int  # the most tokens that attention looks at
    kv_heads: int  # fewer than `heads` when several query heads share their keys and values (grouped-query attention)
    qk_norm: bool = True
    qkv_bias: bool = False
    tied: bool = True  # the embedding table also scores the output

    @classmethod
    def of(cls, settings: Settings, vocabulary: int) -> Self:
        return cls(
            vocabulary=vocabulary,
            context=settings.context,
            layers=settings.layers,
            width=settings.width,
            heads=settings.heads,
            kv_heads=settings.heads,
            head_size=settings.width // settings.heads,
            neurons=3 * settings.width,
        )

    @property
    def size(self) -> int:
        return sum(map(math.prod, self.shapes().values()))

    def shapes(self) -> dict[str, tuple[int, ...]]:
        """A matrix is (inputs, outputs)."""
        width, queries, keys = self.width, self.heads * self.head_size, self.kv_heads * self.head_size
        layer = {
            "attention_norm": (width,),
            "query": (width, queries),
            "key": (width, keys),
            "value": (width, keys),
            **({"query_bias": (queries,), "key_bias": (keys,), "value_bias": (keys,)} if self.qkv_bias else {}),
            **({"query_norm": (self.head_size,), "key_norm": (self.head_size,)} if self.qk_norm else {}),
            "merge": (queries, width),
            "feed_forward_norm": (width,),
            "gate": (width, self.neurons),
            "expand": (width, self.neurons),
            "contract": (self.neurons, width),
        }
        return {
            "embedding": (self.vocabulary, width),
            **layer_shapes(self.layers, layer),
            "output_norm": (width,),
            **({} if self.tied else {"output": (width, self.vocabulary)}),
        }


@dataclass(frozen=True, eq=False, repr=False)
class GPT(Stack):
    published: Config | None = None  # for weights that were not trained here

    tokenizing: ClassVar[Choices] = {"tokens": "bpe", "vocabulary": 2400}
    causal = True
    drill = (80, 0.08)
    defaults = staticmethod(gpt_defaults)

    @cached_property
    def config(self) -> Config:
        return self.published or Config.of(self.settings, len(self.vocabulary))

    @classmethod
    def working_numbers(cls, settings: Settings, tokens: int) -> int:
        return Config.of(settings, 0).working_numbers(tokens)

    @classmethod
    def shapes(cls, settings: Settings, vocabulary: Vocabulary) -> dict[str, tuple[int, ...]]:
        return Config.of(settings, len(vocabulary)).shapes()

    @classmethod
    def spread(cls, name: str, shape: tuple[int, ...], settings: Settings) -> float:
        return 0.02 if name.endswith(("embedding", "merge", "contract")) else float(shape[0] ** -0.5)

    @classmethod
    def create(cls, settings: Settings, vocabulary: Vocabulary, rng: np.random.Generator) -> Self:
        """Noise in which keys equal queries and all tokens share a part, so that heads start out looking nearby.

        Copying needs a head that looks one token back. From plain noise it comes late, and for some seeds never.
        """
        network = super().create(settings, vocabulary, rng)
        weights = network.weights
        weights["embedding"] += rng.normal(0, 0.1, settings.width).astype(np.float32)
        weights.update({name: weights[name.replace("key", "query")].copy() for name in weights if name.endswith("key")})
        weights.update({name: np.ones_like(gain) for name, gain in weights.items() if name.endswith("norm")})
        return network

    def embed(self, batch: Batch, rng: np.random.Generator | None) -> Embedded:
        sequences, predicting = batch.sequences()
        packing = Packing.of(sequences.lengths, self.config.context)
        rows, table = packing.rows(sequences), self.weights["embedding"]
        ids = np.empty_like(sequences.ids)
        ids[rows] = sequences.ids
        last = rows[predicting]
        if rng is not None and self.settings.dropout:
            hidden = rng.random(len(ids)) < self.settings.dropout
            hidden[last] = False  # a reply's own tokens stay
            ids[hidden] = UNKNOWN

        def vectors(ids: Ints, *_: object) -> Floats:
            return self.unless_silenced("embedding", table[ids])

        def backward(d_x: Floats, gradients: Gradients) -> None:
            d_table = add_rows(ids, self.unless_silenced("embedding", d_x), len(table))
            gradients["embedding"] = d_table + gradients["embedding"] if self.config.tied else d_table

        def features(n: int) -> Inputs:
            return Inputs(tokens_read(batch, n, x[packing.up_to(last[n])[0]]))

        x = vectors(ids)
        return Embedded(x, packing, last, backward, vectors, lambda: x[last, None], features)

    def attention(self, layer: Layer, x: Floats) -> tuple[Floats, Backward]:
        normal, norm_backward = layer.rms_norm("attention_norm", x, self.config.norm_epsilon)
        q, q_backward = self.project(layer, "query", normal)  # (T, H, D)
        k, k_backward = self.project(layer, "key", normal)
        v, v_backward = self.project(layer, "value", normal)
        heads, heads_backward = layer.heads_of(attend, q, k, v)  # (T, H × D) side by side
        written, merge_backward = layer.linear("merge", heads)  # (T, C)

        def backward(d_written: Floats) -> Floats:
            d_q, d_k, d_v = heads_backward(merge_backward(d_written))
            return norm_backward(q_backward(d_q) + k_backward(d_k) + v_backward(d_v))

        return written, backward

    def project(self, layer: Layer, name: str, x: Floats) -> tuple[Floats, Backward]:
        """(T, C) -> (T, H, D) each head's queries, keys or values. The first two are normalised and turned."""
        size, placed = self.config.head_size, name != "value"
        y, linear_backward = layer.linear(name, x)
        norm_backward: Backward = unchanged
        rope_backward: Backward = unchanged
        if placed and self.config.qk_norm:
            y, norm_backward = layer.rms_norm(f"{name}_norm", y.reshape(-1, size), self.config.norm_epsilon)
        y = y.reshape(len(x), -1, size)
        if placed:
            y, rope_backward = rope(y, layer.turns[:, : y.shape[1]])
        return y, lambda d_y: linear_backward(norm_backward(rope_backward(d_y).reshape(-1, size)).reshape(len(x), -1))

    def feed_forward(self, layer: Layer, x: Floats) -> tuple[Floats, Backward]:
        normal, norm_backward = layer.rms_norm("feed_forward_norm", x, self.config.norm_epsilon)
        gate, gate_backward = layer.linear("gate", normal)  # (T, F)
        up, up_backward = layer.linear("expand", normal)
        neurons, swiglu_backward = swiglu(gate, up)
        written, contract_backward = layer.fire(neurons)  # (T, C) neurons @ contract

        def backward(d_written: Floats) -> Floats:
            d_gate, d_up = swiglu_backward(contract_backward(d_written))
            return norm_backward(gate_backward(d_gate) + up_backward(d_up))

        return written, backward

    def unembed(self, top: Parameters, x: Floats) -> tuple[Floats, Floats, Backward]:
        hidden, norm_backward = top.rms_norm("output_norm", x, self.config.norm_epsilon)  # (N, C)

        def backward(d_logits: Floats) -> Floats:
            d_output = d_logits.T @ hidden  # (V, C)
            top.gradients.update({"embedding": d_output} if self.config.tied else {"output": d_output.T})
            return norm_backward(d_logits @ self.output.T)

        return hidden @ self.output, hidden, backward  # (N, V)

    @property
    def output(self) -> Floats:
        """(C, V) a token scores by how well its own vector lines up with the stream."""
        return self.weights["embedding"].T if self.config.tied else self.weights["output"]
