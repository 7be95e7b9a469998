"""What a pane or a tab shows, and the keys that it takes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rich.text import Text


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
    press: Callable[[str], object] | str  # given the name of the key; or an action, one for all names or one for each
    minor: bool = False  # the first to leave a crowded bottom line


def direction(key: str) -> int:
    return -1 if key in ("left", "up", "minus") else 1
