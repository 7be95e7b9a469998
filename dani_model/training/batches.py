"""Which rows of the corpus each step learns from. A conversation's rows stay together, as they share a sequence."""

import numpy as np

from dani_model.arrays import Ints
from dani_model.data.corpus import Corpus
from dani_model.data.resources import BUNDLED_NAME
from dani_model.data.sequences import Batch
from dani_model.networks.protocol import Network
from dani_model.settings import Settings

RUNS = 4  # with fewer in a batch, its sequences would be too much alike
MOST_VISITS = 8  # to one of the user's rows in an epoch. A bundled reply has about 17 phrasings, so it gets that many.


def epoch_sequences(corpus: Corpus, examples: Batch) -> Ints:
    """Each conversation once; the user's own several times, where the bundled corpus beside them would drown them."""
    firsts = examples.conversations.starts
    bundled = np.array([example.origin == BUNDLED_NAME.name for example in corpus.train])
    if corpus.bundled or not bundled.any() or bundled.all():
        return np.arange(len(firsts))
    own = np.isin(firsts, np.flatnonzero(~bundled))
    return np.repeat(np.arange(len(firsts)), np.where(own, np.clip(bundled.sum() // own.sum(), 1, MOST_VISITS), 1))


def steps_per_epoch(sequences: int, settings: Settings) -> int:
    return -(-sequences // settings.batch)


def epoch_batches(corpus: Corpus, examples: Batch, network: Network, rng: np.random.Generator) -> list[Ints]:
    """The rows of `epoch_sequences`, in `steps_per_epoch` batches with nearly the same number of sequences."""
    conversations, settings = examples.conversations, network.settings
    order: Ints = rng.permutation(epoch_sequences(corpus, examples))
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
