"""The vocabulary as points in space."""

from textual.timer import Timer

from dani_model.messages import DaniError
from dani_tui.screens.words.card import CardPane
from dani_tui.screens.words.map import MapPane
from dani_tui.screens.words.search import WordSearch
from dani_tui.screens.words.vocabulary import VocabularyPane
from dani_tui.widgets.page import Page
from dani_tui.widgets.workspace import Workspace

REPLAY_FRAME = 0.22  # seconds


class WordsPage(Page):
    DEFAULT_CSS = """
    WordsPage { layout: grid; grid-size: 2 2; grid-columns: 42 1fr; grid-rows: 1fr 20; }
    WordsPage #map { row-span: 2; }
    WordsPage.compact { grid-size: 1 2; grid-columns: 1fr; grid-rows: 6 1fr; }
    WordsPage.compact #map { row-span: 1; }
    """
    ROOMY = (84, 27)

    def __init__(self, workspace: Workspace) -> None:
        self.search = search = WordSearch(workspace.post)
        self.vocabulary = VocabularyPane(workspace, search)
        self.map, self.card = MapPane(workspace, search), CardPane(workspace, search)
        super().__init__(workspace, [self.vocabulary], [self.map, self.card])
        self._frames: Timer | None = None

    def update(self) -> None:
        if not self.map.lack:
            self.search.update(self.session.model)
        self._pace_replay()

    def _pace_replay(self) -> None:
        if self.search.replaying and not self._frames:
            self._frames = self.set_interval(REPLAY_FRAME, lambda: self.workspace.attempt(self._next_frame))
        elif self._frames and not self.search.replaying:
            self._frames.stop()
            self._frames = None

    def rest(self) -> None:
        self.cancel()
        self._pace_replay()

    def replay(self) -> None:
        """Walks the time cursor to the present, from where it is or else from the start. Again, it stops."""
        run, selection = self.session.run, self.session.selection
        if not self.search.replaying:
            if not run.timeline or run.timeline[0].step >= run.snapshot.step:
                raise DaniError("No earlier moment of this training was kept, so there is nothing to replay.")
            selection.moment = selection.moment or run.timeline[0]
            self.reveal(self.map)
        self.search.replaying = not self.search.replaying

    def _next_frame(self) -> None:
        selection = self.session.selection
        if self.search.replaying and selection.moment:
            selection.travel(self.session.run, 1)
        self.search.replaying &= selection.moment is not None

    def cancel(self) -> bool:
        """A replay that is cancelled, or left, ends in the present."""
        if replaying := self.search.replaying:
            self.search.replaying, self.session.selection.moment = False, None
        return replaying
