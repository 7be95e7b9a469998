"""Taking results away."""

from pathlib import Path

from textual.widgets import Input

from dani_model.inference.support import is_private
from dani_model.messages import DaniError, Note
from dani_model.storage.files import shown, write_text
from dani_tui.actions.registry import frame_action
from dani_tui.dialogs.form import Field
from dani_tui.dialogs.saving import ask_where
from dani_tui.drawing.ink import ink
from dani_tui.exports.formats import exported, kind_of
from dani_tui.exports.markdown import chat_markdown
from dani_tui.exports.transcript import Said, transcript
from dani_tui.session.background import TaskQueue
from dani_tui.strings import hide_folders, t
from dani_tui.widgets.messages import Changed
from dani_tui.widgets.pages import Pages


@frame_action("export", Note("Export the report and the chat as a web page"), "export exportar")
def export_page(pages: Pages, file: str) -> None:
    intro = t("One page with the settings, curve, report and chat. It quotes failed examples and taught exchanges.")
    _export(pages, intro, file or t("dani-report.html"))


@frame_action("export_loss", Note("Export the loss history as CSV"), "csv")
def export_loss(pages: Pages, file: str) -> None:
    _export(pages, t("The loss at every step, for a spreadsheet."), file or t("dani-loss.csv"))


@frame_action("export_chat", Note("Export the chat as Markdown"), "markdown")
def export_chat(pages: Pages, file: str) -> None:
    _require_chat(transcript(pages.workspace.session.chat.with_this_model))
    _export(pages, t("Every question and reply, with where the reply came from."), file or "dani-chat.md")


@frame_action("export_screen", Note("Export the screen as an SVG picture"), "screenshot captura")
def export_screen(pages: Pages, file: str) -> None:
    _export(pages, t("A picture of the screen behind this dialog."), file or t("dani-screen.svg"))


def _require_chat(chat: list[Said]) -> None:
    if not chat:
        raise DaniError("The chat is empty. Ask Dani something first.")


def _export(pages: Pages, intro: str, suggestion: str) -> None:
    """Whichever command began it, the ending of the name that the user confirms decides the format."""
    from dani_tui.exports.screen import screen_svg

    session = pages.workspace.session
    selected = session.chat.turn

    def show_private(visible: bool) -> None:
        hide_folders(not visible)
        session.chat.exporting = not visible
        if selected and selected.support:  # the other panes show the selected turn
            session.chat.turn = selected if visible else None
        pages.workspace.send(Changed())

    def ask() -> None:
        screen = pages.screen._compositor.render_strips()  # Textual's own screenshot is of the top screen only
        show_private(True)
        typed = [line.value for line in pages.query(Input)] + session.chat.private_texts

        def write(path: Path, replace: bool, with_chat: bool = True) -> None:
            kind = kind_of(path)
            run = session.status.run if kind in ("chat", "screen") else session.run
            chat = transcript(session.chat.with_this_model) if with_chat or kind == "chat" else []
            if kind == "chat":
                _require_chat(chat)
            elif kind == "page":
                session.tell(Note("Scoring the model for {file}…", file=shown(Path(path.name))))

            def work() -> None:
                if kind == "screen":
                    taught = [text for exchange in (run.snapshot.corpus.taught if run else ()) for text in exchange]
                    text = screen_svg(screen, ink.colours, list(filter(is_private, typed + taught)))
                else:
                    text = exported(kind, run, chat) if run else chat_markdown(chat)
                write_text(path, text, replace=replace)

            # A queue of its own, or the chat would wait for the report.
            TaskQueue(session.post, session.complain).run(
                work, lambda _: session.tell(Note("Saved {file}.", file=shown(path)))
            )

        choice = Field("chat", t("the chat"), "yes", options=[("yes", t("include it")), ("", t("leave it out"))])
        is_page = suggestion.lower().endswith((".html", ".htm"))
        ask_where(pages.workspace, t("Export"), intro, suggestion, write, choice if is_page else None)

    pages.app.clear_notifications()
    show_private(False)
    pages.call_after_refresh(ask)  # once the palette, or the command as it was typed, has gone
