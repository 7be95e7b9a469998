"""A line to type in."""

from textual import events
from textual.binding import Binding
from textual.geometry import Size
from textual.reactive import Reactive
from textual.widgets import Input

from dani_model.text import clean, has_controls
from dani_tui.strings import t
from dani_tui.widgets.sheet import Sheet

MOST_CHARACTERS = 40_000
_EDITS = {each.key: each.action for each in Binding.make_bindings(Input.BINDINGS) if each.action != "submit"}


def one_line(text: str) -> str:
    """Clean, but with its runs of spaces, which may be part of a file's name."""
    return " ".join(map(clean, text.split(" ")))


class Entry(Input):
    """With a pane, it offers each key to that pane first, and stands for it when it has the focus."""

    virtual_size = Reactive(Size(0, 0))  # Textual's own lays out the whole screen again at every key

    def __init__(self, value: str = "", placeholder: str = "", pane: Sheet | None = None) -> None:
        super().__init__(value, placeholder, compact=True, select_on_focus=pane is None)
        self.pane = pane
        self.cursor_blink = False  # blinking would be the only work of an idle app

    async def on_key(self, event: events.Key) -> None:
        if has_controls(event.character or "") and event.is_printable:
            event.prevent_default()
        elif self.pane and not event.is_printable and self.pane.press(event.key):
            event.stop()
            event.prevent_default()
        elif edit := _EDITS.get(event.key):  # as a binding it would wait its turn, behind the letters typed after it
            event.stop()
            await self.run_action(edit)

    def on_paste(self, event: events.Paste) -> None:
        """Keeps every line of it, and nothing that a terminal would obey."""
        event.stop()
        event.prevent_default()
        if len(self.value) + len(event.text) > MOST_CHARACTERS:
            self.notify(
                t("That is too long to paste: the limit is {limit:,} characters.", limit=MOST_CHARACTERS), markup=False
            )
        else:
            self.replace(one_line(event.text), *self.selection)

    def fill(self, text: str) -> None:
        self.value = text
        self.cursor_position = len(text)
