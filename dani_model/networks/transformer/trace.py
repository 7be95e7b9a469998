"""What each part of the transformer did in a pass, read from that pass's own activations."""

import numpy as np

from dani_model.arrays import Floats, Ints
from dani_model.data.sequences import Batch
from dani_model.networks.protocol import Network
from dani_model.networks.trace import Feature, Trace
from dani_model.networks.transformer.block import inverse_size
from dani_model.networks.transformer.packing import Packing
from dani_model.networks.transformer.stack import Stack, weight_name


def writes(network: Network, packing: Packing, stack: Stack, predictions: Ints) -> Floats:
    """(P, U, C) what each unit added to the stream at these P predictions. Summed over U, it is the final stream."""
    heads, width = network.settings.heads, network.settings.width
    rows = packing.reply_rows[predictions]
    parts = [stack.embedded[rows, None]]
    for layer, block in enumerate(stack.blocks):
        at = predictions if block is stack.blocks[-1] else rows
        merge = network.weights[weight_name(layer, "merge")].reshape(heads, -1, width)  # each head has its own rows
        by_head = block.heads[at].reshape(len(at), heads, -1).swapaxes(0, 1) @ merge
        parts += [by_head.swapaxes(0, 1), block.fed[at, None]]
    return np.concatenate(parts, axis=1)


def strengths(written: Floats) -> Floats:
    """A unit's activation is the size of what it wrote: √mean(x²)."""
    sizes: Floats = np.sqrt(np.mean(written * written, axis=-1))
    return sizes


def lay_open(network: Network, batch: Batch, packing: Packing, stack: Stack, prediction: int) -> Trace:
    output, bias = network.weights["output"], network.weights["output_bias"]
    written = writes(network, packing, stack, np.array([prediction]))[0]  # (U, C)
    streams = written.cumsum(axis=0)[:: network.settings.heads + 1]  # at the embedding, and after each layer

    exchange, said = batch.targets.owners()[prediction], int(batch.targets.places()[prediction])
    asked, row = int(batch.questions.lengths[exchange]), packing.reply_rows[prediction]
    place = asked + said
    vectors = stack.embedded[row - place : row + 1]
    index, group = next((index, group) for index, group in enumerate(packing.groups) if exchange in group.members)
    member = group.members.tolist().index(exchange)
    return Trace(
        features=(
            *(Feature("question", word, vectors[word]) for word in range(asked)),
            Feature("start", 0, vectors[asked]),
            *(Feature("reply", back, vectors[-back]) for back in range(said, 0, -1)),
        ),
        activations=strengths(written),
        output=output,
        writes=written * inverse_size(streams[-1]),  # with that scale held fixed, the logits are a plain sum
        bias=bias,
        logits=stack.logits[prediction],
        attention=np.stack([block.attended.patterns[index][:, member, place, : place + 1] for block in stack.blocks]),
        streams=streams * inverse_size(streams),
    )
