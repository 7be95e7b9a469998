"""Opening data and models, and saving a model to share."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from dani_model.data.readers import FORMATS, ReadOptions
from dani_model.data.source import Source
from dani_model.messages import DaniError, Note
from dani_model.storage.files import as_typed, shown, typed_path, typed_paths
from dani_model.storage.library import Library, library_for
from dani_model.storage.model_file import is_model
from dani_model.storage.sharing import share_run
from dani_model.storage.store import Store
from dani_model.training.run import Run
from dani_tui.actions.registry import action
from dani_tui.dialogs.files import file_picker
from dani_tui.dialogs.form import Field, Form, Values
from dani_tui.dialogs.picker import Item, choice_among
from dani_tui.dialogs.saving import ask_where
from dani_tui.dialogs.settings import parse_number
from dani_tui.strings import t
from dani_tui.strings.names import shorten
from dani_tui.widgets.messages import ShowPage
from dani_tui.widgets.workspace import Workspace


def open_library(workspace: Workspace, library: Library) -> None:
    if workspace.in_lesson:
        raise DaniError("A lesson has its own model. Leave the lesson to open yours.")
    workspace.session.worker.open(library)
    workspace.send(ShowPage("lab"))


def _library(workspace: Workspace, files: Sequence[Path], options: ReadOptions | None = None) -> Library:
    if len(files) == 1 and (files[0].suffix.lower() == ".npz" or is_model(files[0])):
        return library_for(load=files[0])
    return library_for(files, workspace.session.status.library.model, options=options)


@action("open", Note("Open your data, or a saved model"), "open abrir", "ctrl+o", Note("open"))
def open_file(workspace: Workspace, typed: str) -> None:
    if typed:
        open_library(workspace, _library(workspace, typed_paths(typed)))
    else:
        workspace.open(file_picker(lambda file: open_library(workspace, _library(workspace, [file])), folders=True))


@action("open_as", Note("Open data, naming its format or columns"), "columns columnas")
def open_as(workspace: Workspace, _: str) -> None:
    def submit(values: Values) -> None:
        given = {name: value or None for name, value in values.items() if name not in ("file", "max_words")}
        most = parse_number(t("most words"), values["max_words"], int) if values["max_words"] else None
        open_library(workspace, _library(workspace, typed_paths(values["file"]), ReadOptions(**given, max_words=most)))

    automatic, last = t("automatic"), workspace.session.status.attempted or workspace.session.status.library
    fields = [
        Field("file", t("file"), as_typed(last.source.data)),
        Field("question_column", t("question column"), "", automatic, t("Its header, or its number from 1.")),
        Field("answer_column", t("answer column"), "", automatic, t("Its header, or its number from 1.")),
        Field("format", t("format"), options=[("", automatic), *((each, each) for each in FORMATS)]),
        Field("sheet", t("sheet"), "", automatic),
        Field("language", t("language"), "", automatic, t("For an OpenAssistant export: a code such as es or en.")),
        Field("max_words", t("most words"), "", automatic, t("Longer exchanges are skipped, and reported.")),
    ]
    workspace.open(Form(t("Open data"), t("Fill in only what Dani cannot work out by itself."), fields, submit))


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
    session, library = workspace.session, workspace.session.status.library

    def done(count: int) -> None:
        session.tell(Note("Attached {count} taught exchanges.", count=count))
        session.worker.relearn()

    session.tasks.run(lambda: len(library.attach(typed_path(origin) if origin else None)), done)
