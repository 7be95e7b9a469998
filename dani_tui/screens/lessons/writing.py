"""The dialog in which a learner writes an answer."""

from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static, TextArea

from dani_model.inference.support import support_for
from dani_model.lessons.answers import MOST_WRITTEN
from dani_model.text import clean
from dani_tui.dialogs.dialog import Dialog
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, note, wrap
from dani_tui.strings import t
from dani_tui.views.support import support_lines
from dani_tui.widgets.entry import MOST_CHARACTERS, one_line


class Paragraph(TextArea):
    def on_paste(self, event: events.Paste) -> None:
        """Keeps nothing that a terminal would obey."""
        event.stop()
        event.prevent_default()
        self.replace(one_line(event.text[:MOST_CHARACTERS]), *self.selection, maintain_selection_offset=False)


class Writing(Dialog):
    DEFAULT_CSS = """
    Writing #asked { margin: 0 1 1 0; max-height: 6; }
    Writing Paragraph { height: 5; margin-right: 1; background: $surface; scrollbar-size-vertical: 1; }
    Writing VerticalScroll { height: auto; max-height: 16; margin-top: 1; scrollbar-size-vertical: 1; }
    Writing.supporting #asked { display: none; }
    Writing.supporting Paragraph { height: 2; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "submit", priority=True)]

    def __init__(
        self, asked: str, text: str, keep: Callable[[str], object], put_aside: Callable[[str], object]
    ) -> None:
        """`put_aside` gets the draft, if they close it unfinished."""
        super().__init__()
        self._asked, self._keep, self._put_aside = asked, keep, put_aside
        self.paragraph = Paragraph(text, compact=True, highlight_cursor_line=False)
        self.paragraph.cursor_blink = False
        self._message = Static(
            Content.styled(t("It is kept on this computer, and goes in your hand-in."), "$text-muted")
        )

    def compose(self) -> ComposeResult:
        parts = Static(Content(self._asked), id="asked"), self.paragraph, VerticalScroll(self._message)
        yield self.framed(t("Your answer"), t("Enter keeps it · Esc closes"), *parts)

    def on_mount(self) -> None:
        self.set_focus(self.paragraph)
        self.paragraph.move_cursor(self.paragraph.document.end)

    def _say(self, lines: Lines) -> None:
        self._message.update(Text("\n").join(lines))

    def action_close(self, then: Callable[[], object] | None = None) -> None:
        super().action_close(then or (lambda: self._put_aside(self.paragraph.text)))

    def action_submit(self) -> None:
        text, width = clean(self.paragraph.text), self.paragraph.size.width - 1
        support = support_for(text)
        self.set_class(bool(support), "supporting")
        if support:
            private = note(t("What you wrote is not kept, and will not be in your hand-in."), width)
            self._say([*support_lines(support, width), *private])
        elif len(text) > MOST_WRITTEN:
            excess = t("It has {count:,} characters. Shorten it to {most:,}.", count=len(text), most=MOST_WRITTEN)
            self._say(wrap((excess, ink.bad), width))
        elif text:
            self.action_close(lambda: self._keep(text))
        else:
            self.action_close()
