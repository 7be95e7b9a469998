"""The form that asks where to write a file."""

from collections.abc import Callable

from dani_model.storage.files import typed_path
from dani_tui.dialogs.form import Field, Form, Values
from dani_tui.strings import t
from dani_tui.widgets.workspace import Workspace


def if_it_exists() -> Field:
    return Field("existing", t("if it exists"), "keep", options=[("keep", t("keep it")), ("replace", t("replace it"))])


def ask_where(
    workspace: Workspace,
    title: str,
    intro: str,
    suggestion: str,
    write: Callable[..., object],
    extra: Field | None = None,
) -> None:
    """Asks for a file to write. `write` is told whether the user agreed to replace one, and if `extra` is set."""

    def submit(values: Values) -> None:
        path, replace = typed_path(values["file"] or suggestion).absolute(), values["existing"] == "replace"
        workspace.session.status.library.require_writable(path, replace)
        write(path, replace, *([bool(values[extra.name])] if extra else []))

    fields = [Field("file", t("file"), suggestion), if_it_exists()]
    workspace.open(Form(title, intro, [*fields, *filter(None, [extra])], submit))
