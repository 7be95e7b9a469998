"""The report card: scores, failures, the curve and the calibration, all of one moment of training."""

from textual.app import ComposeResult

from dani_tui.screens.report.failures import FailuresPane
from dani_tui.screens.report.grading import Grading, Test
from dani_tui.screens.report.readings import CalibrationPane, CurvePane
from dani_tui.screens.report.scores import ScoresPane
from dani_tui.widgets.page import Page
from dani_tui.widgets.pane import Pane
from dani_tui.widgets.workspace import Workspace


class ReportPage(Page):
    DEFAULT_CSS = """
    ReportPage { layout: grid; grid-size: 2 3; grid-columns: 2fr 1fr; grid-rows: 16fr 6fr 12fr; }
    ReportPage #scores, ReportPage #calibration { row-span: 2; }
    ReportPage.compact { grid-size: 1 1; grid-columns: 1fr; grid-rows: 1fr; }
    ReportPage.compact #scores, ReportPage.compact #calibration { row-span: 1; }
    """
    ROOMY = (120, 32)

    def __init__(self, workspace: Workspace) -> None:
        self.grading = grading = Grading(workspace.post)
        self.scores, self.failures = ScoresPane(workspace, grading), FailuresPane(workspace, grading)
        self.curve, self.calibration = CurvePane(workspace, grading), CalibrationPane(workspace, grading)
        super().__init__(workspace, [], [self.scores, self.failures, self.curve, self.calibration])
        self._last: Pane = self.scores

    def compose(self) -> ComposeResult:
        yield from (self.scores, self.curve, self.calibration, self.failures)

    @property
    def panes(self) -> list[Pane]:
        """From the one last used, so that coming back from the inspector finds the failures as they were."""
        first = self.sharing.index(self._last)
        return self.sharing[first:] + self.sharing[:first]

    def update(self) -> None:
        self._last = next((pane for pane in self.sharing if pane.active), self._last)
        self.grading.update(self.session)

    def rescore(self, test: Test | None = None) -> None:
        self.grading.update(self.session)
        self.grading.test, self.grading.chosen = test, "test" if test else self.grading.chosen
        self.grading.refresh(self.session.run)

    def rest(self) -> None:
        self.grading.put_off()

    def cancel(self) -> bool:
        return self.grading.cancel()

    def close(self) -> None:
        self.grading.cancel()
