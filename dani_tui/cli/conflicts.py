"""`dani conflicts`."""

from typing import Any

import click

from dani_model.messages import DaniError
from dani_tui.cli import options
from dani_tui.cli.output import print_json, remark
from dani_tui.strings import t


@click.command(help=t("List the questions that your files answer differently, or settle them."))
@click.option("--keep", multiple=True, metavar="N.N", help=t("The answer to keep, such as 1.2. Repeatable."))
@options.naming
@options.as_json
def conflicts(keep: tuple[str, ...], **given: Any) -> None:
    from dani_model.data.conflicts import conflicts as conflicts_in
    from dani_model.data.examples import Exchange

    library = options.library_of(given)
    found = conflicts_in(library.corpus())
    if keep:
        numbered = {
            f"{number}.{choice}": Exchange(conflict.question, answer)
            for number, conflict in enumerate(found, 1)
            for choice, answer in enumerate(conflict.answers, 1)
        }
        for unknown in (each for each in keep if each not in numbered):
            raise DaniError("There is no answer {number}. dani conflicts lists them.", number=unknown)
        for exchange in library.teach(*(numbered[each] for each in keep)):
            remark(t("Taught: {question} → {answer}", question=exchange.question, answer=exchange.answer))
        found = conflicts_in(library.corpus())
    for number, conflict in enumerate(found, 1):
        if given["as_json"]:
            print_json(conflict.as_json())
        else:
            print(conflict.question)
            for choice, (answer, files) in enumerate(conflict.answers.items(), 1):
                print(f"  {number}.{choice}  {answer}  ({', '.join(files)})")
    remark(t("To settle one, name its answer: --keep 1.2") if found else t("No conflict between files is open."))
