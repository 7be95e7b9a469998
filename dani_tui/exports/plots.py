"""What goes where in the page's two pictures: the loss curve and the calibration."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dani_model.evaluation.calibration import Calibration
from dani_model.training.run import Run
from dani_tui.drawing.chart import thinned
from dani_tui.strings import number, percent, t
from dani_tui.strings.names import epoch_number

LEFT, RIGHT, TOP, BOTTOM = 62, 20, 12, 44  # the margins around a plot
POINTS = 220  # of the training curve; each is the mean of its steps
LEAST_LOSS = 1e-5  # a log scale has no zero

type Ticks = Sequence[tuple[float, str]]


@dataclass(frozen=True)
class Plot:
    """Places within it run from 0 to 1, rightwards and upwards."""

    width: int
    height: int
    titles: tuple[str, str]
    across: Ticks
    up: Ticks
    lines: Sequence[tuple[str, Sequence[tuple[float, float]]]]  # each with its class
    dots: Sequence[tuple[float, float, float, str]] = ()  # x, y, radius, title

    def x(self, share: float) -> float:
        return round(LEFT + share * (self.width - LEFT - RIGHT), 1)

    def y(self, share: float) -> float:
        return round(TOP + (1 - share) * (self.height - TOP - BOTTOM), 1)


def loss_plot(run: Run) -> Plot:
    """For a run that has taken a step."""
    history, plan = run.history, run.snapshot.plan
    steps = len(history.train)
    means, _ = thinned(np.arange(steps), history.train, POINTS, steps)
    batches = [(place / (POINTS - 1), loss) for place, loss in enumerate(means.tolist()) if not math.isnan(loss)]
    train = [(step / steps, loss) for step, loss in history.measured]
    validation = [(step / steps, loss) for step, loss in history.validation]
    losses = [max(LEAST_LOSS, loss) for _, loss in batches + train + validation]
    low, high = min(losses) / 1.5, max(losses) * 1.5

    def up(loss: float) -> float:
        return math.log(max(LEAST_LOSS, loss) / low) / math.log(high / low)

    multiples = (1, 2, 5) if high / low < 2000 else (1,)
    levels = [multiple * 10.0**power for power in range(-5, 39) for multiple in multiples]
    marks: list[tuple[str, list[tuple[float, float]]]] = [
        ("teaching", [(start, 0), (start, 1), (stop, 1), (stop, 0)])
        for start, stop in ((each.start / steps, min(1, each.stop / steps)) for each in plan.stages if each.drilled)
    ]
    for kind, points in (("batches", batches), ("train", train or batches), ("validation", validation)):
        marks.append((kind, [(x, up(loss)) for x, loss in points]))
    return Plot(
        760,
        290,
        (t("epochs"), f"{t('loss')} · {t('log scale')}"),
        _epoch_ticks(run, steps),
        [(up(level), number(level, ".3g")) for level in levels if low <= level <= high],
        marks,
    )


def _epoch_ticks(run: Run, steps: int) -> Ticks:
    """At round numbers of epochs. Teaching takes steps but no epochs, so they are not always evenly spaced."""
    plan = run.snapshot.plan
    edges = [0, *(min(steps, stage.stop) for stage in plan.stages)]
    epochs = [plan.epoch(edge) for edge in edges]
    power = 10 ** math.floor(math.log10(epochs[-1] / 8))
    gap = next(power * multiple for multiple in (1, 2, 5, 10) if epochs[-1] / (power * multiple) <= 8)
    ticks = [gap * count for count in range(int(epochs[-1] / gap + 1e-9) + 1)]
    return [(float(np.interp(tick - 1e-9, epochs, edges)) / steps, epoch_number(tick)) for tick in ticks]


def calibration_plot(calibration: Calibration) -> Plot:
    """A dot for each bin, larger the more predictions it has. Honest confidence lies on the diagonal."""
    most = max(each.count for each in calibration.bins)
    dots = [
        (
            each.confidence,
            each.accuracy,
            2.5 + 8.5 * math.sqrt(each.count / most),
            f"{percent(each.confidence)} → {percent(each.accuracy)} ({number(each.count)})",
        )
        for each in calibration.bins
    ]
    ticks = [(share / 4, number(share / 4, ".0%")) for share in range(5)]
    return Plot(370, 330, (t("says"), t("is right")), ticks, ticks, [("diagonal", [(0, 0), (1, 1)])], dots)
