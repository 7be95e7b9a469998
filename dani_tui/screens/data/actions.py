"""What can be done on the Data screen."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from dani_model.inference.support import exportable
from dani_model.messages import DaniError, Note
from dani_model.storage.files import shown, write_text
from dani_tui.actions.registry import action, actions_of
from dani_tui.dialogs.form import Field, Form
from dani_tui.dialogs.picker import Item, choice_among
from dani_tui.dialogs.saving import ask_where
from dani_tui.exports.taught import taught_text
from dani_tui.strings import t
from dani_tui.widgets.pages import PageEntry
from dani_tui.widgets.workspace import Workspace

if TYPE_CHECKING:
    from dani_tui.screens.data.page import DataPage


def _page(workspace: Workspace) -> "DataPage":
    from dani_tui.screens.data.page import DataPage

    return DataPage(workspace)


DATA = PageEntry("data", Note("Data"), _page)
on_page = actions_of(DATA, "data datos", "f5")


@on_page("find", Note("Search the exchanges"), "find buscar")
def find(page: "DataPage", query: str) -> None:
    page.find(query)


@on_page("score_exchange", Note("Score the chosen exchange in the Lab"), "rate valorar")
def score_exchange(page: "DataPage", _: str) -> None:
    page.table.score()


@on_page("measure", Note("Measure the loss of every exchange now"), "measure medir")
def measure(page: "DataPage", _: str) -> None:
    page.browser.measure_again()


@on_page("taught", Note("List the taught exchanges"), "taught enseñado")
def taught(page: "DataPage", _: str) -> None:
    page.reveal(page.taught, focus=True)


@on_page("edit_taught", Note("Edit the chosen taught exchange"), "edit editar")
def edit_taught(page: "DataPage", _: str) -> None:
    page.taught.edit()


@on_page("remove_taught", Note("Remove the chosen taught exchange"), "remove quitar")
def remove_taught(page: "DataPage", _: str) -> None:
    page.taught.discard()


@action("removed", Note("Bring back a taught exchange that was removed"), "removed quitados")
def removed(workspace: Workspace, _: str) -> None:
    session = workspace.session
    gone = session.library.store.taught.removed()
    if not gone:
        raise DaniError("No taught exchange has been removed.")
    items = [Item(" → ".join(each), "", partial(session.teach, each)) for each in gone]
    workspace.open(choice_among(t("Pick one to teach it again"), items))


@action("export_taught", Note("Export the taught exchanges"), "share compartir")
def export_taught(workspace: Workspace, _: str) -> None:
    session, library = workspace.session, workspace.session.library
    if not library.taught():
        raise DaniError("Nothing is taught on this corpus. Ctrl+L teaches an exchange.")

    def write(path: Path, replace: bool) -> None:
        exchanges = exportable(taught := library.taught())
        write_text(path, taught_text(exchanges, path), replace=replace)
        if len(exchanges) < len(taught):
            session.tell(Note("Left out, as they speak of harm: {count}.", count=len(taught) - len(exchanges)))
        session.tell(Note("Saved {file}.", file=shown(path)))

    intro = t("One exchange on each line. Dani can attach the file to any corpus, or train on it.")
    ask_where(workspace, t("Export the taught exchanges"), intro, "dani-taught.csv", write)


@action("attach_from", Note("Attach taught exchanges from a file"), "import importar")
def attach_from(workspace: Workspace, _: str) -> None:
    intro = t("Name an exported file, or the path that this data had before it moved.")
    fields = [Field("file", t("file"), "", t("empty: look for that path"))]
    workspace.open(
        Form(t("Attach taught exchanges"), intro, fields, lambda values: workspace.do("attach", values["file"]))
    )
