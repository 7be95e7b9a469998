"""What the loss curve means, and whether the network's confidence can be believed."""

from rich.style import Style
from rich.text import Text

from dani_model.evaluation.calibration import Bin, Calibration
from dani_model.evaluation.curve import CurveReading
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, cell, line, wrap
from dani_tui.strings import number, say, t
from dani_tui.views.report.wording import verdict, whole_percent

FEW = 20  # predictions; the accuracy of a smaller bin is mostly luck
SHARE, COUNT = 6, 7  # columns


def curve_reading(reading: CurveReading, width: int) -> Lines:
    tone = {"overfitting": ink.warning, "diverged": ink.bad}.get(reading.verdict, ink.accent)
    meaning = line((verdict(reading), tone + ink.strong), " ", say(reading.meaning))
    return wrap(meaning, width) + wrap((say(reading.advice), ink.muted), width, ("→ ", ink.accent))


def calibration_view(calibration: Calibration, width: int) -> Lines:
    """A bar for each level of confidence. In a network that knows itself, every bar ends at its diamond."""
    track = max(4, min(60, width - 2 * SHARE - COUNT - 1))
    titles = line(
        cell(t("says"), SHARE - 1, right=True),
        (" ◆", ink.warning),
        cell(line(("━ ", ink.accent), t("is right")), track + SHARE - 1, right=True),
        cell(t("times"), COUNT, right=True),
    )
    titles.stylize_before(ink.muted)
    rows = [
        line(
            cell(whole_percent(each.confidence), SHARE - 1, right=True),
            " ",
            _track(each, track),
            cell(whole_percent(each.accuracy), SHARE, right=True),
            cell((number(each.count), ink.muted), COUNT, right=True),
        )
        for each in reversed(calibration.bins)
    ]
    thin = any(each.count < FEW for each in calibration.bins)
    key = wrap((t("Under {count} times: mostly luck.", count=FEW), ink.muted), width, ("╌ ", ink.accent)) * thin
    return [*wrap(say(calibration.reading), width), titles, *rows, *key]


def _track(level: Bin, width: int) -> Text:
    filled, mark = round(level.accuracy * width), min(width - 1, max(0, round(level.confidence * width) - 1))
    cells: list[tuple[str, Style]] = [("╌" if level.count < FEW else "━", ink.accent)] * filled
    cells += [("·", ink.faint)] * (width - filled)
    cells[mark] = ("◆", ink.warning)
    return line(*cells)
