"""The frame around every page."""

from textual.app import ComposeResult
from textual.screen import Screen

from dani_tui.shell.bars import BottomBar, TopBar
from dani_tui.shell.commands import CommandList
from dani_tui.widgets.pages import Pages


class MainScreen(Screen[None]):
    AUTO_FOCUS = "Entry"
    DEFAULT_CSS = "MainScreen { layers: default above; }"

    def __init__(self, pages: Pages) -> None:
        super().__init__()
        self._pages, self._bars = pages, (TopBar(pages), BottomBar(pages), CommandList(pages))
        self._stale = self._busy = False

    def compose(self) -> ComposeResult:
        yield from (self._bars[0], self._pages, *self._bars[1:])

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
            for part in (self._pages, *self._bars):
                part.sync()
        finally:
            self._busy = False
