"""The layers one after another, then the scores: the one pass behind training, writing and the inspector."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from dani_model.arrays import Floats, Ints
from dani_model.networks.layers import Gradients, linear
from dani_model.networks.protocol import Network
from dani_model.networks.transformer.attention import Cache, turns
from dani_model.networks.transformer.block import Block, block, block_shapes, normalise
from dani_model.networks.transformer.packing import Group

EMBEDDING_UNIT = 0  # after it come each layer's heads and its feed-forward block


def weight_name(layer: int, part: str) -> str:
    return f"layer{layer + 1}_{part}"


@dataclass(frozen=True)
class Stack:
    embedded: Floats  # (T, C) what entered the first layer
    blocks: list[Block]  # the last holds the N predicting rows only
    hidden: Floats  # (N, C)
    logits: Floats  # (N, V)
    backward: Callable[[Floats], tuple[Floats, Gradients]]


def run_stack(
    network: Network,
    embedded: Floats,
    places: Ints,
    groups: Sequence[Group],
    predicting: Ints,
    past: Sequence[Sequence[Cache]] | None = None,
) -> Stack:
    """(T, C) -> the logits at the N `predicting` rows. `past` holds the earlier tokens' keys and values, by layer."""
    weights, settings = network.weights, network.settings
    heads, audible = settings.heads, EMBEDDING_UNIT not in network.silenced
    rotation = turns(places, heads, settings.width // heads, embedded.dtype)
    stream = embedded = embedded if audible else 0 * embedded
    blocks = []
    for layer in range(settings.layers):
        own = {part: weights[weight_name(layer, part)] for part in block_shapes(settings.width)}
        silent = [1 + layer * (heads + 1) + unit in network.silenced for unit in range(heads + 1)]
        wanted = predicting if layer == settings.layers - 1 else slice(None)  # nothing reads the others after that
        blocks.append(block(stream, own, groups, rotation, past[layer] if past else None, wanted, silent))
        stream = blocks[-1].stream
    hidden, normal_backward = normalise(stream)
    logits, output_backward = linear(hidden, weights["output"], weights["output_bias"])

    def backward(d_logits: Floats) -> tuple[Floats, Gradients]:
        d_hidden, d_output, d_output_bias = output_backward(d_logits)
        gradients: Gradients = {"output": d_output, "output_bias": d_output_bias}
        d_stream = normal_backward(d_hidden)
        for layer in reversed(range(settings.layers)):
            d_stream, d_own = blocks[layer].backward(d_stream)
            gradients.update({weight_name(layer, part): gradient for part, gradient in d_own.items()})
        return d_stream if audible else 0 * d_stream, gradients

    return Stack(embedded, blocks, hidden, logits, backward)
