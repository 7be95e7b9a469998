"""`dani export`."""

from pathlib import Path
from typing import Any

import click

from dani_model.messages import DaniError
from dani_model.pretrained import require_libraries
from dani_tui.cli import options
from dani_tui.cli.named_model import for_a_gpt, model_of
from dani_tui.cli.output import remark
from dani_tui.strings import t


@click.command(help=t("Write the report as .html, the loss history as .csv, or a chat as .md."))
@click.argument("file", type=options.FILE, required=False)
@click.option(
    "--hugging-face", "folder", type=options.FILE, metavar="FOLDER", help=t("Instead, write the GPT for transformers.")
)
@click.option("--ask", "questions", multiple=True, metavar="QUESTION", help=t("A question for the chat. Repeatable."))
@options.neural_only
@options.force
@options.naming
def export(file: Path | None, folder: Path | None, questions: tuple[str, ...], **given: Any) -> None:
    if file and not folder:
        _export_file(file, questions, given)
    elif folder and not file:
        _export_gpt(folder, given)
    else:
        raise click.UsageError(t("Name either a file to write, or a folder after --hugging-face."))


def _export_gpt(folder: Path, given: options.Given) -> None:
    options.refuse(click.get_current_context(), ("questions", "neural_only"), "--hugging-face")
    require_libraries()
    from dani_model.pretrained import export
    from dani_model.storage.files import full_path, shown

    export.require_free(full_path(folder), given["force"])
    export.export(model_of(for_a_gpt(given)), full_path(folder), replace=given["force"])
    print(t("Saved {file}.", file=shown(folder)))


def _export_file(file: Path, questions: tuple[str, ...], given: options.Given) -> None:
    from dani_model.explain.provenance import provenance
    from dani_model.inference.chat import converse
    from dani_model.storage.files import shown, write_text
    from dani_tui.cli.training import ready
    from dani_tui.exports.formats import exported, kind_of
    from dani_tui.exports.transcript import transcript
    from dani_tui.session.chat import ReplyEntry

    kind, library = kind_of(file), options.library_of(given)
    if kind == "screen":
        raise DaniError("Only the app has a screen to export. Type /screenshot there.")
    if kind == "chat" and not questions:
        raise DaniError("A chat needs questions. Give each with --ask.")
    if kind == "loss" and questions:
        raise DaniError("The loss history has no chat. Leave out --ask, or export .html or .md.")
    library.require_writable(file, given["force"])

    run = ready(library)
    answers = converse(run.snapshot, questions, given["neural_only"])
    turns = [
        ReplyEntry(each.reply, "reply", provenance(run.snapshot, each.reply), each.catalog, each.familiarity)
        for each in answers
        if not each.support
    ]
    if supports := [each.support.text for each in answers if each.support]:
        remark(supports[0])
        remark(t("Left out, as they speak of harm: {count}.", count=len(supports)))
    write_text(file, exported(kind, run, transcript(turns)), replace=given["force"])
    print(t("Saved {file}.", file=shown(file)))
