"""`dani taught`."""

import os
import sys
from typing import TYPE_CHECKING, Any

import click

from dani_model.data.examples import Exchange
from dani_model.messages import DaniError, Note
from dani_model.storage.files import shown, typed_path, write_text
from dani_tui.cli import options
from dani_tui.cli.output import print_json, remark
from dani_tui.strings import t

if TYPE_CHECKING:
    from dani_model.storage.library import Library


@click.command(
    help=t("List the taught exchanges. Or: undo, remove N, edit, export FILE, attach [OLD-PATH or FILE]."),
    short_help=t("List, undo, remove, edit, export or attach taught exchanges."),
)
@click.argument("what", type=click.Choice(["list", "undo", "remove", "edit", "export", "attach"]), default="list")
@click.argument("argument", required=False)
@options.naming
@options.force
@options.as_json
@click.pass_context
def taught(context: click.Context, /, what: str, argument: str | None, **given: Any) -> None:
    options.refuse(context, ["as_json" if what == "export" else "force"], f"dani taught {what}")
    if argument is not None and what in ("list", "undo", "edit"):
        raise DaniError("{option} does not go with {command}.", option=argument, command=f"dani taught {what}")
    library = options.library_of(given)
    file = library.shelf.taught
    if what == "export":
        return _export(library, argument, given["force"])
    if what == "undo":
        _remove(library, file.last())
    elif what == "remove":
        numbered = {str(number): exchange for number, exchange in enumerate(file.read(), 1)}
        if argument not in numbered:
            raise DaniError("Give the number of the exchange to remove. dani taught lists them.")
        _remove(library, numbered[argument])
    elif what == "edit":
        _edit(library)
    elif what == "attach":
        _attach(library, argument)
    return _list(library, given["as_json"])


def _list(library: "Library", as_json: bool) -> None:
    file = library.shelf.taught
    exchanges = file.read()
    for number, exchange in enumerate(exchanges, 1):
        if as_json:
            print_json(exchange.as_json())
        else:
            print(f"{number:>3}  {exchange.question} → {exchange.answer}")
    remark(t("Kept in {file}", file=shown(file.path)) if exchanges else t("Nothing is taught on this corpus."))
    if library.orphans():
        remark(t("Exchanges were taught on this file before it moved. To bring them back, use: dani taught attach"))


def _remove(library: "Library", exchange: Exchange) -> None:
    """Shows it whole, so that a slip can be taught back."""
    library.shelf.taught.replace(exchange, None)
    remark(t("Removed: {question} → {answer}", question=exchange.question, answer=exchange.answer))


def _edit(library: "Library") -> None:
    path = library.shelf.taught.path
    if not path.exists():
        library.teach()
    if not (sys.stdin.isatty() or os.environ.get("VISUAL") or os.environ.get("EDITOR")):
        raise DaniError("There is no terminal to edit in. Open {file} in any text editor.", file=shown(path))
    click.edit(filename=str(path))


def _attach(library: "Library", origin: str | None) -> None:
    notes: list[Note] = []
    count = library.attach(typed_path(origin) if origin else None, notes)
    for note in notes:
        remark(note)
    remark(t("Attached {count} taught exchanges.", count=count))


def _export(library: "Library", name: str | None, force: bool) -> None:
    from dani_model.storage.taught import as_lines

    if not name:
        raise DaniError("Name the file to export to, such as taught.jsonl.")
    if not (exchanges := library.taught()):
        raise DaniError("Nothing is taught on this corpus.")
    path = typed_path(name)
    library.require_writable(path, force)
    suffix = path.suffix.lower()
    if suffix in (".xlsx", ".xls", ".ods", ".docx"):
        raise DaniError("End the name in .csv for a spreadsheet, or in .jsonl.")
    if suffix in (".csv", ".tsv"):
        from dani_tui.exports.spreadsheet import csv_text

        write_text(path, csv_text([(t("question"), t("answer")), *exchanges], tabs=suffix == ".tsv"))
    else:
        write_text(path, as_lines(exchanges))
    remark(t("Saved {file}.", file=shown(path)))
