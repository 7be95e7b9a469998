"""A plain reading of the loss curve.

The rate falls to zero, so every curve ends level, even one cut far too short. The end is therefore compared with the
middle, where the steps were still large.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from dani_model.arrays import Floats
from dani_model.evaluation.outcome import more_training, rate_advice, remedy
from dani_model.messages import Note
from dani_model.training.recall import measure_recall
from dani_model.training.run import Run
from dani_model.training.trainer import divergence

type Verdict = Literal["untrained", "still learning", "flat", "overfitting", "diverged"]

ENOUGH_STEPS = 100  # the longest warm-up; a shorter curve is mostly noise
LEAST_CHANGE, LEAST_SHARE = 0.03, 0.05  # a change in the loss counts when it passes both
HIGH_LOSS = 1.0
KNOWN = 0.9  # of the bundled corpus's replies, some of which the classic network cannot learn


@dataclass(frozen=True)
class CurveReading:
    verdict: Verdict
    meaning: Note
    advice: Note


def read_curve(run: Run) -> CurveReading:
    if run.diverged:
        meaning = Note("The steps were so large that the loss shot up instead of falling.")
        return CurveReading("diverged", meaning, divergence(run.snapshot).note)
    if not len(run.history.train):
        return CurveReading(
            "untrained", Note("It has taken no step yet: its weights are random."), Note("Let it train.")
        )
    train, watched = _without_teaching(run)
    needed = _needed_for_its_data(run)
    more = needed or (Note("Train for more epochs.") if run.finished else Note("Let it finish training."))
    if len(train) < ENOUGH_STEPS:
        return CurveReading("still learning", Note("It has taken too few steps for the curve to show much."), more)
    if overfitting := _overfitting(run, train, watched):
        return replace(overfitting, advice=needed or overfitting.advice)

    curve = np.interp(np.arange(len(train)), *np.array(watched).T) if watched else train
    middle = float(curve[len(curve) * 4 // 10 : len(curve) * 6 // 10].mean())
    end = watched[-1][1] if watched else _level(train, len(train))
    if _above(middle, end):
        meaning = Note("The loss is still falling: from {middle:.2f} midway to {end:.2f} now.", middle=middle, end=end)
        return CurveReading("still learning", meaning, more)
    if other_rate := rate_advice(run):
        meaning = Note("The loss has hardly moved: from {first:.2f} to {end:.2f}.", first=float(train[0]), end=end)
        return CurveReading("flat", meaning, other_rate)
    meaning = Note("The loss has levelled off at {end:.2f}.", end=end)
    return CurveReading("flat", meaning, _when_level(run, bool(watched)) if run.finished and not needed else more)


def _needed_for_its_data(run: Run) -> Note | None:
    """A loss can be low and level while most replies are wrong, each in the one token that matters."""
    recall = (run.recall or measure_recall(run.snapshot, own_validation=False)) if run.finished else None
    if recall is None or recall.cause == "held out" or recall.enough:
        return None
    return None if run.snapshot.corpus.bundled and recall.share >= KNOWN else remedy(run, recall)


def _without_teaching(run: Run) -> tuple[Floats, list[tuple[int, float]]]:
    """The two curves, less the drills of teaching, which are on other rows. Steps are counted without them too."""
    kept = np.ones(len(run.history.train), bool)
    for stage in run.snapshot.plan.stages:
        kept[stage.start : stage.stop] &= not stage.drilled
    points = [(step, loss) for step, loss in run.history.validation if kept[max(0, step - 1) : step].all()]
    return run.history.train[kept], [(int(kept[:step].sum()), loss) for step, loss in points]


def _overfitting(run: Run, train: Floats, watched: list[tuple[int, float]]) -> CurveReading | None:
    if not watched:
        return None
    (step, best), latest = min(watched, key=lambda point: point[1]), watched[-1][1]
    fell = _level(train, len(train)) < _level(train, step)
    if not (_above(latest, best) and fell and (run.history.train_loss or 0) < best):
        return None
    meaning = Note(
        "It is memorising: the training loss fell, but the validation loss rose from {best:.2f} to {latest:.2f}.",
        best=best,
        latest=latest,
    )
    epoch = max(1, round(run.snapshot.epoch * step / len(train)))
    advice = Note("It was best near epoch {epoch}. Try fewer epochs, more dropout or more examples.", epoch=epoch)
    return CurveReading("overfitting", meaning, advice)


def _when_level(run: Run, validated: bool) -> Note:
    if run.snapshot.corpus.is_text and (run.history.train_loss or 0) > HIGH_LOSS:
        return more_training(run)
    if validated:
        return Note("More epochs would add little. To improve it, add examples of what it gets wrong.")
    return Note("It knows its examples. Only a validation split can show whether it has merely memorised them.")


def _level(train: Floats, step: int) -> float:
    """The training loss as it stood at that step, averaged over a tenth of the way there."""
    return float(train[step * 9 // 10 : max(1, step)].mean())


def _above(loss: float, other: float) -> bool:
    return loss - other > max(LEAST_CHANGE, LEAST_SHARE * other)
