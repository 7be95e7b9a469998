"""All that a pane or an action can ask of the app. Each is dealt with at once, so no later key can overtake it."""

from collections.abc import Callable
from dataclasses import dataclass

from textual.message import Message
from textual.screen import Screen

from dani_tui.session.chat import Notice


@dataclass(frozen=True)
class Changed:
    """Something has happened: start the work that is now wanted, and redraw what differs."""


@dataclass(frozen=True)
class Do:
    action: str
    argument: str = ""


@dataclass(frozen=True)
class Command:
    typed: str  # with its slash


@dataclass(frozen=True)
class ShowPage:
    page: str
    pane: str | None = None  # to bring to the front
    focus: bool = False  # whether that pane gets the keys


@dataclass(frozen=True)
class OpenDialog:
    dialog: Screen[None]


@dataclass(frozen=True)
class Heard:
    notice: Notice


@dataclass(frozen=True)
class SetTheme:
    name: str


@dataclass(frozen=True)
class Quit:
    pass


type Intent = Changed | Do | Command | ShowPage | OpenDialog | Heard | SetTheme | Quit


class Posted(Message):
    """Work that has to wait its turn: it comes from another thread, or from a dialog that is closing."""

    def __init__(self, work: Callable[[], object]) -> None:
        super().__init__()
        self.work = work
