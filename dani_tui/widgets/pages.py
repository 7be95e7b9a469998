"""The pages, of which one is in sight, and room at their side for a lesson."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import cast

from textual.app import ComposeResult
from textual.containers import Container, Horizontal

from dani_model.messages import Note
from dani_tui.widgets.page import Page
from dani_tui.widgets.pane import Pane
from dani_tui.widgets.prompted import PromptedPane
from dani_tui.widgets.workspace import Workspace


@dataclass(frozen=True)
class PageEntry[P: Page]:
    name: str
    title: Note
    make: Callable[[Workspace], P]  # called when it is first shown; it imports the page, so that the Lab opens at once


class Pages(Horizontal):
    def __init__(self, workspace: Workspace, entries: Sequence[PageEntry[Page]]) -> None:
        super().__init__()
        self.workspace, self.entries = workspace, {each.name: each for each in entries}
        self.page_name = entries[0].name
        self.made: dict[str, Page] = {self.page_name: entries[0].make(workspace)}
        self.side: Pane | None = None
        self._stage = Container(self.page, id="stage")

    def compose(self) -> ComposeResult:
        yield self._stage

    @property
    def page(self) -> Page:
        return self.made[self.page_name]

    @property
    def panes(self) -> list[Pane]:
        return [*self.page.panes, *([self.side] if self.side else [])]

    @property
    def pane(self) -> Pane | None:
        """The one that has the focus."""
        return next((pane for pane in self.panes if pane.active), None)

    def find[P: Page](self, entry: PageEntry[P]) -> P | None:
        """None until it has been shown."""
        return cast("P | None", self.made.get(entry.name))

    def visit[P: Page](self, entry: PageEntry[P], then: Callable[[P], object], focus: bool = True) -> None:
        self.show_page(entry.name, focus, lambda page: then(cast(P, page)))

    def show_page(self, name: str, focus: bool = True, then: Callable[[Page], object] | None = None) -> None:
        """`then` is called once the page is ready."""
        if name not in self.made:
            self.made[name] = self.entries[name].make(self.workspace)
            self._stage.mount(self.made[name])
        changed, self.page_name = name != self.page_name, name
        page = self.page
        for each in self.made.values():
            each.display = each is page

        def ready() -> None:
            if page is self.page:
                if (focus and changed) or self.pane is None:
                    page.reveal(page.panes[0], focus=True)
                if then:
                    then(page)

        page.when_ready(ready)

    def set_side(self, pane: Pane | None) -> None:
        """Puts a pane beside every page, or takes it away."""
        if self.side:
            self.side.remove()
        self.side = pane
        if pane:
            self.mount(pane)
        else:
            self.page.reveal(self.page.panes[0], focus=True)

    def start_typing(self, character: str) -> None:
        """In this page's line; or in the chat's, if it has none or a command begins."""
        if not any(isinstance(each, PromptedPane) for each in self.page.panes) or character == "/":
            self.show_page("lab")
        pane = next(each for each in self.page.panes if isinstance(each, PromptedPane))
        self.page.reveal(pane, focus=True)
        pane.entry.insert_text_at_cursor(character)

    def cycle_focus(self, step: int) -> None:
        panes, current = self.panes, self.pane
        self.page.reveal(panes[(panes.index(current) + step) % len(panes) if current else 0], focus=True)

    def update(self) -> None:
        if self.side and self.side.showing:
            self.side.update()
        self.workspace.session.selection.update()
        for page in self.made.values():
            if page.ready:
                page.update() if page is self.page else page.rest()

    def sync(self) -> None:
        self.page.sync()
        if self.side:
            self.side.sync()
