"""A list to choose from, narrowed by typing. Accents and case do not matter."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from textual.app import ComposeResult

from dani_model.text import clean, fold
from dani_tui.dialogs.dialog import Dialog
from dani_tui.drawing.contents import Drawing, Key, direction
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, note, pick, row, spread, wrap
from dani_tui.strings import t
from dani_tui.widgets.entry import Entry
from dani_tui.widgets.sheet import Sheet

MOST_ITEMS = 500


@dataclass(frozen=True)
class Item:
    title: str
    detail: str
    choose: Callable[[], object]
    stays: bool = False  # choosing it leaves the picker open


def matching(items: Sequence[Item], typed: str) -> list[Item]:
    words = fold(clean(typed)).split()
    return [item for item in items if all(word in fold(f"{item.title} {item.detail}") for word in words)]


class ItemList(Sheet):
    def __init__(self, items: Callable[[str], Sequence[Item]], close: Callable[[Callable[[], object]], None]) -> None:
        super().__init__()
        self.described = False  # each item's detail is a sentence, on lines of its own
        self.first = 0  # where the cursor stands until something is typed
        self._find, self._close = items, close
        self._items: Sequence[Item] = ()
        self._current = 0

    def search(self, typed: str) -> None:
        self._items, self._current = self._find(typed), 0 if typed else self.first
        self.sync()

    def state(self) -> object:
        return self._items, self._current

    def draw(self, width: int, height: int) -> Drawing:
        if self.described and self._items:
            return self._draw_described(width)
        lines = [
            pick(
                row(spread(item.title, (item.detail, ink.muted), width - 2), place == self._current, width),
                "item",
                place,
            )
            for place, item in enumerate(self._items[:MOST_ITEMS])
        ]
        if len(self._items) > MOST_ITEMS:
            lines += note(t("{count:,} more: type to narrow them down.", count=len(self._items) - MOST_ITEMS), width)
        return Drawing(lines or note(t("Nothing matches."), width), follow=range(self._current, self._current + 1))

    def _draw_described(self, width: int) -> Drawing:
        lines: Lines = []
        follow = range(0)
        for place, item in enumerate(self._items):
            own = [row((item.title, ink.strong), place == self._current, width)]
            own += wrap((item.detail, ink.muted), width, "    ")
            if place == self._current:
                follow = range(len(lines), len(lines) + len(own))
            lines += [pick(each, "item", place) for each in own]
        return Drawing(lines, follow=follow)

    def shortcuts(self) -> list[Key]:
        return [Key("up down", "", "", self._move), Key("enter", "", "", lambda _: self.picked("item", self._current))]

    def _move(self, key: str) -> None:
        self._current = (self._current + direction(key)) % max(1, min(MOST_ITEMS, len(self._items)))

    def picked(self, *what: str | int) -> None:
        for item in self._items[int(what[1]) :][:1]:
            item.choose() if item.stays else self._close(item.choose)


class Picker(Dialog):
    DEFAULT_CSS = """
    Picker Entry { margin: 0 1 1 0; }
    Picker ItemList { height: 16; }
    """

    def __init__(self, title: str, prompt: str, items: Callable[[str], Sequence[Item]], typed: str = "") -> None:
        """`items` gives the list for what has been typed."""
        super().__init__()
        self._title, self.list = title, ItemList(items, self.action_close)
        self.entry = Entry(typed, prompt, self.list)

    def compose(self) -> ComposeResult:
        yield self.framed(self._title, t("↑↓ move · Enter chooses · Esc closes"), self.entry, self.list)

    def on_mount(self) -> None:
        self.set_focus(self.entry)
        self.entry.fill(self.entry.value)
        self.watch(self.entry, "value", self.list.search)


def choice_among(title: str, items: Sequence[Item], described: bool = False, first: int = 0) -> Picker:
    picker = Picker(title, t("Type to search"), partial(matching, items))
    picker.list.described, picker.list.first = described, first
    return picker
