"""Every token, narrowed by typing."""

from dani_model.messages import Note
from dani_tui.drawing.contents import Drawing, Key
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import line
from dani_tui.drawing.rows import Rows, moved
from dani_tui.screens.words.pane import WordsPane
from dani_tui.screens.words.search import WordsResult
from dani_tui.screens.words.views import match_row, unknown_word
from dani_tui.strings import t
from dani_tui.widgets.prompted import PromptedPane


class VocabularyPane(WordsPane, PromptedPane, can_focus=False):
    ID = "vocabulary"
    TITLE = Note("Vocabulary")
    ABOUT = Note(
        "The vocabulary is every token that Dani met in its training data, each with its number. Those that say most "
        "about a reply come first. A word can appear twice: questions are read without capitals or accents, while "
        "replies keep them, and each spelling has a vector of its own."
    )

    def edited(self) -> None:
        if self.search.query != self.typed:
            self.search.query, self.search.token = self.typed, None
        super().edited()

    def state(self) -> object:
        return super().state(), self.search.token

    def _place(self, found: WordsResult) -> int:
        """Of the chosen word; −1 if it was picked elsewhere and is not among the matches."""
        current = self.search.current(found)
        return found.matches.index(current) if current is not None and current in found.matches else -1

    def draw_found(self, found: WordsResult, width: int, height: int) -> Drawing:
        self.entry.placeholder = t("Type a word that Dani may know")
        if not found.matches:
            return Drawing(unknown_word(found, width))
        vocabulary, matches, place = found.model.vocabulary, found.matches, self._place(found)
        rows = Rows(len(matches), lambda i: match_row(vocabulary, matches[i], i == place, width))
        count = (
            t("matches: {count:,}", count=len(matches)) if found.query else t("{count:,} tokens", count=len(matches))
        )
        return Drawing(rows, caption=line((count, ink.muted)), follow=range(place, place + 1) if place >= 0 else None)

    def shortcuts(self) -> list[Key]:
        return [
            Key("pageup pagedown up down", "↑↓", t("word"), self._move),
            self.replay_key("enter", "Enter"),
            *[self.travel_key()] * (not self.entry.value),
        ]

    def _move(self, key: str) -> None:
        if (found := self.search.found) and found.matches:
            self.search.choose(found.matches[moved(self._place(found), len(found.matches), key, self.size.height)])
