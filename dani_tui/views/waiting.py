"""What to show in place of a result that is not there."""

from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, line, note, wrap
from dani_tui.drawing.marks import progress_bar
from dani_tui.session.background import Result
from dani_tui.strings import number, say, t


def waiting[T](result: Result[T], width: int) -> Lines:
    if result.problem:
        return wrap((say(result.problem), ink.warning), width)
    if result.progress:
        done = " " + number(result.progress, ".0%")
        return [line(progress_bar(result.progress, min(40, width - 8)), (done, ink.muted))]
    return note(t("Working it out…"), width)
