"""Two models side by side: their names, their curves and their scores."""

import numpy as np
from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from dani_model.evaluation.comparison import Contest
from dani_model.messages import Note
from dani_model.storage.twins import Change
from dani_model.text import clean
from dani_model.training.run import Run
from dani_tui.drawing.chart import Curve, chart, dotted
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, Part, cell, line, pick, wrap
from dani_tui.drawing.marks import progress_bar
from dani_tui.session.status import Status
from dani_tui.strings import number, percent, say, t
from dani_tui.strings.names import duration, epoch_name, epoch_number, name
from dani_tui.views.curves import span_of, train_curve, validation_curve

LETTERS = "AB"
KINDS = {
    "order": Note("word order"),
    "negation": Note("negation"),
    "cat-dog": Note("cat and dog"),
    "typo": Note("typos"),
}


def style_of(side: int) -> Style:
    return ink.second if side else ink.accent


def badge(side: int, label: str = "", room: int | None = None) -> Text:
    """A model's letter, with its label if there is room for all of it."""
    fits = label and (room is None or cell_len(label) + 2 <= room)
    return line((f"{LETTERS[side]} {label}" if fits else LETTERS[side], style_of(side) + ink.strong))


def _meter(fraction: float, width: int, side: int) -> Text:
    meter = progress_bar(fraction, width)
    meter.stylize(style_of(side), 0, meter.plain.count("━"))
    return meter


def setting_text(setting: str, value: object) -> str:
    return f"{name(setting)} {name(value) if isinstance(value, str) else number(value, '.10g')}"


def labels(runs: tuple[Run, Run], change: Change | None) -> list[str]:
    """Each is named for what sets it apart."""
    if change is None:
        return [name(run.snapshot.settings.model) for run in runs]
    if change.setting != "data":
        return [setting_text(change.setting, getattr(run.snapshot.settings, change.setting)) for run in runs]
    if change.value == "half":
        return [t("all the data"), t("half the data")]
    return [clean(run.snapshot.corpus.name) for run in runs]


def overlaid(runs: tuple[Run, Run], validation: bool, width: int, height: int) -> Lines:
    """Over epochs, since a step is not the same amount of data for both. The second curve is dashed."""
    curves = []
    for side, run in enumerate(runs):
        curve, plan = (validation_curve if validation else train_curve)(run, style_of(side)), run.snapshot.plan
        stops = [0, *(stage.stop for stage in plan.stages)]
        epochs = np.interp(curve.xs, stops, [plan.epoch(stop) for stop in stops])
        curves.append(Curve(epochs, curve.ys, curve.style, dashed=bool(side)))
    span = max(run.snapshot.plan.epoch(span_of(run)) for run in runs)
    return chart(curves, width, height, span, lambda x: (epoch_name if x == span else epoch_number)(x), log=True)


def legend(side: int, names: list[str], status: Status, validation: bool, width: int) -> Text:
    assert status.run is not None
    run = status.run
    loss = run.history.validation_loss if validation else run.history.train_loss
    figure = "" if loss is None else number(loss, ".3f" if loss < 10 else ".3g")
    state: Part
    if run.diverged:
        state = t("diverged"), ink.bad
    elif run.finished:
        took = f" · {duration(run.seconds)}" if width > 52 else ""
        state = t("{weights:,} weights", weights=run.snapshot.network.size) + took, ink.muted
    else:
        left = "" if status.seconds_left is None else t("{time} left", time=duration(status.seconds_left))
        done = _meter(run.snapshot.step / run.snapshot.plan.steps, 8, side)
        state = line(done, " ", (t("paused") if status.paused else left, ink.muted))
    mark = (dotted("⠒ ⠒ " if side else "⠒⠒⠒ "), style_of(side))
    named = cell(badge(side, names[side]), min(width // 2, 2 + max(map(cell_len, names))))
    return cell(line(mark, named, cell((figure, ink.strong), 7, right=True), "  ", state), width)


def scores_view(contest: Contest, names: list[str], width: int) -> Lines:
    first = min(18, width // 2)
    column = (width - first) // 2

    def shares(title: Part, values: list[float], figures: list[str]) -> Text:
        cells = [
            line(
                cell((figure, ink.strong) if value > min(values) else figure, 8, right=True),
                " ",
                _meter(value, column - 9, side),
            )
            for side, (value, figure) in enumerate(zip(values, figures, strict=True))
        ]
        return line(cell(title, first), *cells)

    lines = wrap(_verdict(contest), width)
    if contest.scores or contest.probes:
        lines.append(
            line(
                " " * first,
                *(cell(line("  ", badge(side, each, column - 2)), column) for side, each in enumerate(names)),
            )
        )
    for title, values in (
        (t("whole replies"), [each.exact_reply for each in contest.scores if each.exact_reply is not None]),
        (t("next token"), [each.next_token_accuracy for each in contest.scores]),
    ):
        lines += [shares(title, values, [*map(percent, values)])] if values else []
    for kind, outcomes in contest.probes.items():
        right = [sum(each.right[side] for each in outcomes) for side in (0, 1)]
        scored = shares(say(KINDS[kind]), [n / len(outcomes) for n in right], [f"{n}/{len(outcomes)}" for n in right])
        lines.append(pick(scored, "action", "probes", kind))
    if contest.scores:
        losses = (cell(cell(number(each.loss, ".3f"), 8, right=True), column) for each in contest.scores)
        lines.append(line(cell(t("loss"), first), *losses))
    return lines


def _verdict(contest: Contest) -> str:
    if not contest.scores:
        return t("Nothing is held out, so there is no fair score. Ask both a question instead.")
    first, second = contest.scores
    if not first.right:
        return t("Both read {count:,} lines that neither was trained on.", count=len(first.forced.loss_by_exchange()))
    return t(
        "Of {count:,} unseen questions, A gets {first:,} and B {second:,}.",
        count=len(first.right),
        first=sum(first.right),
        second=sum(second.right),
    )
