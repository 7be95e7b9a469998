"""What fills the space between the top and bottom lines."""

from collections.abc import Callable

from rich.text import Text
from textual import events

from dani_tui.drawing.layout import tabs
from dani_tui.strings import say
from dani_tui.widgets.entry import Entry
from dani_tui.widgets.pane import Pane
from dani_tui.widgets.sheet import Part


class Page(Part):
    """On a small terminal it has the class "compact", and its `sharing` panes take turns in one place."""

    ROOMY = (80, 28)  # the least size that is not compact

    def __init__(self) -> None:
        super().__init__()
        self._front: Pane | None = None
        self._awaiting: list[Callable[[], None]] | None = []

    def when_mounted(self, work: Callable[[], None]) -> None:
        if self._awaiting is None:
            work()
        else:
            self._awaiting.append(work)

    def on_mount(self) -> None:
        awaiting, self._awaiting = self._awaiting or [], None
        for work in awaiting:
            self.dani.attempt(work)

    @property
    def panes(self) -> list[Pane]:
        """In the order of the Tab key. The first gets the focus."""
        return list(self.query(Pane))

    @property
    def sharing(self) -> list[Pane]:
        return []

    @property
    def compact(self) -> bool:
        return self.has_class("compact")

    def on_resize(self) -> None:
        self.set_class(self.size.width < self.ROOMY[0] or self.size.height < self.ROOMY[1], "compact")
        self._arrange()

    def _arrange(self) -> None:
        for pane in self.sharing:
            pane.display = not self.compact or pane is (self._front or self.sharing[0])

    def reveal(self, pane: Pane, focus: bool = False) -> None:
        """Brings the pane to the front. The focus follows if asked to, or if it was in the pane that gave way."""
        if pane in self.sharing:
            focus |= self.compact and self.dani.main.pane in self.sharing
            self._front = pane
            self._arrange()
        if focus:
            self.screen.set_focus(next((entry for entry in self.query(Entry) if entry.pane is pane), pane))

    def title_of(self, pane: Pane) -> Text | str:
        if not (self.compact and pane in self.sharing):
            return pane.title()
        titles = [(str(each.id), say(each.TITLE)) for each in self.sharing]
        return tabs(titles, str(pane.id), self.size.width - 6, "pane")

    def on_click(self, event: events.Click) -> None:
        match event.style.meta.get("pick"):
            case ("pane", name):
                self.reveal(self.query_one(f"#{name}", Pane), focus=True)

    def cancel(self) -> bool:
        """Esc: stops any long work, and says whether there was some."""
        return False

    def close(self) -> None:
        """The app is ending: stop any thread, and save."""
