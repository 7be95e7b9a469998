"""The report card: scores, failures, the curve and the calibration, all of one moment of training."""

from textual.app import ComposeResult

from dani_tui.screens.report.failures import FailuresPane
from dani_tui.screens.report.grading import Grading
from dani_tui.screens.report.readings import CalibrationPane, CurvePane
from dani_tui.screens.report.scores import ScoresPane
from dani_tui.widgets.page import Page
from dani_tui.widgets.pane import Pane


class ReportPage(Page):
    DEFAULT_CSS = """
    ReportPage { layout: grid; grid-size: 2 3; grid-columns: 2fr 1fr; grid-rows: 16fr 6fr 12fr; }
    ReportPage #scores, ReportPage #calibration { row-span: 2; }
    ReportPage.compact { grid-size: 1 1; grid-columns: 1fr; grid-rows: 1fr; }
    ReportPage.compact #scores, ReportPage.compact #calibration { row-span: 1; }
    """
    ROOMY = (120, 32)

    def __init__(self) -> None:
        super().__init__()
        self.grading = Grading(self.dani.post)
        self.scores, self.failures = ScoresPane("scores", self.grading), FailuresPane("failures", self.grading)
        self.curve, self.calibration = CurvePane("curve", self.grading), CalibrationPane("calibration", self.grading)
        self._last: Pane = self.scores

    def compose(self) -> ComposeResult:
        yield from (self.scores, self.curve, self.calibration, self.failures)

    @property
    def panes(self) -> list[Pane]:
        """From the one last used, so that coming back from the inspector finds the failures as they were."""
        first = self.sharing.index(self._last)
        return self.sharing[first:] + self.sharing[:first]

    @property
    def sharing(self) -> list[Pane]:
        return [self.scores, self.failures, self.curve, self.calibration]

    def on_descendant_focus(self) -> None:
        pane = self.dani.main.pane
        if pane and pane in self.sharing and self.display:
            self._last = pane

    def rescore(self) -> None:
        self.grading.follow(self.session)
        self.grading.refresh(self.session.run)

    def on_hide(self) -> None:
        self.grading.put_off()

    def cancel(self) -> bool:
        return self.grading.cancel()

    def close(self) -> None:
        self.grading.cancel()
