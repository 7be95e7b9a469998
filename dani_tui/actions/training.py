"""Controlling the training, and choosing among runs."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from dani_model.messages import DaniError, Note
from dani_model.settings import RULES, Choices
from dani_model.storage.shelf import KeptRun
from dani_tui.actions.registry import action
from dani_tui.strings import t
from dani_tui.strings.names import name
from dani_tui.views.runs import run_details, run_title

if TYPE_CHECKING:
    from dani_tui.app import DaniApp


def _require_unfinished(app: "DaniApp") -> None:
    if app.session.run.finished or app.session.run.diverged:
        raise DaniError("Training is over. /longer adds epochs, and Ctrl+R starts again.")


@action("pause", Note("Pause or resume training"), "ctrl+t", "pause pausa", Note("pause"))
def pause(app: "DaniApp", _: str) -> None:
    _require_unfinished(app)
    app.session.worker.toggle_pause()


@action("step", Note("Train one step"), commands="step paso")
def step(app: "DaniApp", _: str) -> None:
    _require_unfinished(app)
    app.session.worker.step()


@action("slow", Note("Slow motion on or off"), commands="slow lento")
def slow(app: "DaniApp", _: str) -> None:
    app.session.worker.slow(not app.session.status.slow)


@action("longer", Note("Train longer"), commands="longer más")
def longer(app: "DaniApp", epochs: str) -> None:
    """By that many epochs, or by half the first run."""
    from dani_tui.dialogs.settings import parse_number

    more = parse_number(name("epochs"), epochs, int) if epochs else -(-app.session.run.snapshot.settings.epochs // 2)
    RULES["epochs"].check(name("epochs"), more)
    app.session.worker.extend(more)


@action("retrain", Note("Train again, with other settings"), "ctrl+r", "retrain reentrenar", Note("retrain"))
def retrain(app: "DaniApp", _: str) -> None:
    from dani_tui.dialogs.settings import training_form

    session = app.session

    def train(choices: Choices) -> None:
        session.worker.open(replace(session.status.library, model=choices["model"]), choices)

    app.push_screen(training_form(session.run.choices, session.run.snapshot.settings, train))


@action(
    "network", Note("Switch between the classic network and the transformer"), "ctrl+n", "network red", Note("network")
)
def network(app: "DaniApp", _: str) -> None:
    session = app.session
    other = "transformer" if session.run.snapshot.settings.model == "classic" else "classic"
    library = replace(session.status.library, model=other)
    session.worker.open(library, {"model": other} if library.load else None)  # a saved model holds only one


@action("runs", Note("Restore an earlier run"), commands="runs entrenamientos")
def runs(app: "DaniApp", _: str) -> None:
    from dani_tui.dialogs.picker import Item, Picker, matching

    session, library = app.session, app.session.status.library

    def restore(kept: KeptRun) -> None:
        session.worker.restore(replace(library, model=kept.model), kept)

    items = [Item(run_title(kept), run_details(kept), partial(restore, kept)) for kept in library.shelf.runs()]
    if not items:
        raise DaniError("No run has been kept yet.")
    app.push_screen(Picker(t("Recent runs"), t("Type to search"), partial(matching, items)))


@action("scale", Note("Logarithmic or linear loss"))
def scale(app: "DaniApp", _: str) -> None:
    app.main.lab.loss.log_scale = not app.main.lab.loss.log_scale
