"""The frame around every page."""

from textual import events
from textual.app import ComposeResult
from textual.screen import Screen
from textual.timer import Timer

from dani_tui.shell.bars import BottomBar, TopBar
from dani_tui.shell.commands import CommandList
from dani_tui.widgets.pages import Pages

GRACE = 0.02  # seconds that drawing waits for a selected token to be laid open: one frame is quicker than two


class MainScreen(Screen[None]):
    AUTO_FOCUS = "Entry"
    DEFAULT_CSS = "MainScreen { layers: default above; }"

    def __init__(self, pages: Pages) -> None:
        super().__init__()
        self._pages, self._bars = pages, (TopBar(pages), BottomBar(pages), CommandList(pages))
        self._stale = self._busy = self._waited = False
        self._grace: Timer | None = None

    def compose(self) -> ComposeResult:
        yield from (self._bars[0], self._pages, *self._bars[1:])

    def on_key(self, event: events.Key) -> None:
        """A command can be typed from a pane with no line, whose keys would otherwise take its letters."""
        if event.character == "/":
            self._pages.start_typing("/")

    def catch_up(self) -> None:
        """Two steps: work is started and stopped until nothing more changes, and only then is anything drawn."""
        self._stale = True
        if self._busy or not self.is_mounted:
            return
        self._busy = True
        try:
            while self._stale:
                self._stale = False
                self._pages.update()
            if not self._holding_back():
                for part in (self._pages, *self._bars):
                    part.sync()
        finally:
            self._busy = False

    def _holding_back(self) -> bool:
        workspace = self._pages.workspace
        if not workspace.session.selection.inspecting:
            if self._grace:
                self._grace.stop()
            self._grace, self._waited = None, False
        elif self._grace is None:
            self._grace = self.set_timer(GRACE, lambda: workspace.attempt(self._give_up))
        return self._grace is not None and not self._waited

    def _give_up(self) -> None:
        self._waited = self._grace is not None
