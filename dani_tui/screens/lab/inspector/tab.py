"""What the inspector asks of each of its tabs. A tab is no widget, so the command line can print its view."""

from functools import partial
from typing import ClassVar

from dani_model.inference.model import LanguageModel
from dani_model.messages import Note
from dani_tui.drawing.contents import Drawing, Key, direction
from dani_tui.session.needs import MODEL, Need, unmet
from dani_tui.session.selection import Inspection
from dani_tui.session.session import Session
from dani_tui.strings import t


class Tab:
    TITLE: ClassVar[Note]
    SUMMARY: ClassVar[Note]  # a few words, for the list of tabs
    ABOUT: ClassVar[Note]
    NEEDS: ClassVar[tuple[Need, ...]] = ()

    def __init__(self, session: Session) -> None:
        self.session = session

    @property
    def lack(self) -> Note | None:
        """Why it has nothing to show of the model that wrote the selected reply."""
        seen = self.session.selection.seen
        return unmet(self.NEEDS, self.session.status, None if isinstance(seen, Note) else seen.source)

    def update(self, seen: Inspection) -> None:
        """The one place to ask for slow work. It is called after anything happens, while the tab shows."""

    def state(self, seen: Inspection) -> object:
        """What the drawing depends on besides `seen`."""
        return None

    def draw(self, seen: Inspection, width: int, height: int) -> Drawing:
        raise NotImplementedError

    def shortcuts(self) -> list[Key]:
        return []

    def choose(self, item: int) -> None:
        """An item of its list was clicked."""

    def cancel(self) -> bool:
        """Stops any long work, and says whether there was some."""
        return False


class ModelTab(Tab):
    """About a model rather than a token, so it has something to show before anything is asked."""

    @property
    def model(self) -> LanguageModel:
        """The one under the time cursor, or behind the selected reply, or in use."""
        turn = self.session.chat.turn
        own = turn.reply.model if turn and turn.model == self.session.chat.model else None
        return self.session.selection.moment or own or self.session.model

    @property
    def lack(self) -> Note | None:
        return unmet((MODEL, *self.NEEDS), self.session.status)

    def update_alone(self) -> None:
        raise NotImplementedError

    def state_alone(self) -> object:
        raise NotImplementedError

    def draw_alone(self, width: int, height: int) -> Drawing:
        raise NotImplementedError


class UnitListTab(Tab):
    """A list of units with a cursor, in which one can be silenced."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._chosen: int | None = None

    def order(self, seen: Inspection) -> list[int]:
        raise NotImplementedError

    def first_choice(self, seen: Inspection) -> int:
        """Where the cursor stands until the user moves it."""
        return self.order(seen)[0]

    def unit(self, seen: Inspection) -> int:
        chosen = self.chosen
        return chosen if chosen is not None and chosen in self.order(seen) else self.first_choice(seen)

    @property
    def chosen(self) -> int | None:
        return self._chosen

    def choose(self, item: int) -> None:
        self._chosen = item

    def _move(self, key: str, seen: Inspection) -> None:
        if order := self.order(seen):
            self.choose(order[max(0, min(len(order) - 1, order.index(self.unit(seen)) + direction(key)))])

    def silence(self, seen: Inspection) -> None:
        if self.order(seen):
            self.choose(unit := self.unit(seen))
            self.session.selection.silence(seen.source, unit)

    def shortcuts(self) -> list[Key]:
        return [
            Key("up down", "↑↓", t("unit"), lambda key: self.session.selection.then(partial(self._move, key))),
            Key("enter space", "Enter", t("silence"), "silence"),
        ]
