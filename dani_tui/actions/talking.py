"""Asking, sampling and teaching."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from dani_model.data.examples import Exchange
from dani_model.messages import Note
from dani_model.storage.taught import teachable
from dani_tui.actions.registry import action
from dani_tui.strings import t

if TYPE_CHECKING:
    from dani_tui.app import DaniApp

TEMPERATURES = (0, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 5)


@action("ask", Note("Ask a question"))
def ask(app: "DaniApp", question: str) -> None:
    app.session.ask(question)
    app.main.show_page("lab")
    if not app.session.status.training:
        app.main.lab.attend_to_tokens()


@action("teach", Note("Teach an exchange, or correct this reply"), "ctrl+l", "teach enseñar", Note("teach"))
def teach(app: "DaniApp", argument: str) -> None:
    """`/teach question = answer` needs no form."""
    app.session.run.snapshot.corpus.require_questions()
    question, _, answer = argument.partition(" = ")
    turn = app.session.chat.turn
    if answer:
        app.session.teach(teachable(question, answer))
    else:
        teaching_form(app, Exchange(question or (turn.reply.question if turn else ""), ""), app.session.teach)


def teaching_form(app: "DaniApp", exchange: Exchange, teach: Callable[[Exchange], object]) -> None:
    from dani_tui.dialogs.form import Field, Form, Values

    def submit(values: Values) -> None:
        teach(teachable(values["question"], values["answer"]))
        app.main.show_page("lab")

    fields = [
        Field("question", t("When asked"), exchange.question),
        Field("answer", t("Dani should say"), exchange.answer),
    ]
    intro = t("The network itself learns it, new words and all. It is kept for next time.")
    app.push_screen(Form(t("Teach Dani"), intro, fields, submit, start="answer" if exchange.question else "question"))


@action("undo", Note("Undo the last thing taught"), "ctrl+z", "undo deshacer")
def undo(app: "DaniApp", _: str) -> None:
    app.session.unteach()


@action("score", Note("Score a reply of your own, token by token"), commands="score puntuar")
def score(app: "DaniApp", answer: str) -> None:
    from dani_tui.dialogs.form import Field, Form

    session = app.session
    question = session.chat.turn.reply.question if session.chat.turn else ""
    if answer and session.chat.turn:
        return session.score(question, answer)
    fields = [Field("question", t("Question"), question), Field("answer", t("Your reply"), answer)]
    intro = t("Teacher forcing: the network rates each of your tokens, given the ones before it.")
    form = Form(
        t("Score a reply"), intro, fields, lambda values: session.score(*values.values()), "answer" if question else ""
    )
    app.main.show_page("lab")
    app.push_screen(form)
    return None


@action("sampling", Note("Temperature, top-k, top-p and length"), "ctrl+g", "temperature temperatura")
def sampling(app: "DaniApp", temperature: str) -> None:
    from dani_tui.dialogs.settings import parse_number, sampling_form

    session = app.session
    if temperature:
        session.sampling = replace(session.sampling, temperature=parse_number(t("temperature"), temperature, float))
        app.main.lab.attend_to_tokens()
    else:
        app.push_screen(
            sampling_form(session.sampling, lambda chosen: app.attempt(lambda: setattr(session, "sampling", chosen)))
        )


@action("warmer", Note("Raise the temperature"))
def warmer(app: "DaniApp", _: str) -> None:
    now = app.session.sampling
    app.session.sampling = replace(
        now, temperature=next((each for each in TEMPERATURES if each > now.temperature), now.temperature)
    )


@action("cooler", Note("Lower the temperature"))
def cooler(app: "DaniApp", _: str) -> None:
    now = app.session.sampling
    app.session.sampling = replace(
        now, temperature=max(each for each in TEMPERATURES if each < now.temperature or not each)
    )


@action("stepwise", Note("Write replies one token at a time, or whole"), commands="stepwise despacio")
def stepwise(app: "DaniApp", _: str) -> None:
    session = app.session
    session.stepwise = not session.stepwise
    session.tell(
        Note("Replies now come one token at a time: → writes the next.")
        if session.stepwise
        else Note("Replies come whole again.")
    )


@action("catalog", Note("Turn the catalog off or on"), commands="catalog catálogo")
def catalog(app: "DaniApp", _: str) -> None:
    session = app.session
    session.neural_only = not session.neural_only
    session.tell(
        Note("The catalog is off: only the network answers.") if session.neural_only else Note("The catalog is on.")
    )


@action("clear", Note("Clear the chat"), commands="clear limpiar")
def clear(app: "DaniApp", _: str) -> None:
    app.session.chat.clear()
