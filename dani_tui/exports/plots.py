"""The page's two pictures, as inline SVG: the loss curve and the calibration."""

import math
from collections.abc import Iterable
from xml.etree.ElementTree import Element

import numpy as np

from dani_model.evaluation import Calibration
from dani_model.training.run import Run
from dani_tui.drawing.chart import thinned
from dani_tui.exports.tags import tag
from dani_tui.strings import number, percent, t
from dani_tui.strings.names import epoch_number

LEFT, RIGHT, TOP, BOTTOM = 62, 20, 12, 44  # the margins around a plot
POINTS = 220  # of the training curve; each is the mean of its steps
LEAST_LOSS = 1e-5  # a log scale has no zero

Ticks = Iterable[tuple[float, str]]


class _Plot:
    """Places within it run from 0 to 1, rightwards and upwards."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height

    def x(self, share: float) -> float:
        return LEFT + share * (self.width - LEFT - RIGHT)

    def y(self, share: float) -> float:
        return TOP + (1 - share) * (self.height - TOP - BOTTOM)

    def path(self, kind: str, points: Iterable[tuple[float, float]]) -> Element:
        return tag(f"polyline.{kind}", points=" ".join(f"{self.x(x):.1f},{self.y(y):.1f}" for x, y in points))

    def picture(self, titles: tuple[str, str], across: Ticks, up: Ticks, marks: list[Element]) -> Element:
        axes = [
            tag("text.axis", titles[0], x=self.x(0.5), y=self.height - 4),
            tag("text.axis", titles[1], transform=f"translate(12 {self.y(0.5):g}) rotate(-90)"),
        ]
        for share, label in up:
            axes += [
                self.path("grid", [(0, share), (1, share)]),
                tag("text.up", label, x=LEFT - 8, y=self.y(share) + 4),
            ]
        axes += [tag("text", label, x=self.x(share), y=self.y(0) + 18) for share, label in across]
        box = f"0 0 {self.width} {self.height}"
        return tag("svg", *axes, *marks, viewBox=box, role="img", aria_label=" / ".join(reversed(titles)))


def loss_plot(run: Run) -> Element:
    """For a run that has taken a step."""
    plot, history, plan = _Plot(760, 290), run.history, run.snapshot.plan
    steps = len(history.train)
    means, _ = thinned(np.arange(steps), history.train, POINTS, steps)
    train = [(place / (POINTS - 1), loss) for place, loss in enumerate(means.tolist()) if not math.isnan(loss)]
    validation = [(step / steps, loss) for step, loss in history.validation]
    losses = [max(LEAST_LOSS, loss) for _, loss in train + validation]
    low, high = min(losses) / 1.5, max(losses) * 1.5

    def up(loss: float) -> float:
        return math.log(max(LEAST_LOSS, loss) / low) / math.log(high / low)

    multiples = (1, 2, 5) if high / low < 2000 else (1,)
    levels = [multiple * 10.0**power for power in range(-5, 39) for multiple in multiples]
    marks = [
        plot.path("teaching", [(start, 0), (start, 1), (stop, 1), (stop, 0)])
        for start, stop in ((each.start / steps, min(1, each.stop / steps)) for each in plan.stages if each.drilled)
    ]
    for kind, points in (("train", train), ("validation", validation)):
        marks.append(plot.path(kind, [(x, up(loss)) for x, loss in points]))
    return plot.picture(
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


def calibration_plot(calibration: Calibration) -> Element:
    """A dot for each bin, larger the more predictions it has. Honest confidence lies on the diagonal."""
    plot, most = _Plot(370, 330), max(each.count for each in calibration.bins)
    dots = [
        tag(
            "circle",
            tag("title", f"{percent(each.confidence)} → {percent(each.accuracy)} ({number(each.count)})"),
            cx=plot.x(each.confidence),
            cy=plot.y(each.accuracy),
            r=2.5 + 8.5 * math.sqrt(each.count / most),
        )
        for each in calibration.bins
    ]
    ticks = [(share / 4, number(share / 4, ".0%")) for share in range(5)]
    return plot.picture((t("says"), t("is right")), ticks, ticks, [plot.path("diagonal", [(0, 0), (1, 1)]), *dots])
