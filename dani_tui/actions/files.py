"""Opening data and models, and saving a model to share."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from dani_model.data.readers import FORMATS, ReadOptions
from dani_model.messages import DaniError, Note
from dani_model.storage.files import shown, typed_path
from dani_model.storage.library import Library, library_for
from dani_model.storage.model_file import share_run
from dani_model.storage.shelf import Shelf
from dani_model.training.run import Run
from dani_tui.actions.registry import action
from dani_tui.strings import t
from dani_tui.strings.names import shorten

if TYPE_CHECKING:
    from dani_tui.app import DaniApp


def open_library(app: "DaniApp", library: Library) -> None:
    if app.in_lesson:
        raise DaniError("A lesson has its own model. Leave the lesson to open yours.")
    app.session.worker.open(library)
    app.main.show_page("lab")


def _library(app: "DaniApp", file: Path | None, options: ReadOptions | None = None) -> Library:
    if file and file.suffix.lower() == ".npz":
        return library_for(load=file)
    return library_for(file, app.session.status.library.model, options=options)


@action("open", Note("Open your data, or a saved model"), "ctrl+o", "open abrir", Note("open"))
def open_file(app: "DaniApp", path: str) -> None:
    from dani_tui.dialogs.files import file_picker

    if path:
        open_library(app, _library(app, typed_path(path)))
    else:
        app.push_screen(file_picker(lambda file: open_library(app, _library(app, file))))


@action("open_as", Note("Open data, naming its format or columns"), commands="columns columnas")
def open_as(app: "DaniApp", _: str) -> None:
    from dani_tui.dialogs.form import Field, Form, Values
    from dani_tui.dialogs.settings import parse_number

    def submit(values: Values) -> None:
        given = {name: value or None for name, value in values.items() if name not in ("file", "max_words")}
        most = parse_number(t("most words"), values["max_words"], int) if values["max_words"] else None
        open_library(app, _library(app, typed_path(values["file"]), ReadOptions(**given, max_words=most)))

    automatic, last = t("automatic"), app.session.status.attempted or app.session.status.library
    fields = [
        Field("file", t("file"), shown(last.source.data) if last.source.data else ""),
        Field("question_column", t("question column"), "", automatic, t("Its header, or its number from 1.")),
        Field("answer_column", t("answer column"), "", automatic, t("Its header, or its number from 1.")),
        Field("format", t("format"), options=[("", automatic), *((each, each) for each in FORMATS)]),
        Field("sheet", t("sheet"), "", automatic),
        Field("language", t("language"), "", automatic, t("For an OpenAssistant export: a code such as es or en.")),
        Field("max_words", t("most words"), "", automatic, t("Longer exchanges are skipped, and reported.")),
    ]
    app.push_screen(Form(t("Open data"), t("Fill in only what Dani cannot work out by itself."), fields, submit))


@action("corpora", Note("Switch to another corpus or saved model"), commands="corpus")
def corpora(app: "DaniApp", _: str) -> None:
    from dani_tui.dialogs.picker import Item, Picker, matching

    def item(shelf: Shelf) -> Item:
        title = shown(Path(shelf.file.name)) if shelf.file else t("The bundled corpus")
        folder = shorten(shown(shelf.file.parent)[::-1], 36)[::-1] if shelf.file else ""
        return Item(title, folder, lambda: open_library(app, _library(app, shelf.file)))

    items = [item(shelf) for shelf in Shelf.all() if shelf.file is None or shelf.file.exists()]
    items += [
        Item(t("Another file…"), "^O", partial(app.do, "open")),
        Item(t("An earlier run…"), "", partial(app.do, "runs")),
    ]
    app.push_screen(Picker(t("Corpora and models"), t("Type to search"), partial(matching, items)))


def ask_where(app: "DaniApp", title: str, intro: str, suggestion: str, write: Callable[[Path, bool], object]) -> None:
    """Asks for a file to write. `write` is told whether the user agreed to replace one."""
    from dani_tui.dialogs.form import Field, Form, Values

    def submit(values: Values) -> None:
        path, replace = typed_path(values["file"] or suggestion).absolute(), values["existing"] == "replace"
        app.session.status.library.require_writable(path, replace)
        write(path, replace)

    options = [("keep", t("keep it")), ("replace", t("replace it"))]
    fields = [Field("file", t("file"), suggestion), Field("existing", t("if it exists"), "keep", options=options)]
    app.push_screen(Form(title, intro, fields, submit))


@action("save", Note("Save the model to a file"), "ctrl+s", "save guardar")
def save(app: "DaniApp", _: str) -> None:
    session, model = app.session, app.session.run.snapshot.settings.model

    def write(path: Path, replace: bool) -> None:
        def share(run: Run) -> None:
            share_run(run, path, replace=replace)
            app.post(lambda: session.tell(Note("Saved {file}.", file=shown(path))))

        session.worker.with_run(share)

    intro = t("The file holds all its exchanges, taught ones too: whoever gets it can read them.")
    ask_where(app, t("Save the model"), intro, f"dani-{model}.npz", write)


@action("attach", Note("Bring back exchanges taught before the file moved"), commands="attach recuperar")
def attach(app: "DaniApp", origin: str) -> None:
    session, library = app.session, app.session.status.library

    def done(count: int) -> None:
        session.tell(Note("Attached {count} taught exchanges.", count=count))
        session.worker.relearn()

    session.tasks.run(lambda: library.attach(typed_path(origin) if origin else None), done)
