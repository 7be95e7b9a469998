"""The batches that teach new exchanges without pushing the old ones out."""

from __future__ import annotations  # spares `dani ask` the import of numpy.random

import numpy as np

from dani_model.arrays import Ints
from dani_model.data.corpus import Corpus
from dani_model.data.sequences import Batch
from dani_model.networks.loss import teacher_force
from dani_model.networks.protocol import Network
from dani_model.settings import Settings
from dani_model.training.examples import encode
from dani_model.training.snapshots import Snapshot

DRILLED, TAUGHT, NEIGHBOURS, ANY = 2, 2, 6, 22  # rows of each kind in a full batch
MOST_ATTEMPTS = 5


class Drill:
    """Mixes the exchanges to learn with what is most at risk: other taught ones, and questions with their words."""

    def __init__(self, corpus: Corpus, examples: Batch, drilled: tuple[int, ...]) -> None:
        rows = len(corpus.train) + np.array(drilled)
        closeness = examples.closeness(examples.questions.take(rows).ids)
        self._pools = (
            (rows, DRILLED),
            (np.arange(len(corpus.train), len(examples)), TAUGHT),
            (np.argsort(-closeness[: len(corpus.train)], kind="stable")[:200], NEIGHBOURS),
            (np.arange(len(examples)), ANY),
        )

    def rows(self, settings: Settings, rng: np.random.Generator) -> Ints:
        """Fewer where the corpus is trained in small batches, as one of long replies is."""
        share = min(1, settings.batch / 24)
        return np.concatenate([rng.choice(pool, max(1, round(size * share))) for pool, size in self._pools])


def drill_schedule(network: Network, drilled: int, attempt: int) -> tuple[int, float]:
    """The steps and the pace. Gentle at first, as a high rate shakes other replies loose; then longer and firmer."""
    steps, pace = network.drill
    return round(steps * (1 + attempt) * min(10, drilled**0.5)), pace * (1 + attempt / 2)


def unlearnt(snapshot: Snapshot) -> tuple[int, ...]:
    """Which taught exchanges have a token that the network gives less than an even chance."""
    corpus = snapshot.corpus
    if not corpus.taught:
        return ()
    forced = teacher_force(snapshot.network, encode(corpus.taught_as_asked, snapshot.network))
    doubted = np.unique(forced.owners[forced.losses > np.log(2)]).tolist()
    in_force = (index for index in doubted if len(corpus.train) + index not in corpus.overruled)
    return tuple(index for index in in_force if not corpus.taught[index].rejected)
