"""The chosen word's vector and its neighbours."""

from dani_model.messages import Note
from dani_tui.drawing.contents import Drawing, Key
from dani_tui.drawing.layout import note
from dani_tui.drawing.rows import moved
from dani_tui.screens.words.pane import WordsPane
from dani_tui.screens.words.search import WordsResult
from dani_tui.screens.words.views import card_view
from dani_tui.strings import t


class CardPane(WordsPane):
    ID = "vector"
    TITLE = Note("Vector")
    ABOUT = Note(
        "A token's embedding is a vector of numbers: random at first, then nudged by every example that uses it. Its "
        "nearest words are those whose vectors point most nearly the same way, with a cosine of 1 for the very same "
        "direction. Near means that the network treats them alike, which is not always the same as meaning alike. "
        "The transformer's vectors also hold their spelling."
    )

    _neighbour = 0

    def state(self) -> object:
        return super().state(), self._neighbour, self.has_focus

    def draw_found(self, found: WordsResult, width: int, height: int) -> Drawing:
        if found.card is None:
            return Drawing(note(t("Search for another word, or click one on the map."), width))
        lines = card_view(found.model.vocabulary, found.card, width, self._neighbour if self.has_focus else None)
        cursor = len(lines) - len(found.card.neighbours) + self._neighbour
        return Drawing(lines, follow=range(cursor, cursor + 1) if self._neighbour else range(1))

    def shortcuts(self) -> list[Key]:
        return [
            Key("up down", "↑↓", t("neighbour"), self._move),
            Key("enter", "Enter", t("go to it"), self._visit),
            self.replay_key("space", t("Space")),
            self.travel_key(),
        ]

    @property
    def _neighbours(self) -> list[int]:
        found = self.search.found
        return list(found.card.neighbours) if found and found.card else []

    def _move(self, key: str) -> None:
        self._neighbour = moved(self._neighbour, len(self._neighbours), key, 1)

    def _visit(self, _: str) -> None:
        for id_ in self._neighbours[self._neighbour : self._neighbour + 1]:
            self.search.choose(id_)
        self._neighbour = 0
