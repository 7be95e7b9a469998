"""One step's work spread over the cores. A batch is cut into the same shards on any machine, so the weights agree."""

from collections.abc import Sequence

import numpy as np

from dani_model.arrays import Floats, Ints
from dani_model.data.sequences import Batch
from dani_model.networks.layers import Gradients, Rows, used_rows
from dani_model.networks.loss import loss_and_gradients
from dani_model.networks.protocol import Network
from dani_model.training.threads import side_by_side


def sharded_gradients(
    network: Network, batch: Batch, importance: Floats, rng: np.random.Generator | None
) -> tuple[float, Gradients]:
    """As `loss_and_gradients`, with each shard on a thread of its own. `importance` is (B,), for each row."""
    shards = shard_rows(batch, network.settings.shards)
    if len(shards) == 1:
        return loss_and_gradients(network, batch, importance.repeat(batch.targets.lengths), rng)
    sayable = np.bincount(batch.targets.owners(), network.vocabulary.columns[batch.targets.ids] >= 0)
    generators = rng.spawn(len(shards)) if rng else None

    def learn(index: int) -> tuple[float, Gradients]:
        rows = shards[index]
        shard, share = batch.take(rows), float(sayable[rows].sum() / sayable.sum())
        scaled = (share * importance[rows]).repeat(shard.targets.lengths)
        loss, gradients = loss_and_gradients(network, shard, scaled, generators[index] if generators else None)
        return share * loss, gradients

    losses, gradients = zip(*side_by_side(learn, range(len(shards))), strict=True)
    return sum(losses), summed(gradients)


def summed(gradients: Sequence[Gradients]) -> Gradients:
    return {name: _total([each[name] for each in gradients]) for name in gradients[0]}


def shard_rows(batch: Batch, count: int) -> list[Ints]:
    """Stretches of about as many tokens, shortest sequences first: attention takes those of one length together."""
    if count == 1:
        return [np.arange(len(batch))]
    conversations = batch.conversations
    lengths = np.maximum.reduceat(batch.lengths, conversations.starts)
    order = np.argsort(lengths, kind="stable")
    middles = lengths[order].cumsum() - lengths[order] / 2
    shards = middles * count // lengths.sum()
    return [conversations.take(order[shards == shard]).ids for shard in np.unique(shards)]


def _total(parts: list[Floats | Rows]) -> Floats | Rows:
    first, *others = parts
    if isinstance(first, Rows):
        return used_rows(*map(np.concatenate, zip(*parts, strict=True)))
    for other in others:
        first += other
    return first
