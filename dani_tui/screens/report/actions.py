"""What can be done on the Report screen."""

from typing import TYPE_CHECKING

from dani_model.data.readers import ReadOptions
from dani_model.data.source import require_one_kind
from dani_model.messages import Note
from dani_model.storage.files import full_path, typed_path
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
def rescore(page: "ReportPage", typed: str) -> None:
    """On a file, if one is named. No model changes."""
    from dani_tui.screens.report.grading import Test

    session, file = page.session, full_path(typed_path(typed))
    library, corpus = session.status.library, session.run.snapshot.corpus

    def read() -> Test:
        reading = library.read_held_out(file, ReadOptions())
        require_one_kind(corpus.alone.train, reading.examples)
        return Test(file, reading)

    if typed:
        session.tasks.run(read, page.rescore)
    else:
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
