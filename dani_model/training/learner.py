"""The steps of a plan, taken one by one. This is the only code that changes the weights of a run."""

from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np

from dani_model.arrays import Floats
from dani_model.data.examples import exchanges_in
from dani_model.networks.layers import Weights
from dani_model.networks.protocol import overlay
from dani_model.training.machine import keep_freed_memory, one_thread
from dani_model.training.objectives import Data, drilling, imitating, preferring
from dani_model.training.optimizers import create_optimizer
from dani_model.training.plan import Draw, Stage, generator
from dani_model.training.preference import encode_pairs, log_probabilities
from dani_model.training.preparation import encode_corpus, with_new_data, with_taught
from dani_model.training.run import new_run
from dani_model.training.snapshots import Snapshot
from dani_model.training.stages import last_part


class Learner:
    def __init__(self, start: Snapshot, memory: Weights, ignored: Collection[int] = ()) -> None:
        """The `ignored` rows keep their place in every batch but get no weight, so nothing else differs."""
        self.network = start.network.copy(writeable=True)
        self.corpus, self.plan, self.step = start.corpus, start.plan, start.step
        self.taught = last_part(start).taught  # on the newest data, including what later stages will teach
        self.tokens = 0  # reply tokens learnt from
        self.optimizer = create_optimizer(self.network.settings, self.network.weights)
        overlay(memory, self.optimizer.memory)
        self._ignored = ignored
        self._entered = -1
        self._forgot = start.step if start.step and self.optimizer.memory and not memory else -1
        keep_freed_memory()

    @property
    def memory(self) -> Weights:
        """The optimizer's. It has none if it was given none and has taken no step since."""
        return {} if self.step == self._forgot else self.optimizer.memory

    def snapshot(self) -> Snapshot:
        return Snapshot.of(self.network.copy(writeable=False), self.corpus, self.plan, self.step)

    def learn(self, until: float, after_step: Callable[[float], bool | None]) -> None:
        """The training loop, up to that step or the plan's end. `after_step` gets each loss; True stops the loop."""
        with one_thread(), np.errstate(all="ignore"):  # an overflow shows as a loss that is not finite
            while self.step < min(until, self.plan.steps) and not after_step(self._take_step()):
                pass

    def _take_step(self) -> float:
        """Returns the loss of the step's batch, before the step."""
        stage = self.plan.stage(self.step)
        if stage.start != self._entered:
            self._enter(stage)
        loss, gradients, tokens = self._objective(self.network, self.step)
        rate = stage.rate(self._settings, self.step)
        self.optimizer.update(self.network.weights, gradients, rate, self.step + 1 - self._restarted)
        self.step += 1
        self.tokens += tokens
        return loss

    def _enter(self, stage: Stage) -> None:
        """At its first step, or partway through when a run is resumed."""
        network, begins = self.network, self.step == stage.start
        if self._forgot == stage.start:  # the plan has to say so, for a replay to do the same
            self.plan = self.plan.amended(stage, restarts=True)
        self._settings, self._restarted = stage.settings(network.settings), self.plan.restarted(stage.start)
        vocabulary, template = network.vocabulary, network.template
        if stage.adds and begins:
            self.corpus = stage.adds
            vocabulary = with_new_data(vocabulary, template, self.corpus, network.settings.vocabulary)
        to_come = self.plan.to_come(self.step + 1)
        taught = to_come[0].parts[-2].taught if to_come else self.taught
        self.corpus = self.corpus.with_taught(taught[: stage.taught])
        vocabulary = with_taught(vocabulary, template, self.corpus)
        if vocabulary is not network.vocabulary:
            self.network = network.grown(vocabulary, generator(network.settings, Draw.WEIGHTS, stage.start))
        memory, self.optimizer = self.optimizer.memory, create_optimizer(self._settings, self.network.weights)
        overlay({} if stage.restarts and begins else memory, self.optimizer.memory)

        examples = encode_corpus(self.corpus, template, vocabulary, network.settings.context)
        learnt = np.isin(np.arange(len(examples)), [*self.corpus.overruled, *self._ignored], invert=True)
        data = Data(self.corpus, examples, learnt.astype(np.float32), self.network)
        if stage.preferred:
            self._objective = preferring(data, stage, self._settings, self.network, self._reference(stage))
        else:
            self._objective = (drilling if stage.drilled else imitating)(data, stage, self._settings)
        self._entered = stage.start

    def _reference(self, stage: Stage) -> Floats:
        """Measured as these preferences begin, and kept in the plan, so that no second network need be."""
        first = next(each for each in self.plan.stages if each.preferred == stage.preferred)
        if self.step > first.start and first.reference:
            return np.reshape(first.reference, (-1, 2))
        pairs = encode_pairs(exchanges_in(self.corpus.examples[row] for row in stage.preferred), self.network)
        reference = log_probabilities(self.network, pairs)
        self.plan = self.plan.amended(first, reference=tuple(reference.ravel().tolist()))
        return reference


def replay(moment: Snapshot, ignored: Collection[int] = ()) -> Learner:
    """A learner at step 0 of the run that led to `moment`. With no row ignored, it arrives at the very same weights."""
    first = moment.corpus.parts[0]
    corpus = first.with_taught(first.taught[: moment.plan.stages[0].taught])
    start = new_run(corpus, moment.settings.as_choices()).snapshot
    learner = Learner(replace(start, plan=moment.plan), {}, ignored)
    learner.taught = last_part(moment).taught
    return learner
