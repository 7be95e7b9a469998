"""Which rows of the corpus each step learns from. A conversation's rows stay together, as they share a sequence."""

import numpy as np

from dani_model.arrays import Ints
from dani_model.data.sequences import Batch
from dani_model.networks.protocol import Network
from dani_model.settings import Settings

RUNS = 4  # with fewer in a batch, its sequences would be too much alike


def steps_per_epoch(sequences: int, settings: Settings) -> int:
    return -(-sequences // settings.batch)


def epoch_batches(examples: Batch, network: Network, rng: np.random.Generator) -> list[Ints]:
    """Every row once, in `steps_per_epoch` batches with nearly the same number of sequences."""
    conversations, settings = examples.conversations, network.settings
    order: Ints = rng.permutation(len(conversations))
    if network.batches_by_length:
        lengths = examples.lengths[conversations.starts + conversations.lengths - 1]
        order = _in_equal_runs(order, lengths, settings.batch, rng)
    rows = conversations.take(order)
    steps = steps_per_epoch(len(order), settings)
    size, larger = divmod(len(order), steps)
    later = np.arange(1, steps)
    return list(np.split(rows.ids, rows.starts[later * size + np.minimum(later, larger)]))


def _in_equal_runs(order: Ints, lengths: Ints, batch: int, rng: np.random.Generator) -> Ints:
    """Reordered so that a batch is a few runs of equally long sequences, as attention takes each length separately."""
    by_length = order[np.argsort(lengths[order], kind="stable")]
    runs = np.arange(len(order)) // max(1, batch // RUNS)
    return by_length[np.argsort(rng.permutation(runs[-1] + 1)[runs], kind="stable")]
