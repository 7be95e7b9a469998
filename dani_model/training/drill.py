"""The batches that teach new exchanges without pushing the old ones out."""

from __future__ import annotations  # spares `dani ask` the import of numpy.random

import numpy as np

from dani_model.arrays import Ints, Ragged
from dani_model.data.corpus import Corpus
from dani_model.data.sequences import Batch
from dani_model.networks.loss import teacher_force
from dani_model.networks.protocol import Network
from dani_model.settings import Settings
from dani_model.training.batches import Picked
from dani_model.training.preparation import encode
from dani_model.training.snapshots import Snapshot

DRILLED, TAUGHT, NEIGHBOURS, ANY = 2, 2, 6, 22  # rows of each kind in a full batch
MOST_ATTEMPTS = 5
OPENINGS = 48  # conversations that each taught exchange is also drilled at the end of


class Drill:
    """Mixes the exchanges to learn with what is most at risk: other taught ones, and questions with their words."""

    def __init__(self, corpus: Corpus, examples: Batch, drilled: tuple[int, ...], context: int) -> None:
        rows = len(corpus.train) + np.array(drilled)
        closeness = examples.closeness(examples.questions.take(rows).ids)
        self._pools = (
            (rows, DRILLED),
            (np.arange(len(corpus.train), len(examples)), TAUGHT),
            (
                np.argsort(-closeness[: len(corpus.train)], kind="stable")[: 1500 if corpus.generated else 200],
                NEIGHBOURS,
            ),
            (np.arange(len(examples)), ANY),
        )
        self._first_taught, self._rows = len(corpus.train), len(examples)
        start, turn, _, _ = examples.spans[:, : len(corpus.train)]
        later = np.flatnonzero((start < turn) & (turn - start <= context // 2)) if corpus.has_turns else np.arange(0)
        self._openings = later[:: -(-len(later) // OPENINGS) or 1]
        self.examples = examples
        if len(self._openings):
            self.examples = examples.followed_by(_after(examples, self._openings, self._first_taught))

    def picked(self, settings: Settings, rng: np.random.Generator) -> Picked:
        """For a network that reads earlier turns, most taught rows come after some, as they will in a chat."""
        rows = places = self._drawn(settings, rng)
        if count := len(self._openings):
            starts = self.examples.spans[0]  # the earlier replies are read anyway, so they are rehearsed too
            rows = np.concatenate([np.arange(np.searchsorted(starts, starts[row]), row + 1) for row in rows])
            copies = self._rows + (rows - self._first_taught) * count + rng.integers(count, size=len(rows))
            places = np.where((rows >= self._first_taught) & (rng.random(len(rows)) < 0.6), copies, rows)
        return Picked(self.examples.spans[:, places], rows)

    def _drawn(self, settings: Settings, rng: np.random.Generator) -> Ints:
        """Fewer where the corpus is trained in small batches, as one of long replies is."""
        share = min(1, settings.batch / 24)
        return np.concatenate([rng.choice(pool, max(1, round(size * share))) for pool, size in self._pools])


def _after(examples: Batch, openings: Ints, first: int) -> Batch:
    """Each row from `first` on, once after the earlier turns of each of the `openings`."""
    turns = [examples.ids[start:turn].tolist() for start, turn in examples.spans[:2, openings].T]
    taught = examples.take(np.arange(first, len(examples)).repeat(len(openings)))
    prompts = [turns[row % len(turns)] + taught.questions.row(row).tolist() for row in range(len(taught))]
    return Batch.joined(Ragged.of(prompts), taught.targets)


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
