"""The held-out questions on which the two models differ, and the probes."""

from dani_model.evaluation.comparison import Contest, Outcome
from dani_model.messages import Note
from dani_tui.drawing.contents import Drawing, Key, direction
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import cell, line, note, tabs
from dani_tui.drawing.rows import Rows, moved
from dani_tui.screens.compare.comparison import Comparison
from dani_tui.screens.compare.pane import ComparisonPane, unscored
from dani_tui.screens.compare.replies_view import outcome_row
from dani_tui.screens.compare.results_view import KINDS, badge
from dani_tui.strings import say, t
from dani_tui.strings.names import shorten

DIFFERENT = "different"


class CasesPane(ComparisonPane):
    ID = "cases"
    TITLE = Note("Questions")
    ABOUT = Note(
        "The held-out questions that the two answer differently, with ✓ for a reply that is exactly right. Move to one "
        "and both are asked it. The bundled corpus also has probes. Word order is the classic network's only certain "
        "failure: it gives both orders one reply, so it can get half at most. The rest are as measured."
    )

    kind = DIFFERENT

    def _lists(self, contest: Contest) -> dict[str, list[Outcome]]:
        return {DIFFERENT: contest.differences, **contest.probes}

    def _shown(self, comparison: Comparison) -> tuple[list[Outcome], int]:
        """The list, and the place in it of the question being asked; −1 if that came from elsewhere."""
        contest = comparison.contest.value
        outcomes = self._lists(contest).get(self.kind, contest.differences) if contest else []
        case = comparison.question, comparison.histories[0]
        asked = (
            place for place, each in enumerate(outcomes) if (each.exchange.question, each.exchange.history) == case
        )
        return outcomes, next(asked, -1)

    def state_of(self, comparison: Comparison) -> object:
        return comparison.contest, comparison.pair.training, comparison.question, comparison.histories, self.kind

    def draw_comparison(self, comparison: Comparison, names: list[str], width: int, height: int) -> Drawing:
        contest = comparison.contest.value
        if contest is None:
            return Drawing(unscored(comparison, width))
        outcomes, place = self._shown(comparison)
        titles = [(DIFFERENT, t("they differ")), *((kind, say(KINDS[kind])) for kind in contest.probes)]
        header = [tabs(titles, self.kind if self.kind in contest.probes else DIFFERENT, width, "kind")]
        if not outcomes:
            answered = contest.scores and contest.scores[0].right
            reason = (
                t("They give the same reply to every held-out question.")
                if answered
                else t("No questions are held out.")
            )
            return Drawing(note(reason, width), header)
        expected = t("right: {answer}", answer=shorten(outcomes[place].exchange.answer, width))
        hint = expected if place >= 0 else t("Pick one, and both are asked it.")
        header.append(cell(line("  ", badge(0), " ", badge(1), "  ", (hint, ink.muted)), width))
        rows = Rows(len(outcomes), lambda i: outcome_row(outcomes[i], i, i == place, width))
        caption = line((t("{count:,} questions", count=len(outcomes)), ink.muted))
        return Drawing(rows, header, caption=caption, follow=range(max(0, place), max(0, place) + 1))

    def shortcuts(self) -> list[Key]:
        return [
            Key("pageup pagedown up down", "↑↓", t("question"), self.move),
            Key("left right", "←→", t("list"), self._turn),
            *super().shortcuts(),
        ]

    def move(self, key: str) -> None:
        if comparison := self.comparer.comparison:
            outcomes, place = self._shown(comparison)
            self.picked("case", moved(place, len(outcomes), key, self.size.height - 2))

    def _turn(self, key: str) -> None:
        if (comparison := self.comparer.comparison) and (contest := comparison.contest.value):
            kinds = list(self._lists(contest))
            place = kinds.index(self.kind) if self.kind in kinds else 0
            self.picked("kind", kinds[(place + direction(key)) % len(kinds)])

    def picked(self, *what: str | int) -> None:
        if what[0] == "kind":
            self.kind = str(what[1])
        place = int(what[1]) if what[0] == "case" else 0
        if comparison := self.comparer.comparison:
            for outcome in self._shown(comparison)[0][place : place + 1]:
                comparison.ask(outcome.exchange.question, outcome.exchange.history)
