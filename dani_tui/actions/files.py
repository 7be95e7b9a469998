"""Opening data and models, and saving a model to share."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from dani_model.data.readers import ReadOptions
from dani_model.data.resources import BUNDLED_NAME
from dani_model.data.source import Source
from dani_model.messages import DaniError, Note
from dani_model.storage.files import shown, typed_path, typed_paths
from dani_model.storage.library import Library, library_for
from dani_model.storage.model_file import is_model
from dani_model.storage.sharing import share_run
from dani_model.storage.store import Store
from dani_model.training.run import Run
from dani_tui.actions.registry import action
from dani_tui.dialogs.files import file_picker
from dani_tui.dialogs.form import Field
from dani_tui.dialogs.picker import Item, choice_among
from dani_tui.dialogs.reading import ReadingForm
from dani_tui.dialogs.saving import ask_where
from dani_tui.strings import t
from dani_tui.strings.names import shorten
from dani_tui.widgets.messages import ShowPage
from dani_tui.widgets.workspace import Workspace


def open_library(workspace: Workspace, library: Library, *, preview: bool = False) -> None:
    if workspace.in_lesson:
        raise DaniError("A lesson has its own model. Leave the lesson to open yours.")

    def start(library: Library) -> None:
        workspace.session.worker.open(library)
        workspace.send(ShowPage("lab"))

    if preview or is_new(library):
        show_reading(workspace, library, start)
    else:
        start(library)


def is_new(library: Library) -> bool:
    """Whether it is the user's own data, and nothing has been trained on it yet."""
    there = all(path == BUNDLED_NAME or os.path.lexists(path) for path in library.source.data)
    return bool(library.source.data) and there and not library.source.is_stages and not any(library.store.runs())


def show_reading(
    workspace: Workspace, library: Library, start: Callable[[Library], object], cancel: Callable[[], object] = bool
) -> None:
    def accept(options: ReadOptions) -> None:
        start(replace(library, source=replace(library.source, options=options)))

    workspace.open(ReadingForm(library.source, workspace.post, accept, cancel))


def _library(workspace: Workspace, files: Sequence[Path]) -> Library:
    if len(files) == 1 and (files[0].suffix.lower() == ".npz" or is_model(files[0])):
        return library_for(load=files[0])
    return library_for(files, workspace.session.status.library.model)


@action("open", Note("Open your data, or a saved model"), "open abrir", "ctrl+o", Note("open"))
def open_file(workspace: Workspace, typed: str) -> None:
    if typed:
        open_library(workspace, _library(workspace, typed_paths(typed)))
    else:
        workspace.open(file_picker(lambda file: open_library(workspace, _library(workspace, [file])), folders=True))


@action("open_as", Note("See how the data is read, and change it"), "columns columnas")
def open_as(workspace: Workspace, path: str) -> None:
    def preview(library: Library) -> None:
        earlier = next((kept.about.source for kept in library.store.runs()), library.source)
        open_library(workspace, replace(library, source=library.source.completed(earlier)), preview=not library.load)

    last = workspace.session.status.attempted or workspace.session.status.library
    if path:
        preview(_library(workspace, typed_paths(path)))
    elif last.source.data:
        preview(last)
    else:
        workspace.open(file_picker(lambda file: preview(_library(workspace, [file])), folders=True))


@action("corpora", Note("Switch to another corpus or saved model"), "corpus")
def corpora(workspace: Workspace, _: str) -> None:
    def item(store: Store) -> Item:
        title = Source(store.files).name if store.files else t("The bundled corpus")
        folder = shorten(shown(store.files[0].parent)[::-1], 36)[::-1] if store.files else ""
        return Item(title, folder, lambda: open_library(workspace, _library(workspace, store.files)))

    items = [item(store) for store in {each.files: each for each in Store.all() if each.has_its_files}.values()]
    items += [
        Item(t("Another file…"), "^O", partial(workspace.do, "open")),
        Item(t("An earlier run…"), "", partial(workspace.do, "runs")),
    ]
    workspace.open(choice_among(t("Corpora and models"), items))


@action("save", Note("Save the model to a file"), "save guardar", "ctrl+s")
def save(workspace: Workspace, _: str) -> None:
    session, model = workspace.session, workspace.session.run.snapshot.settings.model

    def write(path: Path, replace: bool, history: bool = False) -> None:
        def share(run: Run) -> None:
            share_run(run, path, replace=replace, history=history)
            workspace.post(lambda: session.tell(Note("Saved {file}.", file=shown(path))))

        session.worker.with_run(share)

    intro = t("The file holds all its exchanges, taught ones too: whoever gets it can read them.")
    sizes = [("", t("what fits an email")), ("yes", t("all of it"))]
    history = Field("history", t("history"), "", "", t("Earlier moments of training, for time travel."), sizes)
    ask_where(workspace, t("Save the model"), intro, f"dani-{model}.npz", write, history)


@action("attach", Note("Bring back exchanges taught before the file moved"), "attach recuperar")
def attach(workspace: Workspace, origin: str) -> None:
    session, library = workspace.session, workspace.session.library

    def done(count: int) -> None:
        session.tell(Note("Attached {count} taught exchanges.", count=count))
        session.worker.relearn()

    session.tasks.run(lambda: len(library.attach(typed_path(origin) if origin else None)), done)
