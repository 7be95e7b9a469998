"""What can be done on the Compare screen."""

from typing import TYPE_CHECKING

from dani_model.messages import Note
from dani_tui.actions.registry import actions_of
from dani_tui.session.networks import network_named
from dani_tui.widgets.pages import PageEntry
from dani_tui.widgets.workspace import Workspace

if TYPE_CHECKING:
    from dani_tui.screens.compare.page import ComparePage


def _page(workspace: Workspace) -> "ComparePage":
    from dani_tui.screens.compare.page import ComparePage

    return ComparePage(workspace)


COMPARE = PageEntry("compare", Note("Compare"), _page)
on_page = actions_of(COMPARE, "compare comparar", "f3")


@on_page("compare_networks", Note("Compare this network with another"), "versus")
def compare_networks(page: "ComparePage", network: str) -> None:
    page.comparer.start(network_named(network, page.session.run.snapshot.settings.model))


@on_page("twin", Note("Compare with a twin that differs in one setting"), "twin gemelo")
def twin(page: "ComparePage", argument: str) -> None:
    """`/twin rate 0.1` and `/twin data half` need no form."""
    page.twin(argument)


@on_page("comparisons", Note("Choose another comparison"), "another otra")
def comparisons(page: "ComparePage", _: str) -> None:
    page.comparer.offering = True


@on_page("both", Note("Put one question to two models"), "both ambos")
def both(page: "ComparePage", question: str) -> None:
    page.comparer.ask(question)


@on_page("probes", Note("Probe two models: word order, negation, cat and dog, typos"), "probes sondas")
def probes(page: "ComparePage", kind: str) -> None:
    page.probe(kind or "order")


@on_page("pause_rival", Note("Pause or resume the training of a comparison"), "hold retener")
def pause_rival(page: "ComparePage", _: str) -> None:
    page.comparer.toggle_pause()


@on_page("compare_split", Note("Compare the validation loss, or the training loss"), "curves curvas")
def compare_split(page: "ComparePage", _: str) -> None:
    page.curves.validation = not page.curves.validation


@on_page("compare_published", Note("Compare Dani's GPT with a published model"), "real")
def compare_published(page: "ComparePage", _: str) -> None:
    page.comparer.start_published(base=False)


@on_page("compare_base", Note("Compare a published model before and after tuning"), "base")
def compare_base(page: "ComparePage", _: str) -> None:
    page.comparer.start_published(base=True)


@on_page("after", Note("Put one question to the model after each of its stages"), "after tras")
def after(page: "ComparePage", question: str) -> None:
    stages = page.comparer.start_stages()
    if question:
        stages.ask(question)


@on_page("overdo", Note("See what too much preferring breaks, on a copy"), "overdo exagerar")
def overdo(page: "ComparePage", _: str) -> None:
    page.comparer.start_stages().overdo()
