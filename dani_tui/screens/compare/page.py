"""Two models side by side."""

from textual.app import ComposeResult
from textual.containers import Container

from dani_model.evaluation.comparison import probes
from dani_model.messages import DaniError
from dani_tui.screens.compare.cases import CasesPane
from dani_tui.screens.compare.comparer import Comparer
from dani_tui.screens.compare.offer import OfferPane
from dani_tui.screens.compare.published_pane import PublishedPane
from dani_tui.screens.compare.replies import OrderPane, RepliesPane
from dani_tui.screens.compare.results import CurvesPane, ScoresPane
from dani_tui.screens.compare.stages_pane import StagesPane
from dani_tui.screens.compare.twin_form import typed_change
from dani_tui.widgets.page import Page
from dani_tui.widgets.pane import Pane
from dani_tui.widgets.workspace import Workspace


class ComparePage(Page):
    DEFAULT_CSS = """
    ComparePage #board { display: none; layout: grid; grid-size: 2 3; grid-rows: 11fr 11fr 12fr; }
    ComparePage #replies-frame { column-span: 2; }
    ComparePage.compact #board { grid-size: 1 2; grid-rows: 10fr 12fr; }
    ComparePage.compact #replies-frame { column-span: 1; }
    """
    ROOMY = (96, 30)

    def __init__(self, workspace: Workspace) -> None:
        self.comparer = comparer = Comparer(workspace)
        self.offer, self.order = OfferPane(workspace, comparer), OrderPane(workspace, comparer)
        self.curves, self.scores = CurvesPane(workspace, comparer), ScoresPane(workspace, comparer)
        self.cases = CasesPane(workspace, comparer)
        self.replies = RepliesPane(workspace, comparer, self.cases.move)
        self.published = PublishedPane(workspace, comparer)
        self.stages = StagesPane(workspace, comparer)
        self.published.frame.display = self.stages.frame.display = False
        super().__init__(workspace, [self.replies], [self.curves, self.scores, self.cases, self.order])
        self._board = Container(self.replies.frame, *self.sharing, id="board")

    def compose(self) -> ComposeResult:
        yield from (self.offer, self._board, self.published.frame, self.stages.frame)

    @property
    def panes(self) -> list[Pane]:
        alone: list[Pane] = [pane for pane in (self.offer, self.published, self.stages) if pane.frame.display]
        return alone or super().panes

    def update(self) -> None:
        self.rest()
        if self.comparer.comparison and not self.comparer.offering:
            self.comparer.comparison.update(self.workspace.session.neural_only)
        elif self.comparer.published and not self.comparer.offering:
            self.comparer.published.update()
        elif self.comparer.stages and not self.comparer.offering:
            self.comparer.stages.update()

    def rest(self) -> None:
        """Out of sight too, or its training might go on with a network that the Lab has taken over."""
        self.comparer.follow_lab()
        views = self.offer, self._board, self.published.frame, self.stages.frame
        comparer = self.comparer
        wanted = views[0 if comparer.offering else 2 if comparer.published else 3 if comparer.stages else 1]
        if not wanted.display:
            focused = any(pane.active for pane in self.panes)
            for view in views:
                view.display = view is wanted
            if focused:
                self.reveal(self.panes[0], focus=True)

    def twin(self, typed: str) -> None:
        if typed:
            self.comparer.start(typed_change(self.session.run.snapshot.settings, typed))
        else:
            self.comparer.ask_change("rate")

    def probe(self, kind: str) -> None:
        if not self.session.run.snapshot.corpus.bundled:
            raise DaniError("The probes are written for the bundled corpus. /corpus switches to it.")
        if kind not in probes():
            raise DaniError("{name} must be one of: {words}.", name=kind[:30], words=", ".join(probes()))
        self.comparer.ask(probes()[kind][0].question, ())
        self.cases.kind = kind
        self.reveal(self.cases)

    def cancel(self) -> bool:
        comparison = self.comparer.comparison
        if (comparison or self.comparer.published or self.comparer.stages) and self.offer.display:
            self.comparer.offering = False
        elif comparison and not comparison.pair.paused:
            comparison.pair.pause(True)
        else:
            return False
        return True

    def start_afresh(self) -> bool:
        pair = self.comparer.published or self.comparer.comparison
        if pair:
            pair.start_afresh()
        return pair is not None

    def close(self) -> None:
        comparison = self.comparer.comparison
        self.comparer.end()
        for each in comparison.pair.trainees if comparison else []:
            each.worker.join()
