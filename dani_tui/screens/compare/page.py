"""Two models side by side."""

from textual.app import ComposeResult
from textual.containers import Container

from dani_model.evaluation.comparison import probes
from dani_model.messages import DaniError, Note
from dani_model.storage.twins import Change
from dani_tui.screens.compare.cases import CasesPane
from dani_tui.screens.compare.comparison import Comparison
from dani_tui.screens.compare.model_pair import ModelPair
from dani_tui.screens.compare.offer import OfferPane
from dani_tui.screens.compare.replies import OrderPane, RepliesPane
from dani_tui.screens.compare.results import CurvesPane, ScoresPane
from dani_tui.screens.compare.twin_form import twin_form
from dani_tui.widgets.page import Page
from dani_tui.widgets.pane import Pane


class ComparePage(Page):
    DEFAULT_CSS = """
    ComparePage #board { display: none; layout: grid; grid-size: 2 3; grid-rows: 11fr 11fr 12fr; }
    ComparePage #replies-frame { column-span: 2; }
    ComparePage.compact #board { grid-size: 1 2; grid-rows: 10fr 12fr; }
    ComparePage.compact #replies-frame { column-span: 1; }
    """
    ROOMY = (96, 30)

    def __init__(self) -> None:
        super().__init__()
        self.offer, self.replies, self.order = OfferPane(), RepliesPane(), OrderPane()
        self.curves, self.scores, self.cases = CurvesPane(), ScoresPane(), CasesPane()
        self.offer.page = self.replies.page = self.order.page = self
        self.curves.page = self.scores.page = self.cases.page = self
        self.news: Note | None = None  # why the last comparison ended by itself
        self._board = Container(self.replies.frame, *self.sharing, id="board")
        self._duel: Comparison | None = None

    def compose(self) -> ComposeResult:
        yield from (self.offer, self._board)

    @property
    def panes(self) -> list[Pane]:
        return [self.offer] if self.offer.display else [self.replies, *self.sharing]

    @property
    def sharing(self) -> list[Pane]:
        return [self.curves, self.scores, self.cases, self.order]

    @property
    def comparison(self) -> Comparison | None:
        """Checked against the Lab at every look, and whenever its own training has news."""
        self._check()
        return self._duel

    def _check(self) -> None:
        if self._duel is None:
            return
        pair = self._duel.pair
        if not pair.follow(self.session):
            self._end(Note("The Lab has other data now, so the last comparison has ended."))
        elif pair.problem and pair.runs is None:
            self._end(pair.problem)

    def _end(self, news: Note | None) -> None:
        self._stop()
        self.news = news
        self.show_offer(True)

    def _stop(self) -> None:
        comparison, self._duel = self._duel, None
        if comparison:
            comparison.pair.stop()

    def show_offer(self, shown: bool) -> None:
        focused = self.dani.main.pane in self.panes
        self.offer.display, self._board.display = shown, not shown
        if focused:
            self.reveal(self.panes[0], focus=True)

    def start(self, change: Change | None) -> None:
        """Twins, or with no change the two networks. A change that is refused leaves the present comparison alone."""
        last = self.comparison
        if not (last and change is None and last.pair.change is None):
            comparison = Comparison(ModelPair(self.session, change, self.dani.post, self._check), self.dani.post)
            comparison.question = last.question if last else None
            self._stop()
            self._duel, self.news = comparison, None
        self.show_offer(False)

    def ask_change(self, first: str) -> None:
        self.dani.push_screen(twin_form(self.session.run.snapshot.settings, self.start, first))

    def require(self) -> Comparison:
        """The comparison under way; failing that, the two networks."""
        if self.comparison is None:
            self.start(None)
        self.show_offer(False)
        assert self._duel is not None
        return self._duel

    def ask(self, question: str) -> None:
        comparison = self.require()
        if question:
            comparison.ask(question)

    def walk(self, step: int) -> None:
        if (comparison := self.comparison) and (answers := comparison.answers.value):
            comparison.index = max(
                0, min(answers.length - 1, (answers.index if comparison.index is None else comparison.index) + step)
            )

    def probe(self, kind: str) -> None:
        if not self.session.run.snapshot.corpus.bundled:
            raise DaniError("The probes are written for the bundled corpus. /corpus switches to it.")
        if kind not in probes():
            raise DaniError("{name} must be one of: {words}.", name=kind[:30], words=", ".join(probes()))
        self.ask(probes()[kind][0].question)
        self.cases.kind = kind
        self.reveal(self.cases)

    def toggle_pause(self) -> None:
        if (comparison := self.comparison) is None or not comparison.pair.unfinished:
            raise DaniError("Nothing is being trained for a comparison.")
        comparison.pair.pause(not comparison.pair.paused)

    def cancel(self) -> bool:
        comparison = self.comparison
        if comparison and self.offer.display:
            self.show_offer(False)
        elif comparison and not comparison.pair.paused:
            comparison.pair.pause(True)
        else:
            return False
        return True

    def close(self) -> None:
        trainees = self._duel.pair.trainees if self._duel else []
        self._stop()
        for each in trainees:
            each.worker.join()
