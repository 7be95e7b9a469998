"""What one step learns from, and how: by imitating text and replies, or by preferring one reply to another."""

from dataclasses import replace
from typing import Protocol

import numpy as np

from dani_model.arrays import Floats, Ints
from dani_model.data.corpus import Corpus
from dani_model.data.examples import exchanges_in
from dani_model.data.sequences import Batch
from dani_model.networks.layers import Gradients
from dani_model.networks.protocol import Network
from dani_model.settings import Settings
from dani_model.training.batches import Feed, Picked, feed_of, joined
from dani_model.training.drill import Drill
from dani_model.training.plan import Draw, Stage, generator
from dani_model.training.preference import encode_pairs, preference_gradients
from dani_model.training.shards import sharded_gradients, summed
from dani_model.training.threads import side_by_side


class Objective(Protocol):
    def __call__(self, network: Network, step: int) -> tuple[float, Gradients, int]:
        """The loss of the step's batch, its gradient, and how many tokens were predicted."""


class Data:
    """A corpus as a stage sees it. `importance` is (rows,), and 0 for a row that is to teach nothing."""

    def __init__(self, corpus: Corpus, examples: Batch, importance: Floats, network: Network) -> None:
        self.corpus, self.examples, self.importance = corpus, examples, importance
        *self._earlier, self.feed = (feed_of(part, examples, network) for part in corpus.parts)

    def old(self, tokens: float, rng: np.random.Generator) -> list[Picked]:
        """About that many tokens of the earlier stages' data, in equal parts."""
        feeds = [feed for feed, part in zip(self._earlier, self.corpus.parts, strict=False) if not part.is_preferences]
        return [feed.anywhere(tokens / len(feeds), rng) for feed in feeds] if tokens else []

    def imitate(
        self, network: Network, picked: Picked, rng: np.random.Generator | None, weight: float = 1.0
    ) -> tuple[float, Gradients, int]:
        batch = replace(self.examples, spans=picked.spans)
        loss, gradients = sharded_gradients(network, batch, weight * self.importance[picked.rows], rng)
        return loss, gradients, len(batch.targets.ids)


class _Epochs:
    """The batch of each step. An epoch's order is drawn from the step at which the epoch begins."""

    def __init__(self, feed: Feed, stage: Stage, settings: Settings) -> None:
        self._feed, self._stage, self._settings = feed, stage, settings
        self._order: tuple[int, list[Ints]] = (-1, [])

    def __getitem__(self, step: int) -> Picked:
        place = (step - self._stage.start) % self._stage.steps_per_epoch
        if self._order[0] != (first := step - place):
            self._order = first, self._feed.epoch(self._settings.batch, generator(self._settings, Draw.ORDER, first))
        return self._feed.pick(self._order[1][place % len(self._order[1])])


def imitating(data: Data, stage: Stage, settings: Settings) -> Objective:
    """Pre-training and fine-tuning are this one objective, on different data."""
    epochs = _Epochs(data.feed, stage, settings)
    old_tokens = data.feed.tokens / stage.steps_per_epoch * settings.mix / (1 - settings.mix)

    def objective(network: Network, step: int) -> tuple[float, Gradients, int]:
        rng = generator(settings, Draw.DROPOUT, step)
        return data.imitate(network, joined([epochs[step], *data.old(old_tokens, rng)]), rng)

    return objective


def drilling(data: Data, stage: Stage, settings: Settings) -> Objective:
    drill = Drill(data.corpus, data.examples, stage.drilled, settings.context)
    data.examples = drill.examples

    def objective(network: Network, step: int) -> tuple[float, Gradients, int]:
        return data.imitate(network, drill.picked(settings, generator(settings, Draw.DROPOUT, step)), None)

    return objective


def preferring(data: Data, stage: Stage, settings: Settings, network: Network, reference: Floats) -> Objective:
    rows = np.array(stage.preferred)
    pairs = encode_pairs(exchanges_in(data.corpus.examples[row] for row in stage.preferred), network)

    def objective(network: Network, step: int) -> tuple[float, Gradients, int]:
        place = (step - stage.start) % stage.steps_per_epoch
        order = generator(settings, Draw.ORDER, step - place).permutation(len(rows))
        picked = np.array_split(order, stage.steps_per_epoch)[place]

        def learn(shard: Ints) -> tuple[float, Gradients, int]:
            batch = pairs.take(np.arange(len(pairs)).reshape(-1, 2)[shard].ravel())
            shares = data.importance[rows[shard]] / len(picked)
            return *preference_gradients(network, batch, reference[shard], settings.beta, shares), len(
                batch.targets.ids
            )

        shards = np.array_split(picked, min(len(picked), settings.shards))
        losses, gradients, tokens = zip(*side_by_side(learn, shards), strict=True)
        old_tokens = sum(tokens) * settings.mix / (1 - settings.mix)
        if old := data.old(old_tokens, rng := generator(settings, Draw.DROPOUT, step)):
            gradients += (data.imitate(network, joined(old), rng)[1],)
        return sum(losses), summed(gradients), sum(tokens)

    return objective
