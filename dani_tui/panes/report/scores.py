"""The network's scores, beside those of two baselines."""

from dani_model.messages import Note
from dani_tui.panes.report.grading import Graded
from dani_tui.panes.report.pane import ReportPane
from dani_tui.strings import t
from dani_tui.views.report_scores import footnotes, spaced, split_bars, split_table, summary
from dani_tui.widgets.sheet import Drawing


class ScoresPane(ReportPane):
    TITLE = Note("Scores")
    ABOUT = Note(
        "The network alone, without the catalog. Training examples are those it learnt from; only validation and test "
        "show how it does on new ones. “Next token” hands it the right reply so far, which is easy. “First token” "
        "hands it only the question, and “whole replies” allows no slip at all. Perplexity is how many tokens it is, "
        "in effect, torn between. Two baselines do the same job with no network: word counting goes by the last three "
        "tokens, and nearest question copies the reply of the most similar training question. The range beside each "
        "figure is its 95 % interval: other examples like these could well have given any figure within it."
    )

    def title(self) -> str:
        return t("Scores: how often it is right")

    def draw_report(self, graded: Graded, width: int, height: int) -> Drawing:
        card, split = graded.card, self.grading.split(graded.card)
        others = [split_table(each, width) for each in reversed(card.splits.values()) if each is not split]
        chosen = split_table(split, width) + footnotes(card, width)
        return Drawing(spaced([summary(card, width), split_bars(card, width, split.name), chosen, *others]))

    def picked(self, kind: str, *what: str) -> None:
        self.grading.chosen = what[0]
