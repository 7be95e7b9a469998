"""The report card, and taking results away."""

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from dani_model.messages import Note
from dani_tui.actions.registry import action

if TYPE_CHECKING:
    from dani_tui.app import DaniApp
    from dani_tui.screens.report import ReportPage


def _on_report(app: "DaniApp", work: Callable[["ReportPage"], object]) -> None:
    app.main.show_page("report", then=lambda page: app.attempt(lambda: work(cast("ReportPage", page))))


@action("rescore", Note("Report: score the model as it is now"), commands="evaluate evaluar")
def rescore(app: "DaniApp", _: str) -> None:
    _on_report(app, lambda page: page.rescore())


@action("inspect_failure", Note("Report: open the chosen failure in the inspector"))
def inspect_failure(app: "DaniApp", _: str) -> None:
    _on_report(app, lambda page: page.failures.inspect())


@action("first_tokens", Note("Report: calibration of first tokens, or of all"))
def first_tokens(app: "DaniApp", _: str) -> None:
    def switch(page: "ReportPage") -> None:
        page.calibration.first_tokens = not page.calibration.first_tokens
        page.reveal(page.calibration)

    _on_report(app, switch)
