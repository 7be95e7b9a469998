"""The network's scores, beside those of two baselines."""

from dani_model.messages import Note
from dani_tui.drawing.contents import Drawing
from dani_tui.drawing.layout import Lines
from dani_tui.screens.report.grading import Graded, Grading
from dani_tui.screens.report.pane import ReportPane
from dani_tui.strings import t
from dani_tui.views.report.scores import footnotes, skill_table, spaced, split_bars, split_table, summary, table_key
from dani_tui.widgets.sheet import look
from dani_tui.widgets.workspace import Workspace


class ScoresPane(ReportPane):
    ID = "scores"
    TITLE = Note("Scores")
    ABOUT = Note(
        "The network alone, without the catalog. Training examples are those it learnt from; only validation and test "
        "show how it does on new ones. “Next token” hands it the right reply so far, which is easy. “First token” "
        "hands it only the question, and “whole replies” allows no slip at all. Perplexity is how many tokens it is, "
        "in effect, torn between. Two baselines do the same job with no network: word counting goes by the last three "
        "tokens, and nearest question copies the reply of the most similar training question. The range beside each "
        "figure is its 95 % interval: other examples like these could well have given any figure within it."
    )

    def __init__(self, workspace: Workspace, grading: Grading) -> None:
        super().__init__(workspace, grading)
        self._tables: tuple[object, dict[str, Lines]] = (None, {})

    def title(self) -> str:
        return t("Scores: how often it is right")

    def draw_report(self, graded: Graded, width: int, height: int) -> Drawing:
        card, split = graded.card, self.grading.split(graded.card)
        key = graded, width, look()
        if key != self._tables[0]:  # they take 10 ms, which a change of split need not wait for
            self._tables = key, {name: split_table(each, width) for name, each in reversed(card.splits.items())}
        others = dict(self._tables[1])
        chosen = table_key(width) + others.pop(split.name) + footnotes(card, width)
        opening = [summary(card, width), split_bars(card, width, split.name), skill_table(split, width)]
        return Drawing(spaced([*opening, chosen, *others.values()]))

    def picked(self, *what: str | int) -> None:
        self.grading.chosen = str(what[1])
