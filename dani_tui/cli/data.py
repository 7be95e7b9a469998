"""`dani data`."""

from typing import Any

import click

from dani_model.data.examples import Example, Exchange, question_of
from dani_model.data.readers import read
from dani_model.messages import Note
from dani_model.storage.files import data_paths
from dani_tui.cli import options
from dani_tui.cli.output import print_json, remark
from dani_tui.strings import t


@click.command(help=t("Show files or folders as Dani reads them."))
@click.argument("files", nargs=-1, required=True)
@options.reading
@options.language
@options.as_json
def data(files: tuple[str, ...], as_json: bool, **given: Any) -> None:
    from dani_model.data.source import Source

    source, notes = Source(data_paths(files), options=options.read_options(given)), list[Note]()
    if source.is_one_file:
        reading = read(source.data[0], source.options)
        examples, notes = reading.examples, list(reading.notes)
        summary = t("{count:,} examples, read as {format}.", count=len(examples), format=reading.format)
    else:
        examples = source.examples(notes)
        origins = len({example.origin for example in examples})
        summary = t("Examples: {count:,}. Files: {files:,}.", count=len(examples), files=origins)
    if as_json:
        print_json(*(each.as_json() | ({"file": each.origin} if each.origin else {}) for each in examples))
    else:
        print("\n".join(map(_line, examples)), flush=True)
    remark(summary)
    for note in notes:
        remark(note)


def _line(example: Example) -> str:
    text = " → ".join(filter(None, (question_of(example), example.text)))
    if isinstance(example, Exchange) and any(turn.role for turn in example.history):
        text = f"↳ {text}"  # it follows on from the turns before
    return f"{example.origin}: {text}" if example.origin else text
