"""What can be done on the Words screen."""

from typing import TYPE_CHECKING

from dani_model.messages import Note
from dani_tui.actions.registry import actions_of
from dani_tui.widgets.pages import PageEntry
from dani_tui.widgets.workspace import Workspace

if TYPE_CHECKING:
    from dani_tui.screens.words.page import WordsPage


def _page(workspace: Workspace) -> "WordsPage":
    from dani_tui.screens.words.page import WordsPage

    return WordsPage(workspace)


WORDS = PageEntry("words", Note("Words"), _page)
on_page = actions_of(WORDS, "words palabras", "f4")


@on_page("word", Note("Look up a word's vector and neighbours"), "word palabra")
def word(page: "WordsPage", query: str) -> None:
    page.vocabulary.entry.fill(query)


@on_page("replay", Note("Replay the map of words through training"), "replay repetir")
def replay(page: "WordsPage", _: str) -> None:
    page.replay()
