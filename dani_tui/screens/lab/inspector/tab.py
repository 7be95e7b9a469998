"""What the inspector asks of each of its tabs."""

from typing import TYPE_CHECKING, Any, ClassVar

from dani_model.messages import Note
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, line, note, wrap
from dani_tui.drawing.marks import progress_bar
from dani_tui.session.background import Background, Result
from dani_tui.session.selection import Inspection
from dani_tui.strings import say, t
from dani_tui.widgets.sheet import Drawing, Key

if TYPE_CHECKING:
    from dani_tui.widgets.pane import Pane


class Tab:
    TITLE: ClassVar[Note]
    ABOUT: ClassVar[Note]

    def __init__(self, pane: "Pane") -> None:
        self.pane = pane

    def background(self) -> Background[Any]:
        return Background(lambda work: self.pane.dani.post(work))

    def applies(self, seen: Inspection | None) -> bool:
        return True

    def state(self, seen: Inspection) -> object:
        """What the drawing depends on besides `seen`. Asking for slow work here starts it only while the tab shows."""
        return None

    def draw(self, seen: Inspection, width: int, height: int) -> Drawing:
        raise NotImplementedError

    def shortcuts(self) -> list[Key]:
        return []

    def choose(self, item: int) -> None:
        """An item of its list was clicked."""

    def cancel(self) -> bool:
        """Stops any long work, and says whether there was some."""
        return False


def waiting(result: Result[Any], width: int) -> Lines:
    """What to show in place of a result that is not there."""
    if result.problem:
        return wrap((say(result.problem), ink.warning), width)
    if result.progress:
        return [line(progress_bar(result.progress, min(40, width - 8)), (f" {result.progress:.0%}", ink.muted))]
    return note(t("Working it out…"), width)
