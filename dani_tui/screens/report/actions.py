"""The report card, and taking results away."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, cast

from dani_model.messages import DaniError, Note
from dani_model.storage.files import shown, write_text
from dani_tui.actions.files import ask_where
from dani_tui.actions.registry import action
from dani_tui.drawing.ink import ink
from dani_tui.exports import exported, kind_of
from dani_tui.exports.transcript import Said, transcript
from dani_tui.session.background import TaskQueue
from dani_tui.strings import t

if TYPE_CHECKING:
    from dani_tui.app import DaniApp
    from dani_tui.screens.report.page import ReportPage


def _on_report(app: "DaniApp", work: Callable[["ReportPage"], object]) -> None:
    app.main.show_page("report", then=lambda page: app.attempt(lambda: work(cast("ReportPage", page))))


@action("rescore", Note("Report: score the model as it is now"), commands="evaluate evaluar")
def rescore(app: "DaniApp", _: str) -> None:
    _on_report(app, lambda page: page.rescore())


@action("next_split", Note("Report: the next split"))
def next_split(app: "DaniApp", _: str) -> None:
    _on_report(app, lambda page: page.grading.turn_split(1))


@action("inspect_failure", Note("Report: open the chosen failure in the inspector"))
def inspect_failure(app: "DaniApp", _: str) -> None:
    _on_report(app, lambda page: page.failures.inspect())


@action("first_tokens", Note("Report: calibration of first tokens, or of all"))
def first_tokens(app: "DaniApp", _: str) -> None:
    def switch(page: "ReportPage") -> None:
        page.calibration.first_tokens = not page.calibration.first_tokens
        page.reveal(page.calibration)

    _on_report(app, switch)


@action("export", Note("Export the report and the chat as a web page"), commands="export exportar")
def export_page(app: "DaniApp", file: str) -> None:
    intro = t("One page with the settings, curve, report and chat. It quotes failed examples and taught exchanges.")
    _export(app, intro, file or t("dani-report.html"))


@action("export_loss", Note("Export the loss history as CSV"), commands="csv")
def export_loss(app: "DaniApp", file: str) -> None:
    _export(app, t("The loss at every step, for a spreadsheet."), file or t("dani-loss.csv"))


@action("export_chat", Note("Export the chat as Markdown"), commands="markdown")
def export_chat(app: "DaniApp", file: str) -> None:
    _require_chat(transcript(app.session.chat.entries))
    _export(app, t("Every question and reply, with where the reply came from."), file or "dani-chat.md")


@action("export_screen", Note("Export the screen as an SVG picture"), commands="screenshot captura")
def export_screen(app: "DaniApp", file: str) -> None:
    _export(app, t("A picture of the screen behind this dialog."), file or t("dani-screen.svg"))


def _require_chat(chat: list[Said]) -> None:
    if not chat:
        raise DaniError("The chat is empty. Ask Dani something first.")


def _export(app: "DaniApp", intro: str, suggestion: str) -> None:
    """Whichever command began it, the ending of the name that the user confirms decides the format."""
    from dani_tui.exports.screen import screen_svg

    session = app.session

    def ask() -> None:
        screen = app.main._compositor.render_strips()  # Textual's own screenshot is of the top screen only

        def write(path: Path, replace: bool) -> None:
            kind, run, chat = kind_of(path), session.run, transcript(session.chat.entries)
            if kind == "chat":
                _require_chat(chat)
            elif kind == "page":
                session.tell(Note("Scoring the model for {file}…", file=shown(Path(path.name))))

            def work() -> None:
                text = screen_svg(screen, ink.colours) if kind == "screen" else exported(kind, run, chat)
                write_text(path, text, replace=replace)

            # A queue of its own, or the chat would wait for the report.
            TaskQueue(app.post, session.complain).run(
                work, lambda _: session.tell(Note("Saved {file}.", file=shown(path)))
            )

        ask_where(app, t("Export"), intro, suggestion, write)

    app.main.call_after_refresh(ask)  # once the palette, or the command as it was typed, has gone
