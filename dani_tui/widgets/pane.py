"""Sheets that show the session. A pane also has a frame, a title and a paragraph of help."""

from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual.content import Content
from textual.widget import Widget

from dani_model.messages import Note
from dani_tui.drawing.contents import Drawing
from dani_tui.drawing.layout import line, note
from dani_tui.session.needs import Need, unmet
from dani_tui.session.session import Session
from dani_tui.strings import say
from dani_tui.widgets.sheet import Sheet
from dani_tui.widgets.workspace import Workspace


class SessionSheet(Sheet):
    ID: ClassVar[str]
    REPLACED: ClassVar[bool] = False  # the next is mounted before the last has gone, and Textual's ids must differ

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(None if self.REPLACED else self.ID)
        self.workspace = workspace

    @property
    def session(self) -> Session:
        return self.workspace.session

    def attempt(self, work: Callable[[], object] = bool) -> None:
        self.workspace.attempt(work)

    def do(self, action: str, argument: str = "") -> None:
        self.workspace.do(action, argument)


class Pane(SessionSheet, can_focus=True):
    TITLE: ClassVar[Note]
    ABOUT: ClassVar[Note]
    NEEDS: ClassVar[tuple[Need, ...]] = ()  # while one is unmet the pane says so, and is neither updated nor drawn

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.frame: Widget = self  # the widget whose border carries the title
        self.keys_to: Widget = self  # and the one that has the focus for it
        self.shared_title: Text | None = None  # while it takes turns with other panes in one place
        self._edges: tuple[Text, Text] | None = None
        self.add_class("framed")

    @property
    def active(self) -> bool:
        """Whether it gets the keys."""
        return self.is_attached and self.screen.focused is self.keys_to

    @property
    def lack(self) -> Note | None:
        return unmet(self.NEEDS, self.session.status)

    def short_title(self) -> str:
        """For a row of them."""
        return say(self.TITLE)

    def title(self) -> Text | str:
        return say(self.TITLE)

    def help(self) -> str:
        return say(self.ABOUT)

    def update(self) -> None:
        """The one place where a pane starts work. It is called after anything happens, while the pane is in front."""

    def sync(self) -> None:
        if not self.showing:
            return
        if lack := self.lack:
            self._show(lack.template, lambda width, _: Drawing(note(say(lack), width)))
        else:
            self._show((self.session, self.state()), self.draw)
        edges = line(self.shared_title or self.title()), line(self.drawing.caption)
        if edges != self._edges:
            self._edges = edges
            self.frame.border_title, self.frame.border_subtitle = (Content.from_rich_text(each) for each in edges)
