"""`dani evaluate`."""

from typing import TYPE_CHECKING, Any

import click

from dani_tui.cli import options
from dani_tui.cli.output import print_json, remark, show
from dani_tui.strings import t

if TYPE_CHECKING:
    from dani_model.training.run import Run


@click.command(help=t("Score the network alone, beside two baselines."))
@options.test
@options.naming
@options.as_json
def evaluate(**given: Any) -> None:
    from dani_tui.cli.runs import ready

    print_report(ready(options.library_of({**given, "test": None})), given)


def print_report(run: "Run", given: options.Given) -> None:
    from dani_model.corpus.readers import read
    from dani_model.report import report

    test = None
    if given["test"]:
        reading = read(given["test"], run.source.options)
        test = reading.exchanges
        for note in reading.notes:
            remark(note)
    card = report(run, test)
    if given["as_json"]:
        print_json(card.as_json())
    else:
        from dani_tui.views.report import report_view

        show(lambda width: report_view(card, width))
