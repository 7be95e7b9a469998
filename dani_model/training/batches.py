"""Which rows of the corpus each step learns from."""

import numpy as np

from dani_model.arrays import Ints
from dani_model.data.sequences import Batch
from dani_model.settings import Settings

RUNS = 4  # with fewer in a batch, its exchanges would be too much alike


def steps_per_epoch(exchanges: int, settings: Settings) -> int:
    return -(-exchanges // settings.batch)


def epoch_batches(examples: Batch, settings: Settings, rng: np.random.Generator) -> list[Ints]:
    """Every row once, in `steps_per_epoch` batches of nearly equal size."""
    order: Ints = rng.permutation(len(examples))
    if settings.model == "transformer":
        order = _in_equal_runs(order, examples.questions.lengths + examples.replies.lengths, settings.batch, rng)
    return list(np.array_split(order, steps_per_epoch(len(examples), settings)))


def _in_equal_runs(order: Ints, lengths: Ints, batch: int, rng: np.random.Generator) -> Ints:
    """Reordered so that a batch is a few runs of equally long exchanges, as attention takes each length separately."""
    by_length = order[np.argsort(lengths[order], kind="stable")]
    runs = np.arange(len(order)) // max(1, batch // RUNS)
    return by_length[np.argsort(rng.permutation(runs[-1] + 1)[runs], kind="stable")]
