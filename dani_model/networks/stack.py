"""What the GPT and the transformer share: a stack of layers, each of which reads the stream and adds to it.

Shapes: B sequences, T tokens, N of them predicting, C numbers in the stream, H heads of D numbers, F neurons.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from dani_model.arrays import Floats, Ints, Ragged
from dani_model.data.sequences import Batch
from dani_model.networks.activations import Hook, Layer
from dani_model.networks.layers import Backward, Gradients, Parameters, inverse_size, rope_turns
from dani_model.networks.packing import Cache, Packing, Visibility
from dani_model.networks.protocol import Decoder, Forward, Network
from dani_model.networks.trace import Inputs, LayerTrace, Trace

KEPT_NUMBERS = 40_000_000  # outside training, a larger pass keeps nothing: to go back or be traced, it runs again


@dataclass(frozen=True, kw_only=True)
class Sizes:
    layers: int
    width: int
    heads: int
    head_size: int
    neurons: int  # in each feed-forward block
    rope_theta: float = 1000.0  # stored models depend on these two
    norm_epsilon: float = 1e-6

    def working_numbers(self, tokens: int) -> int:
        return tokens * self.layers * (16 * self.width + 5 * self.neurons + self.heads * tokens)


def layer_shapes(layers: int, shapes: dict[str, tuple[int, ...]]) -> dict[str, tuple[int, ...]]:
    return {f"layer{layer + 1}_{name}": shape for layer in range(layers) for name, shape in shapes.items()}


class Embedded(NamedTuple):
    stream: Floats  # (T, C)
    packing: Packing
    predicting: Ints  # (N,) rows of the stream
    backward: Callable[[Floats, Gradients], None]  # adds to the gradients
    following: Callable[[Ints, Ints, int], Floats]  # the stream, from the ids just written, their rows and their place
    inputs: Callable[[], Floats]  # (N, len(inputs), C) the stream at the predicting rows, by the unit that wrote it
    features: Callable[[int], Inputs]  # of one of the N predictions


class Passed(NamedTuple):
    layer: Layer
    stream: Floats  # (R, C) after it
    backward: Backward


@dataclass(frozen=True, eq=False, repr=False)
class Stack(Network):
    hook: Hook | None = None

    inputs: ClassVar[tuple[str, ...]] = ("embedding",)  # the units that write to the stream before the first layer
    batches_by_length = True

    @property
    @abstractmethod
    def config(self) -> Sizes: ...

    @abstractmethod
    def embed(self, batch: Batch, rng: np.random.Generator | None) -> Embedded: ...

    @abstractmethod
    def attention(self, layer: Layer, x: Floats) -> tuple[Floats, Backward]: ...

    @abstractmethod
    def feed_forward(self, layer: Layer, x: Floats) -> tuple[Floats, Backward]: ...

    @abstractmethod
    def unembed(self, top: Parameters, x: Floats) -> tuple[Floats, Floats, Backward]:
        """(N, C) -> the logits, and the normalised stream that they were read from."""

    @property
    def output(self) -> Floats:
        """(C, V)"""
        return self.weights["output"]

    @cached_property
    def units(self) -> tuple[str, ...]:
        parts = [*(f"H{head + 1}" for head in range(self.config.heads)), "FF"]
        return (*self.inputs, *(f"L{layer + 1}.{part}" for layer in range(self.config.layers) for part in parts))

    @cached_property
    def heads(self) -> tuple[int, ...]:
        return tuple(unit for unit, name in enumerate(self.units) if ".H" in name)

    def unless_silenced(self, name: str, x: Floats) -> Floats:
        return 0 * x if self.inputs.index(name) in self.silenced else x

    def block(self, layer: Layer, x: Floats) -> Passed:
        x = layer.hooked("stream", x)
        attended, attention_backward = self.attention(layer, x)
        x = x[layer.wanted] + attended
        fed, feed_forward_backward = self.feed_forward(layer, x)

        def backward(d_x: Floats) -> Floats:  # a sum hands its gradient to both of its terms
            d_x = d_x + feed_forward_backward(d_x)
            return layer.to_all_rows(d_x) + attention_backward(d_x)

        return Passed(layer, x + fed, backward)

    def layers(
        self,
        x: Floats,
        places: Ints,
        seen: Sequence[Visibility],
        wanted: Ints | slice,
        gradients: Gradients,
        start: int = 0,
    ) -> Iterator[Passed]:
        """Nothing reads the other rows after the last attention, so from there only the `wanted` go on."""
        sizes = self.config
        turns = rope_turns(places, sizes.heads, sizes.head_size, sizes.rope_theta, x.dtype)
        for index in range(start, sizes.layers):
            first = len(self.inputs) + index * (sizes.heads + 1)
            layer = Layer(
                self.weights,
                gradients,
                f"layer{index + 1}_",
                index,
                turns,
                seen[index],
                wanted=wanted if index == sizes.layers - 1 else slice(None),
                silent_heads=[head for head in range(sizes.heads) if first + head in self.silenced],
                silent_neurons=first + sizes.heads in self.silenced,
                hook=self.hook,
            )
            yield (passed := self.block(layer, x))
            x = passed.stream

    def forward(self, batch: Batch, rng: np.random.Generator | None = None) -> Forward:
        embedded, gradients = self.embed(batch, rng), Gradients()
        packing = embedded.packing
        small = sum(map(self.config.working_numbers, packing.lengths.tolist())) <= KEPT_NUMBERS
        kept: list[Passed] = []

        def passes() -> Iterable[Passed]:
            seen = [packing] * self.config.layers
            return kept or self.layers(embedded.stream, packing.places, seen, embedded.predicting, gradients)

        if small or rng is not None:
            kept += passes()
        logits, hidden, unembed_backward = self.unembed(Parameters(self.weights, gradients, ""), _last_stream(passes()))

        def backward(d_logits: Floats) -> Gradients:
            d_x = unembed_backward(d_logits)
            for passed in reversed(list(passes())):
                d_x = passed.backward(d_x)
            embedded.backward(d_x, gradients)
            return {name: gradients.pop(name) for name in self.weights}

        def activations() -> Floats:
            everywhere = np.arange(len(logits))
            written = [layer.writes(_rows(layer, embedded, everywhere)) for layer, _, _ in passes()]
            return _strengths(np.concatenate([embedded.inputs(), *written], axis=1))

        return Forward(logits, hidden, backward, activations, lambda n: self._trace(embedded, passes(), n, logits[n]))

    def _trace(self, embedded: Embedded, passes: Iterable[Passed], n: int, logits: Floats) -> Trace:
        rows, mask = embedded.packing.up_to(int(embedded.predicting[n]))
        layers = [
            layer.traced(_rows(layer, embedded, np.array([n])), layer.q[rows], layer.k[rows], mask)
            for layer, _, _ in passes
        ]
        return self.traced(embedded, n, layers, logits)

    def traced(self, embedded: Embedded, n: int, parts: Sequence[tuple[Floats, LayerTrace]], logits: Floats) -> Trace:
        written, layers = [embedded.inputs()[n], *(each for each, _ in parts)], [each for _, each in parts]
        streams = np.cumsum([each.sum(axis=0) for each in written], axis=0)  # at the embedding, and after each layer
        # With the last normalisation's scale held at its real value, the logits are a plain sum over the units.
        scales = inverse_size(streams, self.config.norm_epsilon) * self.weights.get("output_norm", 1)
        features, spelling, pieces = embedded.features(n)
        return Trace(
            features=features,
            activations=_strengths(np.concatenate(written)),
            writes=np.concatenate(written) * scales[-1],
            output=self.output,
            bias=self.weights.get("output_bias", np.zeros_like(logits)),
            logits=logits,
            attention=np.stack([layer.last_patterns() for layer in layers]),
            streams=streams * scales,
            layers=tuple(layers),
            scale=scales[-1],
            spelling=spelling,
            pieces=pieces,
        )

    def decoder(self, batch: Batch) -> Decoder:
        return CachedDecoder(self, batch)


def _rows(layer: Layer, embedded: Embedded, predictions: Ints) -> Ints:
    """Where those predictions lie among the rows that the layer kept."""
    return embedded.predicting[predictions] if isinstance(layer.wanted, slice) else predictions


def _strengths(written: Floats) -> Floats:
    """A unit's activation is the size of what it wrote: √mean(x²)."""
    sizes: Floats = np.sqrt(np.mean(written * written, axis=-1))
    return sizes


def _last_stream(passes: Iterable[Passed]) -> Floats:
    for passed in passes:
        stream = passed.stream
    return stream


class CachedDecoder:
    """The prompt goes through the layers once, and after that only the newest token does."""

    def __init__(self, network: Stack, batch: Batch) -> None:
        unread = Ragged.of([[0]] * len(batch))  # a target of any one token
        self._network = network
        self._prompts = network.embed(Batch.joined(batch.prompts, unread, batch.unknown_words), None)
        self._caches: list[Cache] = []
        self._rows: Ints = np.arange(len(batch))
        self._written = 0

    def resume(self, read: Iterable[tuple[Floats, Floats]]) -> None:
        """In place of the first step, takes each layer's keys and values for the prompts."""
        self._caches, self._written = [Cache(self._prompts.packing, k, v) for k, v in read], 1

    def step(self, previous: Ints | None) -> Floats:
        network, prompts, packing = self._network, self._prompts, self._prompts.packing
        if previous is not None:
            x = prompts.following(previous, self._rows, self._written)
            places = packing.lengths[self._rows] + self._written - 1
            x = _last_stream(network.layers(x, places, self._caches, slice(None), {}))
        else:
            seen = [packing] * network.config.layers
            for passed in network.layers(prompts.stream, packing.places, seen, prompts.predicting, {}):
                self._caches.append(Cache(packing, passed.layer.k, passed.layer.v))
            x = passed.stream
        self._written += 1
        return network.unembed(Parameters(network.weights, {}, ""), x)[0]

    def keep(self, rows: Ints) -> None:
        self._rows = self._rows[rows]
        for cache in self._caches:
            cache.keep(rows)
