"""A sheet with a frame, keys of its own and a paragraph of help."""

from typing import ClassVar

from rich.text import Text
from textual import events
from textual.content import Content
from textual.widget import Widget

from dani_model.messages import Note
from dani_tui.drawing.layout import line
from dani_tui.strings import say
from dani_tui.widgets.sheet import Key, Sheet


class Pane(Sheet, can_focus=True):
    TITLE: ClassVar[Note]
    ABOUT: ClassVar[Note]

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id)
        self._edges: tuple[Text, Text] | None = None
        self.add_class("framed")

    @property
    def frame(self) -> Widget:
        """The widget whose border carries the title."""
        return self

    def title(self) -> Text | str:
        return say(self.TITLE)

    def help(self) -> str:
        return say(self.ABOUT)

    def shortcuts(self) -> list[Key]:
        """The most useful first, as the footer shows only those that fit."""
        return []

    def sync(self) -> None:
        super().sync()
        edges = line(self.dani.main.title_of(self)), line(self.drawing.caption)
        if edges != self._edges:
            self._edges = edges
            self.frame.border_title, self.frame.border_subtitle = (Content.from_rich_text(each) for each in edges)

    def press(self, name: str) -> bool:
        """Whether the key was one of this pane's."""
        key = next((key for key in self.shortcuts() if name in key.names.split()), None)
        if key:
            press = key.press
            self.dani.do(press) if isinstance(press, str) else self.dani.attempt(lambda: press(name))
        elif name in ("pageup", "pagedown"):
            self.turn_page(-1 if name == "pageup" else 1)
        elif name in ("up", "down"):
            self.scroll_lines(-1 if name == "up" else 1)
        else:
            return False
        return True

    def on_key(self, event: events.Key) -> None:
        if self.press(event.key):
            event.stop()
            event.prevent_default()
