"""What the three panes of the Words screen share."""

from dani_tui.drawing.contents import Drawing, Key, direction
from dani_tui.drawing.layout import note
from dani_tui.screens.words.search import WordSearch, WordsResult
from dani_tui.session.needs import MODEL
from dani_tui.strings import t
from dani_tui.widgets.pane import Pane
from dani_tui.widgets.workspace import Workspace


class WordsPane(Pane):
    NEEDS = (MODEL,)

    def __init__(self, workspace: Workspace, search: WordSearch) -> None:
        super().__init__(workspace)
        self.search = search

    def state(self) -> object:
        return self.search.found

    def draw(self, width: int, height: int) -> Drawing:
        found = self.search.found
        return self.draw_found(found, width, height) if found else Drawing(note(t("Working it out…"), width))

    def draw_found(self, found: WordsResult, width: int, height: int) -> Drawing:
        raise NotImplementedError

    def replay_key(self, names: str, cap: str) -> Key:
        return Key(names, self._if_trained(cap), t("stop") if self.search.replaying else t("replay"), "replay")

    def travel_key(self) -> Key:
        return Key("left right", self._if_trained("←→"), t("time travel"), self._travel)

    def _if_trained(self, cap: str) -> str:
        """A key with no cap is not advertised. Pressed, it says what the model lacks."""
        return "" if self.session.status.bare else cap

    def _travel(self, key: str) -> None:
        self.search.replaying = False
        self.session.selection.travel(self.session.run, direction(key))

    def picked(self, *what: str | int) -> None:
        self.search.choose(int(what[1]))
