"""What the three panes of the Words screen share."""

from typing import TYPE_CHECKING, Any

from dani_tui.drawing.layout import note
from dani_tui.screens.words.search import WordsResult
from dani_tui.strings import t
from dani_tui.widgets.pane import Pane
from dani_tui.widgets.sheet import Drawing, Key, direction

if TYPE_CHECKING:
    from dani_tui.screens.words.page import WordsPage


class WordsPane(Pane):
    page: "WordsPage"

    def state(self) -> object:
        return self.page.found, self.session.status.opening

    def draw(self, width: int, height: int) -> Drawing:
        if found := self.page.found:
            return self.draw_sight(found, width, height)
        coming = self.session.status.run or self.session.status.opening
        return Drawing(note(t("Working it out…") if coming else t("No model. Ctrl+O opens a file."), width))

    def draw_sight(self, found: WordsResult, width: int, height: int) -> Drawing:
        raise NotImplementedError

    def replay_key(self, names: str, cap: str) -> Key:
        return Key(names, cap, t("stop") if self.page.replaying else t("replay"), "replay")

    def travel_key(self) -> Key:
        return Key("left right", "←→", t("time travel"), lambda key: self.page.travel(direction(key)))

    def picked(self, kind: str, *what: Any) -> None:
        if kind == "word":
            self.page.choose(what[0])
        elif kind == "spelling":
            self.page.find(what[0])
