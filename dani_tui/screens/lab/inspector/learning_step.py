"""The tab that takes one learning step."""

from dani_model.explain.gradient_step import LearningStep, learning_step
from dani_model.messages import Note
from dani_tui.screens.lab.inspector.learning_view import learning_view
from dani_tui.screens.lab.inspector.tab import Tab, waiting
from dani_tui.session.background import Background, Result
from dani_tui.session.selection import Inspection
from dani_tui.strings import t
from dani_tui.widgets.pane import Pane
from dani_tui.widgets.sheet import Drawing, Key


class LearningTab(Tab):
    TITLE = Note("Learning")
    ABOUT = Note(
        "One real step of gradient descent, on a copy of the model. The error flows backwards and gives each weight a "
        "gradient: how the loss would change if that weight grew. Only then does every weight move a little the other "
        "way. Nudging one weight and watching the loss gives its gradient again, as a check."
    )

    def __init__(self, pane: Pane) -> None:
        super().__init__(pane)
        self._step: Background[LearningStep] = self.background()

    def state(self, seen: Inspection) -> Result[LearningStep]:
        target = self.pane.session.selection.rival
        return self._step.want((seen, target), lambda _: learning_step(seen.unsilenced, target))

    def draw(self, seen: Inspection, width: int, height: int) -> Drawing:
        result = self.state(seen)
        return Drawing(learning_view(result.value, width) if result.value else waiting(result, width))

    def shortcuts(self) -> list[Key]:
        return [Key("enter", "Enter", t("learn another token"), "rival")]
