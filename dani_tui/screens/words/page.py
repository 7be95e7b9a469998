"""The vocabulary as points in space."""

from textual.app import ComposeResult
from textual.timer import Timer

from dani_model.messages import DaniError
from dani_tui.screens.words.card import CardPane
from dani_tui.screens.words.map import MapPane
from dani_tui.screens.words.search import WordSearch, WordsResult
from dani_tui.screens.words.vocabulary import VocabularyPane
from dani_tui.widgets.page import Page
from dani_tui.widgets.pane import Pane

REPLAY_FRAME = 0.22  # seconds


class WordsPage(Page):
    DEFAULT_CSS = """
    WordsPage { layout: grid; grid-size: 2 2; grid-columns: 42 1fr; grid-rows: 1fr 20; }
    WordsPage #map { row-span: 2; }
    WordsPage.compact { grid-size: 1 2; grid-columns: 1fr; grid-rows: 6 1fr; }
    WordsPage.compact #map { row-span: 1; }
    """
    ROOMY = (84, 27)

    def __init__(self) -> None:
        super().__init__()
        self.words = WordSearch(self.dani.post)
        self.vocabulary, self.map, self.card = VocabularyPane(), MapPane(), CardPane()
        self.vocabulary.page = self.map.page = self.card.page = self
        self._replay: Timer | None = None

    def compose(self) -> ComposeResult:
        yield from (self.vocabulary.frame, *self.sharing)

    @property
    def panes(self) -> list[Pane]:
        return [self.vocabulary, *self.sharing]

    @property
    def sharing(self) -> list[Pane]:
        return [self.map, self.card]

    @property
    def found(self) -> WordsResult | None:
        return self.words.found(self.session.snapshot) if self.session.status.run else None

    def find(self, query: str) -> None:
        self.vocabulary.entry.fill(query)

    def choose(self, id_: int) -> None:
        if (found := self.found) and id_ < len(found.snapshot.vocabulary):
            self.words.token = found.snapshot.vocabulary.tokens[id_]

    def travel(self, step: int) -> None:
        self._halt()
        self.session.selection.travel(self.session.run, step)

    @property
    def replaying(self) -> bool:
        return self._replay is not None

    def replay(self) -> None:
        """Walks the time cursor to the present, from where it is or else from the start. Again, it stops."""
        if self._halt():
            return
        run, focus = self.session.run, self.session.selection
        if not run.timeline or run.timeline[0].step >= run.snapshot.step:
            raise DaniError("No earlier moment of this training was kept, so there is nothing to replay.")
        focus.moment = focus.moment or run.timeline[0]
        self.reveal(self.map)
        self._replay = self.set_interval(REPLAY_FRAME, lambda: self.dani.attempt(self._next_frame))

    def _next_frame(self) -> None:
        focus = self.session.selection
        if focus.moment:
            focus.travel(self.session.run, 1)
        if focus.moment is None:
            self._halt()

    def _halt(self) -> bool:
        timer, self._replay = self._replay, None
        if timer:
            timer.stop()
        return timer is not None

    def cancel(self) -> bool:
        """A replay that is cancelled, or left, ends in the present."""
        if halted := self._halt():
            self.session.selection.moment = None
        return halted

    def on_hide(self) -> None:
        self.dani.attempt(self.cancel)
