"""Which rows of the corpus each step learns from."""

import numpy as np

from dani_model.arrays import Ints
from dani_model.networks.batch import Batch
from dani_model.settings import Settings


def steps_per_epoch(exchanges: int, settings: Settings) -> int:
    return -(-exchanges // settings.batch)


def epoch_batches(examples: Batch, settings: Settings, rng: np.random.Generator) -> list[Ints]:
    """Every row once, in `steps_per_epoch` batches of nearly equal size."""
    return list(np.array_split(rng.permutation(len(examples)), steps_per_epoch(len(examples), settings)))
