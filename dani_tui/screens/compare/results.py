"""How the two models learn, and how they score."""

from dani_model.messages import Note
from dani_tui.drawing.contents import Drawing, Key
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import line, pick, wrap
from dani_tui.screens.compare.comparison import Comparison
from dani_tui.screens.compare.pane import ComparisonPane, unscored
from dani_tui.screens.compare.results_view import legend, overlaid, scores_view
from dani_tui.strings import say, t
from dani_tui.strings.names import name


class CurvesPane(ComparisonPane):
    ID = "curves"
    TITLE = Note("Loss")
    ABOUT = Note(
        "The loss of both models after the same number of epochs, on a log scale: A is solid and B dashed, and lower "
        "is better. Each loss is per token and leaves out those that its model cannot say, so the two are less "
        "comparable when their vocabularies differ."
    )

    validation = True

    def title(self) -> str:
        return t("Loss: the lower curve is learning better")

    def state_of(self, comparison: Comparison) -> object:
        return comparison.pair.statuses, comparison.pair.problem, self.validation

    def draw_comparison(self, comparison: Comparison, names: list[str], width: int, height: int) -> Drawing:
        pair, runs = comparison.pair, comparison.pair.runs
        assert runs is not None
        validation = self.validation and all(run.history.validation for run in runs)
        lines = [legend(side, names, each, validation, width) for side, each in enumerate(pair.statuses)]
        lines += wrap((say(pair.problem), ink.warning), width) if pair.problem else []
        lines += overlaid(runs, validation, width, max(3, height - len(lines)))
        caption = pick((name("validation" if validation else "train"), ink.accent), "action", "compare_split")
        if pair.unfinished and pair.paused:
            caption = line(pick((t("resume"), ink.warning), "action", "pause_rival"), " · ", caption)
        return Drawing(lines, caption=caption)

    def shortcuts(self) -> list[Key]:
        return [
            Key("v", "v", name("train" if self.validation else "validation"), "compare_split"),
            *super().shortcuts(),
        ]


class ScoresPane(ComparisonPane):
    ID = "scores"
    TITLE = Note("Scores")
    ABOUT = Note(
        "Both networks alone, on examples that neither was trained on. A whole reply counts only if it is exactly "
        "right. The next-token score is kinder, as it shows the right tokens so far. On the bundled corpus there are "
        "also probes: unseen questions that each test one skill. Click a kind to read them."
    )

    def state_of(self, comparison: Comparison) -> object:
        return comparison.contest, comparison.pair.training

    def draw_comparison(self, comparison: Comparison, names: list[str], width: int, height: int) -> Drawing:
        contest = comparison.contest.value
        if contest is None:
            return Drawing(unscored(comparison, width))
        caption = ""
        if contest.split:
            count = len(contest.scores[0].exchanges)
            caption = t("{split}: {count:,} of {size:,}", split=name(contest.split), count=count, size=contest.size)
        return Drawing(scores_view(contest, names, width), caption=line((caption, ink.muted)))
