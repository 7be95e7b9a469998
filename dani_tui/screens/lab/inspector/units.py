"""The tabs in which a unit can be examined and silenced."""

from dani_model.explain.units import UnitCard, unit_card
from dani_model.messages import Note
from dani_tui.screens.lab.inspector.attention import attention_view
from dani_tui.screens.lab.inspector.tab import Tab
from dani_tui.screens.lab.inspector.units_view import ranked_units, units_view
from dani_tui.session.background import Background
from dani_tui.session.selection import Inspection
from dani_tui.strings import t
from dani_tui.widgets.pane import Pane
from dani_tui.widgets.sheet import Drawing, Key, direction


class UnitListTab(Tab):
    """A list of units with a cursor."""

    def __init__(self, pane: Pane) -> None:
        super().__init__(pane)
        self._chosen: int | None = None

    def order(self, seen: Inspection) -> list[int]:
        raise NotImplementedError

    def unit(self, seen: Inspection) -> int:
        order = self.order(seen)
        return self._chosen if self._chosen is not None and self._chosen in order else order[0]

    def choose(self, item: int) -> None:
        self._chosen = item

    def _move(self, key: str) -> None:
        seen = self.pane.session.selection.require()
        order = self.order(seen)
        self._chosen = order[max(0, min(len(order) - 1, order.index(self.unit(seen)) + direction(key)))]

    def silence(self) -> None:
        focus = self.pane.session.selection
        seen = focus.require()
        self._chosen = self.unit(seen)
        focus.silence(seen.source, self._chosen)

    def shortcuts(self) -> list[Key]:
        return [Key("up down", "↑↓", t("unit"), self._move), Key("enter space", "Enter", t("silence"), "silence")]


class UnitsTab(UnitListTab):
    TITLE = Note("Units")
    ABOUT = Note(
        "The units, by how much each adds to this token's score; with the bias, they add up to it. A unit's card shows "
        "the tokens that it pushes here, and the places in the training data where it reacts most. Silence one to see "
        "the bars and the reply change. That is only an experiment: it never reaches the saved model."
    )

    def __init__(self, pane: Pane) -> None:
        super().__init__(pane)
        self._card: Background[UnitCard] = self.background()

    def order(self, seen: Inspection) -> list[int]:
        return ranked_units(seen.unsilenced)

    def state(self, seen: Inspection) -> tuple[int, UnitCard | None]:
        unit = self.unit(seen)
        return unit, self._card.want((seen, unit), lambda _: unit_card(seen.unsilenced, unit)).value

    def draw(self, seen: Inspection, width: int, height: int) -> Drawing:
        return Drawing(units_view(seen.prediction, seen.unsilenced, *self.state(seen), width, height))


class AttentionTab(UnitListTab):
    TITLE = Note("Attention")
    ABOUT = Note(
        "Each head shares out its attention among the words so far, and brings back what it finds. The brighter a "
        "word, the larger its share; the largest is underlined and given as a percentage. “Adds” is the head's part of "
        "the score. Beside them is the prediction as it would stand if the network stopped after each layer."
    )

    def applies(self, seen: Inspection | None) -> bool:
        run = self.pane.session.status.run
        return bool(seen.source.network.heads if seen else run and run.snapshot.network.heads)

    def order(self, seen: Inspection) -> list[int]:
        return list(seen.source.network.heads)

    def state(self, seen: Inspection) -> int:
        return self.unit(seen)

    def draw(self, seen: Inspection, width: int, height: int) -> Drawing:
        head = self.order(seen).index(self.unit(seen))
        lines, current = attention_view(seen.prediction, head, width)
        return Drawing(lines, follow=range(current if head else 0, current + 1))
