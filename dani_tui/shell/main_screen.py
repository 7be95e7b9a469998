"""The frame around every page: the top and bottom lines, and room at the side for a lesson."""

from collections.abc import Callable
from importlib import import_module

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.screen import Screen

from dani_tui.screens import PAGES
from dani_tui.screens.lab.page import Lab
from dani_tui.shell.bars import BottomBar, TopBar
from dani_tui.widgets.entry import Entry
from dani_tui.widgets.page import Page
from dani_tui.widgets.pane import Pane


class MainScreen(Screen[None]):
    AUTO_FOCUS = "#prompt"

    def __init__(self) -> None:
        super().__init__()
        self.lab = Lab()
        self.pages: dict[str, Page] = {"lab": self.lab}
        self.page_name = "lab"
        self.side: Pane | None = None
        self._stage = Container(self.lab, id="stage")
        self._body = Horizontal(self._stage)

    def compose(self) -> ComposeResult:
        yield from (TopBar("top"), self._body, BottomBar("bottom"))

    @property
    def page(self) -> Page:
        return self.pages[self.page_name]

    @property
    def pane(self) -> Pane | None:
        """The one that has the focus."""
        focused = self.focused
        return focused.pane if isinstance(focused, Entry) else focused if isinstance(focused, Pane) else None

    def title_of(self, pane: Pane) -> Text | str:
        return self.page.title_of(pane)

    def show_page(self, name: str, focus: bool = True, then: Callable[[Page], object] | None = None) -> None:
        """`then` is called once the page is ready."""
        if name not in self.pages:
            self.pages[name] = getattr(import_module(f"dani_tui.screens.{name}.page"), PAGES[name].page)()
            self._stage.mount(self.pages[name])
        changed, self.page_name = name != self.page_name, name
        for each in self.pages.values():
            each.display = each is self.page

        def ready() -> None:
            page = self.pages[name]
            if name == self.page_name:
                if (focus and changed) or self.pane not in (*page.panes, self.side):
                    page.reveal(page.panes[0], focus=True)
                if then:
                    then(page)

        self.page.when_mounted(ready)

    def set_side(self, pane: Pane | None) -> None:
        """Puts a pane beside every page, or takes it away."""
        if self.side:
            self.side.remove()
        self.side = pane
        if pane:
            self._body.mount(pane)
        else:
            self.page.reveal(self.page.panes[0], focus=True)

    def cycle_focus(self, step: int) -> None:
        panes = [*self.page.panes, *([self.side] if self.side else [])]
        if panes:
            current = self.pane
            self.page.reveal(panes[(panes.index(current) + step) % len(panes) if current in panes else 0], focus=True)
