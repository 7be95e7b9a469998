"""A run's loss curves."""

import numpy as np
from rich.style import Style
from rich.text import Text

from dani_model.training.run import Run
from dani_tui.drawing.chart import Curve, chart, dotted
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, joined, line
from dani_tui.strings import number, t
from dani_tui.strings.names import epoch_name, epoch_number, name
from dani_tui.views.stages import phase_name


def batch_curve(run: Run, style: Style, behind: bool = False) -> Curve:
    return Curve(np.arange(len(run.history.train)), run.history.train, style, behind=behind)


def train_curve(run: Run, style: Style) -> Curve:
    """Without dropout, like the validation curve, unless the run is of version 1 and has only its batches."""
    points = np.array(run.history.measured).reshape(-1, 2)
    return Curve(points[:, 0], points[:, 1], style) if len(points) else batch_curve(run, style)


def dropout_caption(run: Run) -> str:
    return t("no dropout") if run.history.measured else t("training with dropout")


def validation_curve(run: Run, style: Style) -> Curve:
    points = np.array(run.history.validation).reshape(-1, 2)
    return Curve(points[:, 0], points[:, 1], style, dashed=True)


def span_of(run: Run) -> int:
    """The steps that a chart covers. It widens as a long run goes, so that the first moments are not one column."""
    done, planned = max(len(run.history.train), run.snapshot.step), run.snapshot.plan.steps
    span = planned
    while span > 4 * max(done, 8):
        span //= 4
    return span


def over_training(run: Run, curves: list[Curve], width: int, height: int, cursor: int | None, **scale: bool) -> Lines:
    """A chart whose x axis is this run's steps, labelled in epochs."""
    span, plan = span_of(run), run.snapshot.plan

    def label(step: float) -> str:
        return (epoch_name if step == span else epoch_number)(plan.epoch(round(step)))

    phases = run.snapshot.phases
    parts = [(phase.opening.start, phase_name(place, phase)) for place, phase in enumerate(phases)]
    parts = [part for part in parts if part[0] < span] * (len(phases) > 1)
    return chart(curves, width, height, span, label, cursor=cursor, parts=parts, **scale)


def loss_chart(run: Run, width: int, height: int, log: bool = True, cursor: int | None = None) -> Lines:
    curves = [batch_curve(run, ink.faint, behind=True), train_curve(run, ink.accent), validation_curve(run, ink.second)]
    return over_training(run, curves, width, height, cursor, log=log)


def loss_legend(run: Run, marks: bool = True) -> Text:
    """Without the marks, which take room, the colours alone tell the curves apart."""
    history = run.history
    entries = (
        ("⠒⠒⠒", "train", history.train_loss, ink.accent),
        ("⠒ ⠒", "validation", history.validation_loss, ink.second),
    )
    parts = [
        line(
            (f"{dotted(mark)} " * marks + f"{name(split)} ", style),
            (number(loss, ".3f" if loss < 10 else ".3g"), ink.strong),
        )
        for mark, split, loss, style in entries
        if loss is not None
    ]
    return joined(parts, "  ")
