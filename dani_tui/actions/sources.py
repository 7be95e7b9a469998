"""Several files as one corpus: adding and leaving out, and settling what they disagree on."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from dani_model.data.conflicts import Conflict, conflicts
from dani_model.data.examples import Exchange
from dani_model.data.readers import SUFFIXES
from dani_model.data.resources import BUNDLED_NAME
from dani_model.messages import DaniError, Note
from dani_model.storage.files import data_paths, shown, typed_paths
from dani_tui.actions.files import open_library
from dani_tui.actions.registry import action
from dani_tui.dialogs.files import file_picker
from dani_tui.dialogs.picker import Item, choice_among
from dani_tui.strings import t
from dani_tui.strings.names import shorten
from dani_tui.widgets.workspace import Workspace


@action("add_data", Note("Add a file, a folder or the bundled corpus to the data"), "add añadir")
def add_data(workspace: Workspace, typed: str) -> None:
    """With no path, a list that can also leave one out."""
    library = workspace.session.status.library
    if library.load or not workspace.session.status.run:
        raise DaniError("A saved model keeps its own data. Open a data file first.", remedy="data")
    now = library.source.data or (BUNDLED_NAME,)

    def use(*paths: Path) -> None:
        source = replace(library.source, data=data_paths(paths))
        open_library(workspace, replace(library, source=source))

    if typed:
        return use(*now, *typed_paths(typed))
    picker = partial(file_picker, partial(use, *now), SUFFIXES, t("Add a file or a folder"), folders=True)
    items = [Item(t("Add a file or a folder"), "", lambda: workspace.open(picker()))]
    if BUNDLED_NAME not in now:
        items.append(Item(t("Add the bundled corpus"), t("greetings and small talk"), partial(use, *now, BUNDLED_NAME)))
    for path in now if len(now) > 1 else ():
        name = t("the bundled corpus") if path == BUNDLED_NAME else shown(Path(path.name))
        items.append(Item(t("Leave out {name}", name=name), "", partial(use, *(each for each in now if each != path))))
    return workspace.open(choice_among(t("The data to learn from"), items))


@action("conflicts", Note("Settle the questions that the files answer differently"), "conflicts conflictos")
def settle(workspace: Workspace, _: str) -> None:
    session, corpus = workspace.session, workspace.session.run.snapshot.corpus
    library = session.status.library

    def choose_answer(conflict: Conflict) -> None:
        items = [
            Item(answer, shorten(", ".join(files), 24), partial(keep, Exchange(conflict.question, answer)))
            for answer, files in conflict.answers.items()
        ]
        workspace.open(choice_among(shorten(conflict.question, 60), items))

    def keep(exchange: Exchange) -> None:
        session.teach(exchange)
        find(again=True)

    def find(again: bool) -> None:
        session.tasks.run(lambda: conflicts(corpus.with_taught(library.taught())), partial(offer, again=again))

    def offer(found: list[Conflict], again: bool) -> None:
        items = [
            Item(each.question, t("{count} answers", count=len(each.answers)), partial(choose_answer, each))
            for each in found
        ]
        if items:
            workspace.open(choice_among(t("Pick a question, then the answer to teach"), items))
        elif not again:
            session.tell(Note("No conflict between files is open."))

    find(again=False)
