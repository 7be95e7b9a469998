"""Experiments on the selected token."""

from functools import partial
from typing import TYPE_CHECKING

from dani_model.explain.gradient_step import column_named
from dani_model.messages import DaniError, Note
from dani_tui.actions.registry import action
from dani_tui.screens.lab.inspector.pane import TABS
from dani_tui.screens.lab.inspector.sources import SourcesTab
from dani_tui.screens.lab.inspector.tab import Tab
from dani_tui.screens.lab.inspector.units import UnitListTab
from dani_tui.strings import t

if TYPE_CHECKING:
    from dani_tui.app import DaniApp


def show_tab(tab: str, app: "DaniApp", _: str = "") -> Tab:
    lab = app.main.lab
    app.main.show_page("lab")
    lab.inspector.show(tab)
    lab.reveal(lab.inspector, focus=True)
    if lab.inspector.tab_name != tab:
        raise DaniError("Only the transformer has attention. Ctrl+N switches to it.")
    return lab.inspector.tab


for _name, _tab in TABS.items():
    action(f"tab_{_name}", Note("Inspector: {tab}", tab=_tab.TITLE))(partial(show_tab, _name))


@action("next_tab", Note("Next tab of the inspector"), "ctrl+f", hint=Note("inspector"))
def next_tab(app: "DaniApp", _: str) -> None:
    inspector = app.main.lab.inspector
    offered = inspector.offered
    show_tab(offered[(offered.index(inspector.tab_name) + inspector.has_focus) % len(offered)], app)


def _branch(app: "DaniApp", token: str, more: int | None) -> None:
    focus = app.session.selection
    seen = focus.require()
    column = column_named(seen.source.vocabulary, token) if token else focus.rival
    if more is None and column in (None, seen.prediction.column) and seen.prediction.reply.ended:
        raise DaniError("Pick another candidate in the bars first, with ↑ ↓ or a click.")
    app.session.branch(seen.prediction.column if column is None else column, more)


@action("branch", Note("Continue the reply from the picked candidate"), commands="branch rama")
def branch(app: "DaniApp", token: str) -> None:
    _branch(app, token, None)


@action("branch_step", Note("Take the picked candidate, and write one more token"))
def branch_step(app: "DaniApp", token: str) -> None:
    _branch(app, token, 1)


@action("rival", Note("Name a token to compare with, or to learn"), commands="rival")
def rival(app: "DaniApp", token: str) -> None:
    from dani_tui.dialogs.form import Field, Form

    focus = app.session.selection
    focus.require()

    def choose(text: str) -> None:
        focus.rival = column_named(focus.require().source.vocabulary, text)
        if app.main.lab.inspector.tab_name != "learning":
            show_tab("arithmetic", app)
        app.sync()

    if token:
        choose(token)
    else:
        intro = t("Any token that Dani can say, to put in the place of the selected one.")
        app.push_screen(
            Form(t("Name a token"), intro, [Field("token", t("token"))], lambda values: choose(values["token"]))
        )


@action("silence", Note("Silence the chosen unit, or let it speak"), commands="silence silenciar")
def silence(app: "DaniApp", _: str) -> None:
    tab = app.main.lab.inspector.tab
    tab = tab if isinstance(tab, UnitListTab) else show_tab("units", app)
    assert isinstance(tab, UnitListTab)
    tab.silence()


@action("prove", Note("Prove the sources: train again without them"), commands="prove demostrar")
def prove(app: "DaniApp", _: str) -> None:
    tab = show_tab("sources", app)
    assert isinstance(tab, SourcesTab)
    tab.prove()


@action("earlier", Note("Time travel: an earlier moment of training"), commands="earlier antes")
def earlier(app: "DaniApp", _: str) -> None:
    app.session.selection.travel(app.session.run, -1)


@action("later", Note("Time travel: a later moment of training"), commands="later después")
def later(app: "DaniApp", _: str) -> None:
    app.session.selection.travel(app.session.run, 1)
