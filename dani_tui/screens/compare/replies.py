"""One question put to both models, and what their order of words changes."""

from collections.abc import Callable

from dani_model.inference.chat import suggestions
from dani_model.messages import Note
from dani_tui.drawing.contents import Drawing, Key, direction
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import note, pick
from dani_tui.screens.compare.comparer import Comparer
from dani_tui.screens.compare.comparison import Comparison
from dani_tui.screens.compare.pane import ComparisonPane
from dani_tui.screens.compare.replies_view import asked_line, earlier_line, order_view, replies_view
from dani_tui.strings import t
from dani_tui.views.support import support_lines
from dani_tui.views.waiting import waiting
from dani_tui.widgets.prompted import PromptedPane
from dani_tui.widgets.workspace import Workspace


class RepliesPane(ComparisonPane, PromptedPane, can_focus=False):
    ID = "replies"
    TITLE = Note("Ask both")
    ABOUT = Note(
        "Each network answers alone, always with its most probable token. Under each reply are its candidates for the "
        "selected token, which at first is the one where the replies part. Enter on an empty line tries another "
        "question. Esc pauses any training that this screen started."
    )

    def __init__(self, workspace: Workspace, comparer: Comparer, move_case: Callable[[str], None]) -> None:
        super().__init__(workspace, comparer)
        self._move_case, self._ideas = move_case, 0

    def state_of(self, comparison: Comparison) -> object:
        return comparison.answers.value, comparison.answers.problem, self.session.chat.exporting

    def draw_comparison(self, comparison: Comparison, names: list[str], width: int, height: int) -> Drawing:
        self.entry.placeholder = t("Type a question for both")
        answers, caption = comparison.answers.value, pick((t("new comparison"), ink.accent), "action", "comparisons")
        if answers is None:
            return Drawing(waiting(comparison.answers, width), caption=caption)
        if answers.support and self.session.chat.exporting:
            return Drawing([], caption=caption)
        lines = support_lines(answers.support, width) if answers.support else []
        if not answers.replies:
            return Drawing(lines, caption=caption)
        header = [*earlier_line(answers.replies, width), asked_line(answers, width)]
        lines += replies_view(answers, names, width, max(4, height - len(header) - len(lines)))
        return Drawing(lines, header, caption=caption)

    def shortcuts(self) -> list[Key]:
        comparison = self.comparer.comparison
        return [
            Key("enter", "Enter", t("send"), lambda _: self._send()),
            *(self.pause_keys("escape", "Esc") if comparison and not comparison.pair.paused else []),
            *[Key("up down", "↑↓", t("question"), self._move_case)] * bool(comparison and comparison.contest.value),
            *[Key("left right", "←→", t("token"), self._walk)] * (not self.entry.value),
        ]

    def _walk(self, key: str) -> None:
        if comparison := self.comparer.comparison:
            comparison.walk(direction(key))

    def _send(self) -> None:
        self._ideas += not self.typed
        ideas = suggestions(self.session.run.snapshot.corpus)
        self.comparer.ask(self.take() or ideas[self._ideas % len(ideas)])

    def picked(self, *what: str | int) -> None:
        if what[0] == "token" and (comparison := self.comparer.comparison):
            comparison.index = int(what[1])


class OrderPane(ComparisonPane):
    ID = "order"
    TITLE = Note("Order")
    ABOUT = Note(
        "The classic network reads a question as the mean of its words' vectors, and a mean is the same in any order: "
        "“the cat chases the dog” and “the dog chases the cat” get one vector, and so one reply. No training can mend "
        "that. The transformer knows each word's position. The gap is the largest difference between two corresponding "
        "numbers; one of a millionth or less is only rounding."
    )

    def state_of(self, comparison: Comparison) -> object:
        return comparison.answers.value, comparison.answers.problem, self.session.chat.exporting

    def draw_comparison(self, comparison: Comparison, names: list[str], width: int, height: int) -> Drawing:
        answers = comparison.answers.value
        if answers and answers.support and (self.session.chat.exporting or not answers.replies):
            return Drawing([])
        if answers and answers.predictions[0].model.continues:
            return Drawing(note(t("Plain text has no questions, so there is no question vector to compare."), width))
        return Drawing(order_view(answers, names, width) if answers else waiting(comparison.answers, width))

    def shortcuts(self) -> list[Key]:
        answers = self.comparer.comparison.answers.value if self.comparer.comparison else None
        other = answers.reordered if answers else None
        swap = (
            [Key("enter", "Enter", t("ask the other order"), lambda _: self.comparer.ask(other, ()))] if other else []
        )
        return swap + super().shortcuts()
