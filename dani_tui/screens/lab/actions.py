"""What can be done in the Lab."""

from dataclasses import replace
from functools import partial

from dani_model.explain.gradient_step import column_named
from dani_model.inference.support import is_private
from dani_model.messages import DaniError, Note
from dani_tui.actions.registry import actions_of
from dani_tui.dialogs.form import Field, Form
from dani_tui.dialogs.picker import Item, choice_among
from dani_tui.dialogs.settings import parse_number, sampling_form
from dani_tui.screens.lab.inspector.copying import CopyingTab
from dani_tui.screens.lab.inspector.patching import PatchingTab
from dani_tui.screens.lab.inspector.sources import SourcesTab
from dani_tui.screens.lab.inspector.tab import UnitListTab
from dani_tui.screens.lab.inspector.table import TABS, tab_named
from dani_tui.screens.lab.inspector.tokens import TokensTab
from dani_tui.screens.lab.page import Lab
from dani_tui.session.selection import Inspection
from dani_tui.session.session import Session
from dani_tui.strings import say, t
from dani_tui.widgets.pages import PageEntry

LAB = PageEntry("lab", Note("Lab"), Lab)
on_page = actions_of(LAB, "lab laboratorio", "f2")


@on_page("ask", Note("Ask a question"), "ask preguntar")
def ask(lab: Lab, question: str) -> None:
    if question:
        lab.session.ask(question)
    if not lab.session.status.training:
        lab.attend_to_tokens()


@on_page("sampling", Note("Temperature, top-k, top-p and length"), "temperature temperatura", "ctrl+g")
def sampling(lab: Lab, temperature: str) -> None:
    session = lab.session
    if temperature:
        session.sampling = replace(session.sampling, temperature=parse_number(t("temperature"), temperature, float))
        lab.attend_to_tokens()
    else:
        lab.workspace.open(sampling_form(session.sampling, partial(setattr, session, "sampling")))


@on_page("scale", Note("Logarithmic or linear loss"), "scale escala")
def scale(lab: Lab, _: str) -> None:
    lab.loss.log_scale = not lab.loss.log_scale


@on_page("skills", Note("Show the skills alone, or beside the loss"), "skills habilidades")
def skills(lab: Lab, _: str) -> None:
    if not lab.loss.has_skills:
        raise DaniError("Skills are measured only for the GPT on the bundled conversations.", remedy="model")
    lab.loss.skills_alone = not lab.loss.skills_alone
    lab.reveal(lab.loss, focus=True)


@on_page("enlarge", Note("Enlarge the inspector, or shrink it again"), "enlarge ampliar")
def enlarge(lab: Lab, _: str) -> None:
    lab.enlarge(not lab.enlarged)


_EACH_TAB = [(tab.TITLE, Note("Inspector: {tab}", tab=tab.TITLE)) for tab in TABS.values()]


@on_page("tab", Note("Next tab of the inspector"), "tab pestaña", "ctrl+f", Note("inspector"), _EACH_TAB)
def tab(lab: Lab, typed: str) -> None:
    """Or the one named."""
    inspector, offered = lab.inspector, lab.inspector.offered
    lab.show_tab(
        tab_named(typed) if typed else offered[(offered.index(inspector.tab_name) + inspector.active) % len(offered)]
    )


@on_page("tabs", Note("List the inspector's tabs"), "tabs pestañas")
def tabs(lab: Lab, _: str) -> None:
    items = [
        Item(say(each.TITLE), say(each.lack or each.SUMMARY), partial(lab.show_tab, name))
        for name, each in lab.inspector.tabs.items()
    ]
    lab.workspace.open(choice_among(t("Inspector"), items))


def _column(seen: Inspection, typed: str) -> int:
    return column_named(seen.source.vocabulary, typed, spaced=seen.prediction.text.startswith(" "))


def _branch(session: Session, token: str, more: int | None, seen: Inspection) -> None:
    column = _column(seen, token) if token else session.selection.rival
    if more is None and column in (None, seen.prediction.column) and seen.prediction.reply.ended:
        raise DaniError("Pick another candidate in the bars first, with ↑ ↓ or a click.")
    session.branch(seen, seen.prediction.column if column is None else column, more)


@on_page("branch", Note("Continue the reply from the picked candidate"), "branch rama")
def branch(lab: Lab, token: str) -> None:
    lab.session.selection.then(partial(_branch, lab.session, token, None))


@on_page("branch_step", Note("Take the picked candidate, and write one more token"), "once una")
def branch_step(lab: Lab, token: str) -> None:
    lab.session.selection.then(partial(_branch, lab.session, token, 1))


@on_page("rival", Note("Name a token to compare with, or to learn"), "rival")
def rival(lab: Lab, token: str) -> None:
    def choose(text: str, seen: Inspection) -> None:
        lab.session.selection.rival = _column(seen, text)
        if lab.inspector.tab_name != "learning":
            lab.show_tab("arithmetic")

    def ask_which(seen: Inspection) -> None:
        intro, fields = (
            t("Any token that Dani can say, to put in the place of the selected one."),
            [Field("token", t("token"))],
        )
        lab.workspace.open(Form(t("Name a token"), intro, fields, lambda values: choose(values["token"], seen)))

    lab.session.selection.then(partial(choose, token) if token else ask_which)


@on_page("silence", Note("Silence the chosen unit, or let it speak"), "silence silenciar")
def silence(lab: Lab, _: str) -> None:
    tab = lab.inspector.tab
    tab = tab if isinstance(tab, UnitListTab) and not tab.lack else lab.show_tab("units")
    assert isinstance(tab, UnitListTab)
    lab.session.selection.then(tab.silence)


@on_page("prove", Note("Prove the sources: train again without them"), "prove demostrar")
def prove(lab: Lab, _: str) -> None:
    tab = lab.show_tab("sources")
    if isinstance(tab, SourcesTab) and not tab.lack:
        lab.session.selection.then(tab.prove)
        lab.inspector.rewind()


@on_page("tokens", Note("Cut any text into tokens, merge by merge"), "tokens")
def tokens(lab: Lab, text: str) -> None:
    if is_private(text):
        lab.session.ask(text)  # and so the support reply answers it
    elif isinstance(tab := lab.show_tab("tokens"), TokensTab):
        tab.give(text)


@on_page("copying", Note("Find the heads that copy, and silence them"), "copying copia")
def copying(lab: Lab, _: str) -> None:
    if isinstance(tab := lab.show_tab("copying"), CopyingTab) and not tab.lack:
        tab.silence()


@on_page("patch", Note("Change a word, and map where the answer changes"), "patch trasplantar")
def patch(lab: Lab, words: str) -> None:
    """`/patch Peru Chile` needs no form."""
    tab = lab.show_tab("patching")

    def swap(old: str, new: str) -> None:
        if not (old and new):
            raise DaniError("Give a word, and another to put in its place.")
        if is_private(new):
            lab.session.ask(new)  # and so the support reply answers it
        elif isinstance(tab, PatchingTab):
            tab.swaps = {old: new}

    if words:
        old, _, new = words.partition(" ")
        swap(old, new.strip())
    elif not tab.lack:
        fields = [Field("old", t("this word"), placeholder="Perú"), Field("new", t("becomes"), placeholder="Chile")]
        intro = t("It is changed wherever it comes before the selected token, in every turn.")
        lab.workspace.open(Form(t("Change a word"), intro, fields, lambda values: swap(*values.values())))
