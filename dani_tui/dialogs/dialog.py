"""What every dialog shares."""

from collections.abc import Callable
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget

from dani_tui.widgets.messages import Posted


class Dialog(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", priority=True)]

    def framed(self, title: str, keys: str, *children: Widget) -> Vertical:
        frame = Vertical(*children, classes="framed")
        frame.border_title, frame.border_subtitle = Content(title), Content.styled(keys, "$text-muted")
        return frame

    def action_close(self, then: Callable[[], object] = bool) -> None:
        if self.app.screen is self:
            self.app.pop_screen()
            self.app.post_message(Posted(then))
