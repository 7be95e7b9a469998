"""A pane with a line to type in at its top."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Input, Label

from dani_model.text import clean
from dani_tui.widgets.entry import Entry
from dani_tui.widgets.pane import Pane
from dani_tui.widgets.sheet import Part


class PromptedPane(Pane, can_focus=False):
    """Its page composes its `frame`. A slash command works in its line as it does in the chat."""

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self.remove_class("framed")
        self.entry = Entry(pane=self)
        self._frame = PromptFrame(self)

    @property
    def frame(self) -> Widget:
        return self._frame

    @property
    def typed(self) -> str:
        return clean(self.entry.value)

    def edited(self) -> None:
        """The line has changed."""

    def press(self, name: str) -> bool:
        typed = self.typed
        if name == "enter" and typed.startswith("/") and typed[1:2].isalpha():
            self.entry.fill("")
            self.dani.command(typed)
            return True
        return super().press(name)


class PromptFrame(Part):
    DEFAULT_CSS = """
    PromptFrame > Horizontal { height: 1; margin-right: 1; background: $surface; }
    PromptFrame Label { width: 2; color: $accent; text-style: bold; }
    PromptFrame PromptedPane { height: 1fr; }
    """

    def __init__(self, pane: PromptedPane) -> None:
        super().__init__(id=f"{pane.id}-frame", classes="framed")
        self._pane = pane

    def compose(self) -> ComposeResult:
        yield from (Horizontal(Label("›"), self._pane.entry), self._pane)

    def on_click(self) -> None:
        if self._pane.is_on_screen and self.screen is self.app.screen:
            self._pane.entry.focus()

    def on_input_changed(self, event: Input.Changed) -> None:
        self.dani.attempt(self._pane.edited)
