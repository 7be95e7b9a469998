"""Asking, sampling and teaching."""

from dataclasses import replace

from dani_model.data.examples import Exchange
from dani_model.messages import Note
from dani_model.storage.taught import teachable
from dani_tui.actions.registry import action
from dani_tui.dialogs.form import Field, Form, Values
from dani_tui.dialogs.teaching import teaching_form
from dani_tui.strings import t
from dani_tui.widgets.messages import ShowPage
from dani_tui.widgets.workspace import Workspace

TEMPERATURES = (0, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 5)


@action("teach", Note("Teach an exchange, or correct this reply"), "teach enseñar", "ctrl+l", Note("teach"))
def teach(workspace: Workspace, argument: str) -> None:
    """`/teach question = answer` needs no form."""
    workspace.session.run.snapshot.corpus.require_questions()
    question, _, answer = argument.partition(" = ")
    turn = workspace.session.chat.turn
    if answer:
        workspace.session.teach(exchange := teachable(question, answer))
        workspace.session.warn_if_taken_alone(exchange.question)
    else:
        teaching_form(
            workspace, Exchange(question or (turn.reply.question if turn else ""), ""), workspace.session.teach
        )


@action("undo", Note("Undo the last thing taught"), "undo deshacer", "ctrl+z")
def undo(workspace: Workspace, _: str) -> None:
    workspace.session.undo()


@action("score", Note("Score a reply of your own, token by token"), "score puntuar")
def score(workspace: Workspace, answer: str) -> None:
    session, turn = workspace.session, workspace.session.chat.turn
    question = turn.reply.question if turn else ""
    if answer and turn:
        return session.score(question, answer, turn)

    def submit(values: Values) -> None:
        session.score(values["question"], values["answer"], turn if values["question"] == question else None)

    fields = [Field("question", t("Question"), question), Field("answer", t("Your reply"), answer)]
    intro = t("Teacher forcing: the network rates each of your tokens, given the ones before it.")
    form = Form(t("Score a reply"), intro, fields, submit, "answer" if question else "")
    workspace.send(ShowPage("lab"))
    workspace.open(form)
    return None


@action("stop", Note("Stop the reply that is being written"), "stop parar")
def stop(workspace: Workspace, _: str) -> None:
    workspace.session.streaming.stop()


@action("warmer", Note("Raise the temperature"), "warmer calentar")
def warmer(workspace: Workspace, _: str) -> None:
    now = workspace.session.sampling
    workspace.session.sampling = replace(
        now, temperature=next((each for each in TEMPERATURES if each > now.temperature), now.temperature)
    )


@action("cooler", Note("Lower the temperature"), "cooler enfriar")
def cooler(workspace: Workspace, _: str) -> None:
    now = workspace.session.sampling
    workspace.session.sampling = replace(
        now, temperature=max(each for each in TEMPERATURES if each < now.temperature or not each)
    )


@action("stepwise", Note("Write replies one token at a time, or whole"), "stepwise despacio")
def stepwise(workspace: Workspace, _: str) -> None:
    session = workspace.session
    session.stepwise = not session.stepwise
    session.tell(
        Note("Replies now come one token at a time: → writes the next.")
        if session.stepwise
        else Note("Replies come whole again.")
    )


@action("catalog", Note("Turn the catalog off or on"), "catalog catálogo")
def catalog(workspace: Workspace, _: str) -> None:
    session = workspace.session
    session.neural_only = not session.neural_only
    session.tell(
        Note("The catalog is off: only the network answers.") if session.neural_only else Note("The catalog is on.")
    )


@action("clear", Note("Clear the chat"), "clear limpiar")
def clear(workspace: Workspace, _: str) -> None:
    workspace.session.chat.clear()
