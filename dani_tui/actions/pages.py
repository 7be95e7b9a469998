"""What can be done on the Words, Compare and Data screens."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from dani_model.messages import Note
from dani_tui.actions.registry import action

if TYPE_CHECKING:
    from dani_tui.app import DaniApp


def _on(app: "DaniApp", name: str, work: Callable[[Any], object]) -> None:
    """A page that is shown for the first time is ready only later, so a mistake must be caught then."""
    app.main.show_page(name, then=lambda page: app.attempt(lambda: work(page)))


@action("word", Note("Look up a word's vector and neighbours"), commands="word palabra")
def word(app: "DaniApp", query: str) -> None:
    _on(app, "words", lambda page: page.find(query))


@action("replay", Note("Replay the map of words through training"), commands="replay repetir")
def replay(app: "DaniApp", _: str) -> None:
    _on(app, "words", lambda page: page.replay())
