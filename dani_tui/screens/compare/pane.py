"""What the panes that show a comparison share."""

from dani_tui.drawing.contents import Drawing, Key
from dani_tui.drawing.layout import Lines, note
from dani_tui.screens.compare.comparer import Comparer
from dani_tui.screens.compare.comparison import Comparison
from dani_tui.screens.compare.results_view import labels
from dani_tui.strings import t
from dani_tui.views.waiting import waiting
from dani_tui.widgets.pane import Pane
from dani_tui.widgets.workspace import Workspace


class ComparisonPane(Pane):
    def __init__(self, workspace: Workspace, comparer: Comparer) -> None:
        super().__init__(workspace)
        self.comparer = comparer

    def state(self) -> object:
        comparison = self.comparer.comparison
        return comparison and (comparison, comparison.pair.runs is None, self.state_of(comparison))

    def state_of(self, comparison: Comparison) -> object:
        raise NotImplementedError

    def draw(self, width: int, height: int) -> Drawing:
        comparison = self.comparer.comparison
        if comparison is None or comparison.pair.runs is None:
            return Drawing(note(t("Getting the data ready…"), width))
        return self.draw_comparison(comparison, labels(comparison.pair.runs, comparison.pair.change), width, height)

    def draw_comparison(self, comparison: Comparison, names: list[str], width: int, height: int) -> Drawing:
        raise NotImplementedError

    def shortcuts(self) -> list[Key]:
        return [*self.pause_keys("space", t("Space")), Key("n", "n", t("new comparison"), "comparisons")]

    def pause_keys(self, names: str, cap: str) -> list[Key]:
        comparison = self.comparer.comparison
        if comparison is None or not comparison.pair.unfinished:
            return []
        return [Key(names, cap, t("resume") if comparison.pair.paused else t("pause"), "pause_rival")]


def unscored(comparison: Comparison, width: int) -> Lines:
    """What to show until the scores are in."""
    if comparison.pair.training:
        return note(t("Both are scored when training ends or pauses. Meanwhile, ask them something."), width)
    return waiting(comparison.contest, width)
