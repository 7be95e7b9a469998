"""What the panes that show a comparison share."""

from typing import TYPE_CHECKING

from dani_tui.drawing.layout import Lines, note
from dani_tui.panes.inspector.tab import waiting
from dani_tui.state.duel import Duel
from dani_tui.strings import t
from dani_tui.views.comparison import labels
from dani_tui.widgets.pane import Pane
from dani_tui.widgets.sheet import Drawing, Key

if TYPE_CHECKING:
    from dani_tui.screens.compare import ComparePage


class DuelPane(Pane):
    page: "ComparePage"

    def state(self) -> object:
        duel = self.page.duel
        return duel and (duel, duel.rivalry.runs is None, self.state_of(duel))

    def state_of(self, duel: Duel) -> object:
        raise NotImplementedError

    def draw(self, width: int, height: int) -> Drawing:
        duel = self.page.duel
        if duel is None or duel.rivalry.runs is None:
            return Drawing(note(t("Getting the data ready…"), width))
        return self.draw_duel(duel, labels(duel.rivalry.runs, duel.rivalry.change), width, height)

    def draw_duel(self, duel: Duel, names: list[str], width: int, height: int) -> Drawing:
        raise NotImplementedError

    def shortcuts(self) -> list[Key]:
        return [*self.pause_keys("space", t("Space")), Key("n", "n", t("new comparison"), "comparisons")]

    def pause_keys(self, names: str, cap: str) -> list[Key]:
        duel = self.page.duel
        if duel is None or not duel.rivalry.unfinished:
            return []
        return [Key(names, cap, t("resume") if duel.rivalry.paused else t("pause"), "pause_rival")]


def unscored(duel: Duel, width: int) -> Lines:
    """What to show until the scores are in."""
    if duel.rivalry.training:
        return note(t("Both are scored when training ends or pauses. Meanwhile, ask them something."), width)
    return waiting(duel.contest, width)
