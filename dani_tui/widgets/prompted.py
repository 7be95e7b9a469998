"""A pane with a line to type in."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Label

from dani_model.text import clean
from dani_tui.widgets.entry import Entry, one_line
from dani_tui.widgets.messages import Command
from dani_tui.widgets.pane import Pane
from dani_tui.widgets.workspace import Workspace


class PromptedPane(Pane, can_focus=False):
    """Its page composes its `frame`. A slash command works in its line."""

    LINE_BELOW: ClassVar[bool] = False

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.remove_class("framed")
        self.keys_to = self.entry = Entry(pane=self)
        self.frame = PromptFrame(self)

    @property
    def typed(self) -> str:
        return clean(self.entry.value)

    @property
    def commanding(self) -> bool:
        typed = self.entry.value
        return typed == "/" or (typed.startswith("/") and typed[1].isalpha())

    def take(self) -> str:
        """Empties the line, and gives what was in it."""
        typed = one_line(self.entry.value).strip()
        self.entry.fill("")
        return typed

    def edited(self) -> None:
        """The line has changed."""
        self.attempt()

    def press(self, name: str) -> bool:
        if name == "enter" and self.commanding:
            self.workspace.send(Command(self.take()))
            return True
        return super().press(name)


class PromptFrame(Widget):
    DEFAULT_CSS = """
    PromptFrame > Horizontal { height: 1; margin-right: 1; background: $surface; }
    PromptFrame Label { width: 2; color: $accent; text-style: bold; }
    PromptFrame > Sheet { height: 1fr; }
    """

    def __init__(self, pane: PromptedPane) -> None:
        super().__init__(id=f"{pane.id}-frame", classes="framed")
        self._pane = pane

    def compose(self) -> ComposeResult:
        parts = Horizontal(Label("›"), self._pane.entry), self._pane
        yield from reversed(parts) if self._pane.LINE_BELOW else parts

    def on_click(self) -> None:
        if self._pane.is_on_screen and self.screen.is_active:
            self._pane.entry.focus()

    def on_input_changed(self) -> None:
        self._pane.edited()
