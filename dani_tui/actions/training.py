"""Controlling the training, and choosing among runs."""

from dataclasses import replace
from functools import partial

from dani_model.messages import DaniError, Note
from dani_model.settings import RULES, Choices
from dani_model.storage.store import KeptRun
from dani_tui.actions.registry import action
from dani_tui.dialogs.picker import Item, choice_among
from dani_tui.dialogs.settings import parse_number, training_form
from dani_tui.strings import t
from dani_tui.strings.names import name
from dani_tui.views.runs import run_details, run_title
from dani_tui.widgets.workspace import Workspace


def _require_unfinished(workspace: Workspace) -> None:
    if workspace.session.run.finished or workspace.session.run.diverged:
        raise DaniError("Training is over. /longer adds epochs, and Ctrl+R starts again.")


@action("pause", Note("Pause or resume training"), "pause pausa", "ctrl+t", Note("pause"))
def pause(workspace: Workspace, _: str) -> None:
    _require_unfinished(workspace)
    workspace.session.worker.toggle_pause()


@action("step", Note("Train one step"), "step paso")
def step(workspace: Workspace, _: str) -> None:
    _require_unfinished(workspace)
    workspace.session.worker.step()


@action("slow", Note("Slow motion on or off"), "slow lento")
def slow(workspace: Workspace, _: str) -> None:
    workspace.session.worker.slow(not workspace.session.status.slow)


@action("longer", Note("Train longer"), "longer más")
def longer(workspace: Workspace, epochs: str) -> None:
    """By that many epochs, or by half the first run."""
    more = (
        parse_number(name("epochs"), epochs, int) if epochs else -(-workspace.session.run.snapshot.settings.epochs // 2)
    )
    RULES["epochs"].check(name("epochs"), more)
    workspace.session.worker.extend(more)


@action("retrain", Note("Train again, with other settings"), "retrain reentrenar", "ctrl+r", Note("retrain"))
def retrain(workspace: Workspace, _: str) -> None:
    session = workspace.session

    def train(choices: Choices) -> None:
        session.worker.open(replace(session.status.library, model=choices["model"]), choices)

    run = session.run
    settings = (
        run.snapshot.plan.last_opening.settings(run.snapshot.settings) if run.source.parent else run.snapshot.settings
    )
    workspace.open(training_form(run.choices, settings, train, run.source.is_staged))


@action("runs", Note("Restore an earlier run"), "runs entrenamientos")
def runs(workspace: Workspace, _: str) -> None:
    session, library = workspace.session, workspace.session.status.library

    def restore(kept: KeptRun) -> None:
        session.worker.restore(replace(library, model=kept.model), kept)

    items = [Item(run_title(kept), run_details(kept), partial(restore, kept)) for kept in library.store.runs()]
    if not items:
        raise DaniError("No run has been kept yet.")
    workspace.open(choice_among(t("Recent runs"), items))


@action("earlier", Note("Time travel: an earlier moment of training"), "earlier antes")
def earlier(workspace: Workspace, _: str) -> None:
    workspace.session.selection.travel(workspace.session.run, -1)


@action("later", Note("Time travel: a later moment of training"), "later después")
def later(workspace: Workspace, _: str) -> None:
    workspace.session.selection.travel(workspace.session.run, 1)
