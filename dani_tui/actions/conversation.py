"""Starting a conversation, and changing its earlier turns."""

from dani_model.inference.context import why_one_turn
from dani_model.messages import DaniError, Note
from dani_tui.actions.registry import action, frame_action
from dani_tui.dialogs.form import Field, Form, Values
from dani_tui.dialogs.settings import parse_number
from dani_tui.session import conversation
from dani_tui.session.chat import ReplyEntry
from dani_tui.strings import t
from dani_tui.widgets.messages import ShowPage
from dani_tui.widgets.pages import Pages
from dani_tui.widgets.workspace import Workspace


@frame_action("new", Note("Start a new conversation"), "new nueva", "ctrl+b", Note("new chat"))
def new(pages: Pages, _: str) -> None:
    session = pages.workspace.session
    if pages.page.start_afresh():
        return
    if session.converses:
        pages.workspace.send(ShowPage("lab", "chat", focus=True))
        conversation.begin(session)
    else:
        session.tell(why_one_turn(session.model), action="network")


def _turn(workspace: Workspace, number: str) -> ReplyEntry:
    workspace.send(ShowPage("lab"))
    return conversation.turn_named(workspace.session, parse_number(t("turn"), number, int) if number else None)


@action("strike", Note("Strike a turn out of the conversation, or bring it back"), "strike tachar")
def strike(workspace: Workspace, number: str) -> None:
    conversation.strike(workspace.session, _turn(workspace, number))


@action("rewrite", Note("Rewrite a turn of the conversation"), "rewrite reescribir")
def rewrite(workspace: Workspace, typed: str) -> None:
    """`/rewrite 1 me llamo Pedro` needs no form."""
    number, _, message = typed.partition(" ")
    number, message = (number, message) if number.isdecimal() else ("", typed)
    turn = _turn(workspace, number)
    if message:
        return conversation.rewrite(workspace.session, turn, message, "")

    def submit(values: Values) -> None:
        if not values["question"]:
            raise DaniError("Write a message, or strike the turn out instead.")
        conversation.rewrite(workspace.session, turn, values["question"], values["reply"])

    fields = [
        Field("question", t("You said"), turn.reply.question),
        Field("reply", t("Dani said"), turn.text if turn.kind == "given" else "", t("empty: it answers again")),
    ]
    intro = t("Change what you said, or put words in Dani's mouth. Every later turn is answered again.")
    return workspace.open(Form(t("Rewrite a turn"), intro, fields, submit))
