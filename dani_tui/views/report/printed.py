"""A whole report, as `dani evaluate` prints it."""

from dani_model.evaluation import Report
from dani_model.evaluation.card import SplitReport
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, line, note, wrap
from dani_tui.strings import t
from dani_tui.strings.names import epoch_name, name
from dani_tui.views.report.failures import failure_lines, failures_sentence
from dani_tui.views.report.readings import calibration_view, curve_reading
from dani_tui.views.report.scores import (
    footnotes,
    heading,
    skill_table,
    spaced,
    split_bars,
    split_table,
    summary,
    table_key,
)

PRINTED_FAILURES = 5
WIDEST = 88  # columns; a wider table is harder to read across


def report_view(card: Report, width: int) -> Lines:
    width, quoted = min(width, WIDEST), card.headline or card.splits["train"]

    def section(title: str, lines: Lines) -> Lines:
        return [heading(line((title, ink.key)), width), *lines]

    blocks = [
        section(f"{name(card.model)} · {epoch_name(card.epoch)}", summary(card, width)),
        split_bars(card, width),
        skill_table(quoted, width),
        table_key(width) + footnotes(card, width),
        *(split_table(split, width) for split in reversed(card.splits.values())),
        section(t("Curve"), curve_reading(card.curve, width)),
    ]
    if quoted.calibration:
        blocks.append(section(t("Calibration"), calibration_view(quoted.calibration, width)))
    if quoted.network.exact_reply:
        blocks.append(section(t("Failures"), _first_failures(quoted, width)))
    return spaced(blocks)


def _first_failures(split: SplitReport, width: int) -> Lines:
    lines = wrap(failures_sentence(split), width)
    for failure in split.failures[:PRINTED_FAILURES]:
        lines += failure_lines(failure, width)
    if len(split.failures) > PRINTED_FAILURES:
        lines += note(t("The rest are in --json, and on the app's Report screen."), width)
    return lines
