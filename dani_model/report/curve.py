"""A plain reading of the loss curve."""

from dataclasses import dataclass
from typing import Literal

from dani_model.messages import Note
from dani_model.training.run import Run
from dani_model.training.trainer import divergence

Verdict = Literal["untrained", "still learning", "flat", "overfitting", "diverged"]


@dataclass(frozen=True)
class CurveReading:
    verdict: Verdict
    meaning: Note
    advice: Note


def read_curve(run: Run) -> CurveReading:
    if run.diverged:
        return CurveReading(
            "diverged", Note("The steps were too large, and the loss shot up."), divergence(run.snapshot).note
        )
    losses = run.history.train
    if not len(losses):
        return CurveReading("untrained", Note("The weights are still random."), Note("Let it train."))
    watched = [loss for _, loss in run.history.validation]
    if watched and watched[-1] > 1.15 * min(watched) + 0.05:
        return CurveReading("overfitting", Note("The validation loss is rising."), Note("Train for fewer epochs."))
    if losses[-len(losses) // 10 :].mean() < losses[len(losses) // 2 :].mean() - 0.03 or not run.finished:
        return CurveReading("still learning", Note("The loss is still falling."), Note("Train for longer."))
    return CurveReading("flat", Note("The loss has stopped falling."), Note("Add examples."))
