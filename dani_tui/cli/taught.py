"""`dani taught`."""

import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from dani_model.data.examples import Exchange
from dani_model.messages import DaniError, Note
from dani_model.storage.files import shown, typed_path, write_text
from dani_tui.cli import options
from dani_tui.cli.output import print_json, remark
from dani_tui.strings import t
from dani_tui.strings.names import chosen_over

if TYPE_CHECKING:
    from dani_model.storage.library import Library


_JOBS = ("list", "undo", "remove", "removed", "restore", "edit", "export", "attach")


@click.command(
    help=t("List the taught exchanges. Or: undo, remove N, removed, restore [N], edit, export FILE, attach [PATH]."),
    short_help=t("List, remove, restore, edit, export or attach taught exchanges."),
)
@click.argument("what", type=click.Choice(_JOBS), default="list")
@click.argument("argument", required=False)
@options.naming
@options.force
@options.as_json
@click.pass_context
def taught(context: click.Context, /, what: str, argument: str | None, **given: Any) -> None:
    options.refuse(context, ["as_json" if what == "export" else "force"], f"dani taught {what}")
    if argument is not None and what in ("list", "undo", "removed", "edit"):
        raise DaniError("{option} does not go with {command}.", option=argument, command=f"dani taught {what}")
    library = options.library_of(given)
    file = library.store.taught
    if what == "export":
        return _export(library, argument, given["force"])
    if what == "removed":
        _print(file.removed(), given["as_json"])
        return None if file.removed() else remark(t("No taught exchange has been removed."))
    if what in ("undo", "remove"):
        _remove(library, str(len(library.taught())) if what == "undo" else argument)
    elif what == "restore":
        _restore(library, argument or "1")
    elif what == "edit":
        _edit(library)
    elif what == "attach":
        _attach(library, argument)
    return _list(library, given["as_json"])


def _print(exchanges: Sequence[Exchange], as_json: bool) -> None:
    for number, exchange in enumerate(exchanges, 1):
        if as_json:
            print_json(exchange.as_json())
        else:
            print(f"{number:>3}  {exchange.question} → {exchange.answer}{chosen_over(exchange)}")


def _list(library: "Library", as_json: bool) -> None:
    file, exchanges = library.store.taught, library.taught()
    _print(exchanges, as_json)
    if saved := len(exchanges) - len(file.read()):
        remark(t("Up to number {number}, they are part of the saved model.", number=saved))
    if len(exchanges) > saved:
        remark(t("Kept in {file}", file=shown(file.path)))
    elif not saved:
        remark(t("Nothing is taught on this corpus."))
    for note in library.offers():
        remark(note)


def _remove(library: "Library", argument: str | None) -> None:
    file, exchanges = library.store.taught, library.taught()
    if not exchanges:
        raise DaniError("Nothing has been taught on this corpus, so there is nothing to undo.")
    number = options.number_in(argument, len(exchanges))
    if number is None:
        raise DaniError("Give the number of the exchange to remove. dani taught lists them.")
    if number <= len(exchanges) - len(file.read()):
        raise DaniError("That exchange is part of the saved model, which cannot unlearn it. Teach another answer.")
    file.remove(exchange := exchanges[number - 1])
    remark(t("Removed: {question} → {answer}", question=exchange.question, answer=exchange.answer))
    remark(t("To bring it back: dani taught restore"))


def _restore(library: "Library", argument: str) -> None:
    removed = library.store.taught.removed()
    if not removed:
        raise DaniError("No taught exchange has been removed.")
    number = options.number_in(argument, len(removed))
    if number is None:
        raise DaniError("Give the number of the exchange to bring back. dani taught removed lists them.")
    library.teach(removed[number - 1])


def _edit(library: "Library") -> None:
    file = library.store.taught
    if not file.path.exists():
        library.teach()
    if not (sys.stdin.isatty() or os.environ.get("VISUAL") or os.environ.get("EDITOR")):
        raise DaniError("There is no terminal to edit in. Open {file} in any text editor.", file=shown(file.path))
    file.edit(lambda path: click.edit(filename=str(path)))


def _attach(library: "Library", origin: str | None) -> None:
    notes: list[Note] = []
    count = len(library.attach(typed_path(origin) if origin else None, notes))
    for note in notes:
        remark(note)
    remark(t("Attached {count} taught exchanges.", count=count))


def _export(library: "Library", name: str | None, force: bool) -> None:
    from dani_model.inference.support import exportable
    from dani_tui.exports.taught import taught_text

    if not name:
        raise DaniError("Name the file to export to, such as taught.jsonl.")
    if not (taught := library.taught()):
        raise DaniError("Nothing is taught on this corpus.")
    if len(exchanges := exportable(taught)) < len(taught):
        remark(t("Left out, as they speak of harm: {count}.", count=len(taught) - len(exchanges)))
    path = typed_path(name)
    library.require_writable(path, force)
    write_text(path, taught_text(exchanges, path))
    remark(t("Saved {file}.", file=shown(path)))
