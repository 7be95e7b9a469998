"""A widget that draws lines from some state. It redraws when that state changes, and only the rows that differ."""

from collections.abc import Callable

from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from dani_tui.drawing.contents import Drawing, Key
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import line
from dani_tui.strings import folders_hidden, language

_BLANK = line()


def look() -> object:
    """What every drawing depends on."""
    return ink.colours, language(), folders_hidden()


class Sheet(Widget):
    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.drawing = Drawing(())
        self.showing = False
        self._drawn: object = None
        self._top = 0
        self._rows: list[tuple[Text, str]] = []  # what is on screen: each line, and its piece of the scroll bar

    def state(self) -> object:
        """Everything that the drawing depends on. It is compared often, so it is cheap, and starts nothing."""
        raise NotImplementedError

    def draw(self, width: int, height: int) -> Drawing:
        raise NotImplementedError

    def shortcuts(self) -> list[Key]:
        """The most useful first, as the bottom line shows only those that fit."""
        return []

    def picked(self, *what: str | int) -> None:
        """Something marked with layout.pick was clicked."""

    def attempt(self, work: Callable[[], object] = bool) -> None:
        """Does something, and shows what came of it."""
        work()
        self.sync()

    def do(self, action: str, argument: str = "") -> None:
        raise NotImplementedError

    @property
    def text(self) -> str:
        """What is on screen."""
        return "\n".join(text.plain for text, _ in self._rows)

    def sync(self) -> None:
        if self.showing:
            self._show(self.state(), self.draw)

    def _show(self, state: object, draw: Callable[[int, int], Drawing]) -> None:
        width, height = self.size
        if (state := (state, width, height, look())) != self._drawn and width > 1:
            previous, self._drawn = self.drawing, state
            self.drawing = draw(width - 1, height)
            if (follow := self.drawing.follow) is not None and follow != previous.follow:
                self.bring(follow)
            else:
                self.scroll_lines(0)

    def bring(self, lines: range) -> None:
        """Into view, with the least scrolling."""
        self._top = min(lines.start, max(self._top, lines.stop - self._room))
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
        self.showing = True
        self.attempt()

    def on_hide(self) -> None:
        self.showing = False

    def on_resize(self) -> None:
        self.drawing = Drawing(())  # so that what it follows is brought back into view
        self._drawn = None
        if self.showing:
            self.attempt()

    def on_click(self, event: events.Click) -> None:
        match event.style.meta.get("pick"):
            case ("action", name, *argument):
                self.do(name, *argument)
            case (*what,) if what[0] != "pane":  # which is for the page
                self.attempt(lambda: self.picked(*what))

    def press(self, name: str) -> bool:
        """Whether the key was one of this sheet's."""
        key = next((key for key in self.shortcuts() if name in key.names.split()), None)
        if key and isinstance(key.press, str):
            actions = key.press.split()
            self.do(actions[key.names.split().index(name) % len(actions)])
        elif key and callable(press := key.press):
            self.attempt(lambda: press(name))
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

    def on_mouse_scroll_down(self) -> None:
        self.scroll_lines(2)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_lines(-2)

    def turn_page(self, step: int) -> None:
        self.scroll_lines(step * max(1, self._room - 1))
