"""The steps of a plan, taken one by one. This is the only code that changes the weights of a run."""

from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np

from dani_model.arrays import Floats, Ints
from dani_model.networks.layers import Weights
from dani_model.networks.protocol import overlay
from dani_model.training.batches import epoch_batches
from dani_model.training.drill import Drill
from dani_model.training.examples import encode_corpus, with_taught
from dani_model.training.machine import keep_freed_memory, one_thread
from dani_model.training.optimizers import create_optimizer
from dani_model.training.plan import Draw, Stage, generator
from dani_model.training.run import new_run
from dani_model.training.shards import sharded_gradients
from dani_model.training.snapshots import Snapshot


class Learner:
    def __init__(self, start: Snapshot, memory: Weights, ignored: Collection[int] = ()) -> None:
        """The `ignored` rows keep their place in every batch but get no weight, so nothing else differs."""
        self.network = start.network.copy(writeable=True)
        self.corpus, self.plan, self.step = start.corpus, start.plan, start.step
        self.taught = start.corpus.taught  # including what later stages will teach
        self.tokens = 0  # reply tokens learnt from
        self.optimizer = create_optimizer(self.network.settings, self.network.weights)
        overlay(memory, self.optimizer.memory)
        self._ignored = ignored
        self._entered = -1
        self._order: tuple[int, list[Ints]] = (-1, [])
        keep_freed_memory()

    def snapshot(self) -> Snapshot:
        return Snapshot.of(self.network.copy(writeable=False), self.corpus, self.plan, self.step)

    def learn(self, until: float, after_step: Callable[[float], bool | None]) -> None:
        """The training loop, up to that step or the plan's end. `after_step` gets each loss; True stops the loop."""
        with one_thread(), np.errstate(all="ignore"):  # an overflow shows as a loss that is not finite
            while self.step < min(until, self.plan.steps) and not after_step(self._take_step()):
                pass

    def _take_step(self) -> float:
        """Returns the loss of the step's batch, before the step."""
        settings, stage = self.network.settings, self.plan.stage(self.step)
        if stage.start != self._entered:
            self._enter(stage)
        rng = generator(settings, Draw.DROPOUT, self.step)
        rows = self.drill.rows(settings, rng) if self.drill else self._rows(stage)
        batch = self._examples.take(rows)
        loss, gradients = sharded_gradients(self.network, batch, self._importance[rows], None if self.drill else rng)
        self.optimizer.update(self.network.weights, gradients, stage.rate(settings, self.step), self.step + 1)
        self.step += 1
        self.tokens += len(batch.targets.ids)
        return loss

    def _rows(self, stage: Stage) -> Ints:
        place = (self.step - stage.start) % stage.steps_per_epoch
        first = self.step - place
        if self._order[0] != first:
            rng = generator(self.network.settings, Draw.ORDER, first)
            self._order = first, epoch_batches(self.corpus, self._examples, self.network, rng)
        return self._order[1][place % len(self._order[1])]

    def _enter(self, stage: Stage) -> None:
        """Takes in what has been taught by this stage, with room in the network for its new words."""
        settings, template = self.network.settings, self.network.template
        self.corpus = self.corpus.with_taught(self.taught[: stage.taught])
        vocabulary = with_taught(self.network.vocabulary, template, self.corpus)
        self._examples = encode_corpus(self.corpus, template, vocabulary, settings.context)
        if vocabulary is not self.network.vocabulary:
            self.network = self.network.grown(vocabulary, generator(settings, Draw.WEIGHTS, stage.start))
            memory, self.optimizer = self.optimizer.memory, create_optimizer(settings, self.network.weights)
            overlay(memory, self.optimizer.memory)
        rows = np.arange(len(self._examples))
        self._importance: Floats = np.isin(rows, [*self.corpus.overruled, *self._ignored], invert=True).astype(
            np.float32
        )
        self.drill = Drill(self.corpus, self._examples, stage.drilled) if stage.drilled else None
        self._entered = stage.start


def replay(moment: Snapshot, ignored: Collection[int] = ()) -> Learner:
    """A learner at step 0 of the run that led to `moment`. With no row ignored, it arrives at the very same weights."""
    corpus = moment.corpus.with_taught(moment.corpus.taught[: moment.plan.stages[0].taught])
    start = new_run(corpus, moment.settings.as_choices()).snapshot
    learner = Learner(replace(start, plan=moment.plan), {}, ignored)
    learner.taught = moment.corpus.taught
    return learner
