"""The tabs that follow a score from its inputs."""

from dani_model.explain.removal import WordEffect, word_effects
from dani_model.messages import Note
from dani_tui.screens.lab.inspector.features import features_view
from dani_tui.screens.lab.inspector.removal import removal_view
from dani_tui.screens.lab.inspector.sums import arithmetic_view
from dani_tui.screens.lab.inspector.tab import Tab, waiting
from dani_tui.session.background import Background, Result
from dani_tui.session.selection import Inspection
from dani_tui.strings import t
from dani_tui.widgets.pane import Pane
from dani_tui.widgets.sheet import Drawing, Key, direction


class FeaturesTab(Tab):
    TITLE = Note("Features")
    ABOUT = Note(
        "A network sees only numbers. Each row of features is a word's vector, or the mean of several; empty slots "
        "are zeros. The units react to them, and each adds something to the token's score. Softmax then turns all the "
        "scores into probabilities. Surprise is that probability in bits: 0 is certainty, and 1 is a coin toss."
    )

    def draw(self, seen: Inspection, width: int, height: int) -> Drawing:
        return Drawing(features_view(seen.prediction, width, height))


class SumsTab(Tab):
    TITLE = Note("Sums")
    ABOUT = Note(
        "Softmax, with the real numbers: subtract the highest score so that nothing overflows, take exp, and divide by "
        "the sum. When sampling, a random number from 0 to 1 picks the token whose stretch it falls in. Choose a rival "
        "to see which units made the difference between the two."
    )

    def state(self, seen: Inspection) -> object:
        return self.pane.session.selection.rival

    def draw(self, seen: Inspection, width: int, height: int) -> Drawing:
        return Drawing(arithmetic_view(seen.prediction, self.pane.session.selection.rival, width, height))

    def shortcuts(self) -> list[Key]:
        return [
            Key("up down", "↑↓", t("rival"), lambda key: self.pane.session.selection.move_rival(direction(key))),
            Key("enter", "Enter", t("name a rival"), "rival"),
        ]


class RemovalTab(Tab):
    TITLE = Note("Words")
    ABOUT = Note(
        "The network is run again without each word of the question, and with each recent reply token blanked. "
        "“Lost” is how many percentage points of probability the token loses: the more, the more that word mattered. "
        "A negative figure means that the word was working against it. A question mark follows an unknown word."
    )

    def __init__(self, pane: Pane) -> None:
        super().__init__(pane)
        self._effects: Background[list[WordEffect]] = self.background()

    def state(self, seen: Inspection) -> Result[list[WordEffect]]:
        return self._effects.want(seen, lambda _: word_effects(seen.prediction))

    def draw(self, seen: Inspection, width: int, height: int) -> Drawing:
        result = self.state(seen)
        return Drawing(
            waiting(result, width) if result.value is None else removal_view(seen.prediction, result.value, width)
        )
