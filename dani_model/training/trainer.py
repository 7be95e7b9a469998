"""Runs a plan and keeps its record: the loss curve, the timeline, and a watch for divergence."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile

import numpy as np

from dani_model.data.examples import Exchange
from dani_model.messages import DaniError
from dani_model.settings import Settings
from dani_model.training.drill import MOST_ATTEMPTS, drill_schedule, unlearnt
from dani_model.training.history import Recorder
from dani_model.training.learner import Learner
from dani_model.training.recall import measure_recall
from dani_model.training.run import Run
from dani_model.training.snapshots import Snapshot, thin
from dani_model.training.stages import epochs_planned, moment_at, rewound, with_choices
from dani_model.training.stopping import best_step, harmed
from dani_model.training.watch import Watch

RUNAWAY_LOSS = 60.0  # a blind guess among a million tokens would lose 14
BRIEF_GAP = 15  # steps between two checks while preferring, where a check takes longer than a step


class Trainer:
    """Synchronous: it works only while `advance` is being called, so a caller can pause, step or stop it."""

    def __init__(self, run: Run) -> None:
        self._seconds, self._tokens = run.seconds, 0
        self._waiting: tuple[Exchange, ...] = ()  # to be taught once the plan is done
        self._go_on_from(run)

    def _go_on_from(self, run: Run) -> None:
        self._start = run
        self._learner = Learner(run.snapshot, run.optimizer_memory)
        self._recorder = Recorder(run.history)
        self._timeline = run.timeline
        self._sound = self._newest = run.snapshot  # the last that passed a check, and the last that was frozen
        self._watch: Watch | None = None
        self._recall = run.recall
        self._diverged = run.diverged
        if run.snapshot.step == 0 and not run.timeline:
            self._check()

    @property
    def done(self) -> bool:
        return self._diverged or self._learner.step >= self._learner.plan.steps

    @property
    def tokens(self) -> int:
        """Reply tokens learnt from since this trainer was made."""
        return self._tokens + self._learner.tokens

    @property
    def taught(self) -> tuple[Exchange, ...]:
        """All that it has been given to learn on the newest data, whether or not it has come to it."""
        return self._learner.taught + self._waiting

    def advance(self, steps: float = math.inf, seconds: float = math.inf) -> None:
        """Trains until the plan is done or either limit is reached."""
        began, learner = time.perf_counter(), self._learner

        def record(loss: float) -> bool:
            if math.isfinite(loss):
                self._recorder.add_step(loss)
            if not loss < RUNAWAY_LOSS:
                self._diverged = True
            elif self._check_is_due():
                self._check()
            return self._diverged or self._learner is not learner or time.perf_counter() - began >= seconds

        if not self._diverged:
            learner.learn(learner.step + steps, record)
        self._seconds += time.perf_counter() - began
        if self._waiting and self.done and not self._diverged:
            waiting, self._waiting = self._waiting, ()
            self.teach(waiting)
            self.advance(steps if math.isinf(steps) else 0, seconds - (time.perf_counter() - began))

    def run(self, resumable: bool = True) -> Run:
        """The run as it stands. One that is only to be looked at can go without a copy of the optimizer's memory."""
        learner = self._learner
        if self._newest.step != learner.step or self._newest.plan != learner.plan:
            self._newest = learner.snapshot()
            self._diverged |= not all(np.isfinite(weight).all() for weight in self._newest.network.weights.values())
        memory = learner.memory if resumable and not self._diverged else {}
        return replace(
            self._start,
            snapshot=self._sound if self._diverged else self._newest,
            history=self._recorder.history(),
            timeline=self._timeline,
            optimizer_memory={name: values.copy() for name, values in memory.items()},
            seconds=self._seconds,
            diverged=self._diverged,
            recall=self._recall if self.done and not self._diverged else None,
        )

    def extend(self, epochs: int) -> None:
        """Adds epochs after those planned, with the rate rising again to half its peak."""
        self._require_sound()
        self._add_epochs(epochs, pace=0.5)

    def teach(self, exchanges: tuple[Exchange, ...]) -> None:
        """Drills the exchanges next. Any epochs that were still to come follow, with the exchanges among the rest.

        A preference waits for the plan to be done, and so does everything in a run of several stages.
        """
        self._require_sound()
        learner = self._learner
        (learner.plan.last_opening.adds or learner.corpus).require_questions()
        staged = any(stage.preferred or stage.adds for stage in learner.plan.stages)
        if not self.done and (staged or self._waiting or any(each.rejected for each in exchanges)):
            self._waiting += exchanges
            return
        if all(each.rejected for each in exchanges):
            self._add_choices(learner.taught + exchanges)
            self.advance(steps=1)
            return
        if learner.step == 0:
            self.advance(steps=1)  # a plan always begins with the stage that its first weights were made for
        plan, stage = learner.plan, learner.plan.stage(learner.plan.steps)
        epochs_left = math.ceil(plan.epochs - plan.epoch(learner.step) - 1e-9)
        known = len(learner.taught)
        learner.taught += exchanges
        learner.plan = plan.cut(learner.step)
        self._add_drill(tuple(row for row, each in enumerate(exchanges, known) if not each.rejected), attempt=0)
        if epochs_left > 0:
            self._add_epochs(epochs_left, pace=stage.pace * min(1, epochs_left * stage.steps_per_epoch / stage.length))
        self.advance(steps=1)  # from here on, the exchanges are part of the run

    def _add_drill(self, drilled: tuple[int, ...], attempt: int) -> None:
        learner = self._learner
        steps, pace = drill_schedule(learner.network, len(drilled), attempt)
        learner.plan = learner.plan.then(steps, 1, len(learner.taught), drilled=drilled, pace=pace)

    def _add_choices(self, taught: tuple[Exchange, ...]) -> None:
        """If choices were the last thing learnt, all of them are learnt anew: the reference then stays frozen."""
        run, last = self.run(resumable=False), self._learner.plan.stages[-1]
        if last.chosen and (before := moment_at(run, last.start)):
            self._go_back(rewound(run, before))
        learner = self._learner
        learner.taught = taught
        learner.plan = with_choices(learner.plan, learner.corpus.with_taught(taught), learner.network)

    def _go_back(self, run: Run) -> None:
        self._tokens = self.tokens
        self._go_on_from(run)

    def _insist(self, snapshot: Snapshot) -> None:
        """A run is not done while it gets a taught exchange wrong, unless several drills in a row have failed."""
        last = snapshot.plan.stages[-1]
        attempts = len(list(takewhile(lambda s: s.drilled and s.taught == last.taught, reversed(snapshot.plan.stages))))
        if attempts < MOST_ATTEMPTS and (wrong := unlearnt(snapshot)):
            self._add_drill(wrong, attempts)
        else:
            self._learner.plan = with_choices(snapshot.plan, snapshot.corpus, snapshot.network)

    def _add_epochs(self, epochs: int, pace: float) -> None:
        learner = self._learner
        learner.plan = epochs_planned(learner.plan, self._newest, len(learner.taught), epochs, pace)

    def _require_sound(self) -> None:
        if self._diverged:
            raise divergence(self._sound)

    def _check_is_due(self) -> bool:
        """Often at first, where the change is, then about twenty-five times a stage, and at its end."""
        step, last = self._learner.step, self._sound.step
        stage = self._learner.plan.stage(step - 1)
        gap = max(min(last / 2, stage.length / 25), BRIEF_GAP if stage.preferred else 0)
        return step == stage.stop or (not stage.drilled and step - last >= gap)

    def _check(self) -> None:
        """Measures the losses, and keeps this moment if the weights are still sound."""
        snapshot = self._learner.snapshot()
        if self._watch is None or self._watch.corpus is not snapshot.corpus:
            self._watch = Watch(snapshot)
        loss, skills = self._watch.measure(snapshot.network)
        if self._watch.held_out and math.isfinite(loss):
            self._recorder.add_validation(snapshot.step, loss, skills)
        if math.isfinite(train_loss := self._watch.train_loss(snapshot.network)):
            self._recorder.add_measured(snapshot.step, train_loss)
        history = self._recorder.history()
        worse_than_noise = self.done and len(history.train) > 20 and (history.batch_loss or 0) > 1.2 * history.train[0]
        if not loss < RUNAWAY_LOSS or worse_than_noise:
            self._diverged = True
        else:
            self._sound = self._newest = snapshot
            self._timeline = thin((*self._timeline, snapshot), best=best_step(snapshot, history))
            if best := harmed(self.run(resumable=False)):
                self._go_back(best)
                snapshot = best.snapshot
            if self.done:
                self._insist(snapshot)
            if self.done:
                self._check_recall(snapshot)

    def _check_recall(self, snapshot: Snapshot) -> None:
        """After teaching, a sample of a large corpus would only say the same again, and keep the user waiting."""
        source, known = self._start.source, self._recall
        if not (snapshot.plan.stages[-1].is_brief and known and known.asked < known.questions):
            self._recall = measure_recall(snapshot, own_validation=bool(source.data) and not source.validation)


def safe_rate(settings: Settings) -> float:
    """One that neither crawls nor overshoots, on most data."""
    return 1.0 if settings.optimizer == "sgd" else 0.005


def divergence(snapshot: Snapshot) -> DaniError:
    return DaniError(
        "Training diverged, so it stopped and kept the weights of step {step}. Try a lower rate, such as {rate:.3g}.",
        step=snapshot.step,
        rate=min(snapshot.settings.rate / 10, safe_rate(snapshot.settings)),
    )


def finish(trainer: Trainer, watch: Callable[[Run], None] | None = None) -> Run:
    """Trains to the end of the plan, showing `watch` the run several times a second."""
    while not trainer.done:
        trainer.advance(seconds=0.2)
        if watch:
            watch(trainer.run(resumable=False))
    return trainer.run()
