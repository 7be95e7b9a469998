"""What is measured while a network trains: the two losses, and each skill if the corpus teaches any."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from dani_model.arrays import Ints
from dani_model.data.sequences import Batch
from dani_model.networks.loss import teacher_force
from dani_model.networks.protocol import Network
from dani_model.training.preparation import encode
from dani_model.training.snapshots import Snapshot
from dani_model.training.threads import side_by_side

WATCHED_TOKENS = 6000  # how much of the validation split each point of its curve measures
WATCHED_TRAINING_TOKENS = 2500
STRETCHES, STRETCH = 30, 40  # of sentences, from a long held-out text
LONG_TRAINING = 4_000_000  # tokens


class Watch:
    """An even sample of the validation split; without one, a few training rows, to watch for divergence alone."""

    def __init__(self, snapshot: Snapshot) -> None:
        corpus, network = snapshot.corpus, snapshot.network
        own = np.arange(corpus.imitated.first_row, len(corpus.imitated.examples))
        trained = snapshot.examples.take(np.setdiff1d(own, list(corpus.overruled), assume_unique=True))
        self._trained = _shards(trained, _sample(trained, WATCHED_TRAINING_TOKENS, snapshot), network)
        validation = corpus.split("validation")
        self.corpus, self.held_out = corpus, bool(validation)
        examples = validation or corpus.train[:4]
        if corpus.is_running and len(examples) > 2 * STRETCHES * STRETCH:  # tokenizing all of it would delay the start
            firsts = range(0, len(examples), len(examples) // STRETCHES)
            examples = tuple(each for first in firsts for each in examples[first : first + STRETCH])
        batch = encode(examples, network)
        rows = _sample(batch, WATCHED_TOKENS, snapshot)
        self._validation = _shards(batch, rows, network)
        self._skills = np.array([examples[row].origin if corpus.generated and validation else "" for row in rows])

    def train_loss(self, network: Network) -> float:
        """A step's own loss is taken with dropout, and can be many times this."""
        return _measured(network, self._trained)[0]

    def measure(self, network: Network) -> tuple[float, dict[str, float]]:
        """The loss, and for each skill the share of replies in which the right token always ranked first."""
        loss, right = _measured(network, self._validation)
        skills = filter(None, dict.fromkeys(self._skills.tolist()))
        return loss, {skill: float(right[self._skills == skill].mean()) for skill in skills}


def _shards(batch: Batch, rows: Ints, network: Network) -> list[Batch]:
    return [batch.take(part) for part in np.array_split(rows, min(len(rows), network.settings.shards))]


def _measured(network: Network, shards: list[Batch]) -> tuple[float, NDArray[np.bool_]]:
    """The loss, and which rows are wholly right."""
    parts = side_by_side(partial(teacher_force, network), shards)
    loss = np.concatenate([part.losses[part.sayable] for part in parts]).mean(dtype=np.float64)
    return float(loss), np.concatenate([part.flawless for part in parts])


def _sample(batch: Batch, tokens: int, snapshot: Snapshot) -> Ints:
    """A conversation's turns, or a text's neighbouring sentences, share what is read before them, so go together."""
    if snapshot.corpus.is_running:
        read = snapshot.plan.last_opening.length * snapshot.settings.batch * snapshot.settings.context
        tokens = round(tokens * min(1, max(0.25, read / LONG_TRAINING)))  # or a short one would be mostly checks
    groups, total = batch.conversations, int((batch.spans[3] - batch.spans[2]).sum())
    return groups.take(np.arange(0, len(groups), -(-total // tokens))).ids
