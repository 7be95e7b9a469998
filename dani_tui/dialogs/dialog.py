"""What every dialog shares."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget


class Dialog(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", priority=True)]

    def framed(self, title: str, keys: str, *children: Widget) -> Vertical:
        frame = Vertical(*children, classes="framed")
        frame.border_title, frame.border_subtitle = Content(title), Content.styled(keys, "$text-muted")
        return frame

    def action_close(self) -> None:
        if self.app.screen is self:
            self.app.pop_screen()
