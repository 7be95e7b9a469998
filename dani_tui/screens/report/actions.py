"""What can be done on the Report screen."""

from typing import TYPE_CHECKING

from dani_model.messages import Note
from dani_tui.actions.registry import actions_of
from dani_tui.widgets.pages import PageEntry
from dani_tui.widgets.workspace import Workspace

if TYPE_CHECKING:
    from dani_tui.screens.report.page import ReportPage


def _page(workspace: Workspace) -> "ReportPage":
    from dani_tui.screens.report.page import ReportPage

    return ReportPage(workspace)


REPORT = PageEntry("report", Note("Report"), _page)
on_page = actions_of(REPORT, "report informe", "f6")


@on_page("rescore", Note("Report: score the model as it is now"), "evaluate evaluar")
def rescore(page: "ReportPage", _: str) -> None:
    page.rescore()


@on_page("next_split", Note("Report: the next split"), "split partición")
def next_split(page: "ReportPage", _: str) -> None:
    page.grading.turn_split(1)


@on_page("inspect_failure", Note("Report: open the chosen failure in the inspector"), "failure fallo")
def inspect_failure(page: "ReportPage", _: str) -> None:
    page.failures.inspect()


@on_page("first_tokens", Note("Report: calibration of first tokens, or of all"), "first primeros")
def first_tokens(page: "ReportPage", _: str) -> None:
    page.calibration.first_tokens = not page.calibration.first_tokens
    page.reveal(page.calibration)
