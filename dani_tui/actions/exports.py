"""Taking results away."""

from collections.abc import Callable
from pathlib import Path

from textual.strip import Strip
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
    from dani_tui.exports.screen import TELLTALE, screen_svg

    session = pages.workspace.session
    is_chat, is_loss = (suggestion.lower().endswith(ending) for ending in (".md", ".csv"))

    def ask(pictures: dict[bool, list[Strip]]) -> None:
        typed = [line.value for line in pages.query(Input)] + session.chat.private_texts
        asked = [turn.reply.question for turn in session.chat.turns]

        def write(path: Path, replace: bool, with_chat: bool = is_chat) -> None:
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
                    quoted = [] if with_chat else [text for text in asked if len(text) >= TELLTALE]  # as Compare does
                    text = screen_svg(pictures[with_chat], ink.colours, [*filter(is_private, typed + taught), *quoted])
                else:
                    text = exported(kind, run, chat) if run else chat_markdown(chat)
                write_text(path, text, replace=replace)

            # A queue of its own, or the chat would wait for the report.
            TaskQueue(session.post, session.complain).run(
                work, lambda _: session.tell(Note("Saved {file}.", file=shown(path)))
            )

        choice = Field("chat", t("the chat"), "yes", options=[("yes", t("include it")), ("", t("leave it out"))])
        ask_where(pages.workspace, t("Export"), intro, suggestion, write, None if is_chat or is_loss else choice)

    pages.app.clear_notifications()
    _capture(pages, ask)


def _capture(pages: Pages, then: Callable[[dict[bool, list[Strip]]], None]) -> None:
    """Pictures of the screen with the chat and without it. Neither has folders or anything private."""
    chat, selected = pages.workspace.session.chat, pages.workspace.session.chat.turn
    pictures: dict[bool, list[Strip]] = {}

    def show(exporting: bool, left_out: bool = False) -> None:
        hide_folders(exporting)
        chat.exporting, chat.left_out = exporting, left_out
        if selected:  # the other panes show the selected turn
            chat.turn = selected if not exporting or selected in chat.exportable else None
        pages.workspace.send(Changed())

    def take() -> None:
        # Textual's own screenshot is of the top screen only.
        pictures[not chat.left_out] = pages.screen._compositor.render_strips()
        done = chat.left_out
        show(exporting=not done, left_out=not done)
        then(pictures) if done else pages.call_after_refresh(take)

    show(exporting=True)
    pages.call_after_refresh(take)  # once the palette, or the command as it was typed, has gone
