"""What every pane and action is given: the session to read, and a way to send intent up."""

from collections.abc import Callable

from textual.screen import Screen

from dani_model.messages import DaniError
from dani_model.storage.library import Library
from dani_tui.session.background import Post
from dani_tui.session.session import Session
from dani_tui.widgets.messages import Changed, Do, Heard, Intent, OpenDialog


class Workspace:
    def __init__(self, library: Library, post: Post, send: Callable[[Intent], None]) -> None:
        self.post, self.send = post, send
        self.own = Session(library, post, lambda notice: send(Heard(notice)))
        self.session = self.own  # a lesson puts another in its place
        self.closing = False

    @property
    def in_lesson(self) -> bool:
        return self.session is not self.own

    def attempt(self, work: Callable[[], object]) -> None:
        """All that a user or a thread sets off comes through here: a mistake is told, and the screen catches up."""
        try:
            work()
        except DaniError as error:
            self.session.complain(error.note)
        self.send(Changed())

    def do(self, action: str, argument: str = "") -> None:
        self.send(Do(action, argument))

    def open(self, dialog: Screen[None]) -> None:
        self.send(OpenDialog(dialog))
