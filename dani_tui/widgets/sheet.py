"""A widget that draws lines from the app's state. It redraws when that state changes, and only the rows that differ."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import line

if TYPE_CHECKING:
    from dani_tui.app import DaniApp
    from dani_tui.session.session import Session

_BLANK = line()


@dataclass(frozen=True)
class Drawing:
    lines: Sequence[Text]  # only the visible ones are read, so a long table may make them on demand
    header: Sequence[Text] = ()  # stays while the lines scroll
    footer: Sequence[Text] = ()
    caption: Text | str = ""  # for the bottom edge of a pane
    follow: range | None = None  # lines to scroll into view whenever this changes


@dataclass(frozen=True)
class Key:
    """A key of one pane."""

    names: str  # Textual's names for it, separated by spaces
    cap: str  # as it is shown
    hint: str
    press: Callable[[str], object] | str  # given the name of the key; or an action to run
    minor: bool = False  # the first to leave a crowded bottom line


def direction(key: str) -> int:
    return -1 if key in ("left", "up", "minus") else 1


class Part(Widget):
    """Any widget of this app."""

    @property
    def dani(self) -> "DaniApp":
        return cast("DaniApp", self.app)

    @property
    def session(self) -> "Session":
        return self.dani.session


class Sheet(Part):
    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.drawing = Drawing(())
        self._drawn: object = None
        self._top = 0
        self._rows: list[tuple[Text, str]] = []  # what is on screen: each line, and its piece of the scroll bar

    def state(self) -> object:
        """Everything that the drawing depends on. It is compared often, so it must be cheap."""
        raise NotImplementedError

    def draw(self, width: int, height: int) -> Drawing:
        raise NotImplementedError

    def picked(self, kind: str, *what: Any) -> None:
        """Something marked with layout.pick was clicked."""

    @property
    def text(self) -> str:
        """What is on screen."""
        return "\n".join(text.plain for text, _ in self._rows)

    def sync(self) -> None:
        width, height = self.size
        state = (self.state(), self.session, width, height, self.dani.look)
        if state != self._drawn and width > 1:
            previous, self._drawn = self.drawing, state
            self.drawing = self.draw(width - 1, height)
            if (follow := self.drawing.follow) is not None and follow != previous.follow:
                self._top = min(follow.start, max(self._top, follow.stop - self._room))
            self.scroll_lines(0)

    @property
    def _room(self) -> int:
        return max(1, self.size.height - len(self.drawing.header) - len(self.drawing.footer))

    def rewind(self) -> None:
        self._top = 0

    def scroll_lines(self, by: int) -> None:
        drawing, room = self.drawing, self._room
        count = len(drawing.lines)
        self._top = max(0, min(self._top + by, count - room))
        size = max(1, room * room // max(count, 1))
        first = -(-self._top * (room - size) // max(1, count - room))
        thumb = ["" if count <= room else "┃" if first <= y < first + size else "╎" for y in range(room)]
        body = [(drawing.lines[self._top + y] if self._top + y < count else _BLANK, thumb[y]) for y in range(room)]
        old, self._rows = (
            self._rows,
            [*((each, "") for each in drawing.header), *body, *((each, "") for each in drawing.footer)],
        )
        changed = [y for y, now in enumerate(self._rows) if y >= len(old) or old[y] != now]
        if changed:
            self.refresh(*(Region(0, y, self.size.width, 1) for y in changed))

    def render_line(self, y: int) -> Strip:
        text, thumb = self._rows[y] if y < len(self._rows) else (_BLANK, "")
        base, width = self.rich_style, self.size.width
        strip = Strip(Segment.apply_style(text.render(self.app.console), base)).adjust_cell_length(width - 1, base)
        return Strip([*strip, Segment(thumb or " ", base + (ink.muted if thumb == "┃" else ink.faint))], width)

    def on_show(self) -> None:
        self.dani.sheets.add(self)
        self.sync()

    def on_hide(self) -> None:
        self.dani.sheets.discard(self)

    def on_unmount(self) -> None:
        self.dani.sheets.discard(self)

    def on_resize(self) -> None:
        self.drawing = Drawing(())  # so that what it follows is brought back into view
        self._drawn = None
        self.sync()

    def on_click(self, event: events.Click) -> None:
        match event.style.meta.get("pick"):
            case ("action", name, *argument):
                self.dani.do(name, *argument)
            case (kind, *what):
                self.dani.attempt(lambda: self.picked(kind, *what))

    def on_mouse_scroll_down(self) -> None:
        self.scroll_lines(2)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_lines(-2)

    def turn_page(self, step: int) -> None:
        self.scroll_lines(step * max(1, self._room - 1))
