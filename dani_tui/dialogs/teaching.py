"""The form for an exchange to teach."""

from collections.abc import Callable

from dani_model.data.examples import Exchange
from dani_model.storage.taught import teachable
from dani_tui.dialogs.form import Field, Form, Values
from dani_tui.strings import t
from dani_tui.widgets.messages import ShowPage
from dani_tui.widgets.workspace import Workspace


def teaching_form(workspace: Workspace, exchange: Exchange, teach: Callable[[Exchange], object]) -> None:
    def submit(values: Values) -> None:
        teach(teachable(values["question"], values["answer"]))
        workspace.send(ShowPage("lab"))

    fields = [
        Field("question", t("When asked"), exchange.question),
        Field("answer", t("Dani should say"), exchange.answer),
    ]
    intro = t("The network itself learns it, new words and all. It is kept for next time.")
    if workspace.session.converses:
        intro += " " + t("It learns it with no earlier turns, so write a question that stands alone.")
    workspace.open(Form(t("Teach Dani"), intro, fields, submit, start="answer" if exchange.question else "question"))
