"""`dani data`."""

from pathlib import Path
from typing import Any

import click

from dani_model.data.examples import question_of
from dani_model.data.readers import read
from dani_model.storage.files import full_path
from dani_tui.cli import options
from dani_tui.cli.output import print_json, remark
from dani_tui.strings import t


@click.command(help=t("Show a file as Dani reads it."))
@click.argument("file", type=options.FILE)
@options.reading
@options.language
@options.as_json
def data(file: Path, as_json: bool, **given: Any) -> None:
    reading = read(full_path(file), options.read_options(given))
    if as_json:
        print_json(*(example.as_json() for example in reading.examples))
    else:
        print(
            "\n".join(" → ".join(filter(None, (question_of(example), example.text))) for example in reading.examples),
            flush=True,
        )
    remark(t("{count:,} examples, read as {format}.", count=len(reading.examples), format=reading.format))
    for note in reading.notes:
        remark(note)
