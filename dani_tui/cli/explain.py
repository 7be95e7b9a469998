"""`dani explain`: the inspector's views, printed."""

from typing import Any

import click

from dani_tui.cli import options
from dani_tui.cli.output import print_json, show
from dani_tui.strings import t


@click.command(cls=options.TakesText, help=t("Explain one token of the network's reply."))
@click.argument("question")
@click.option("--token", type=int, metavar="N", help=t("Which token, from 1. By default, the first."))
@options.naming
@options.as_json
def explain(question: str, token: int | None, **given: Any) -> None:
    from dani_model.explain import explanation
    from dani_tui.cli.training import ready

    explained = explanation.explain(ready(options.library_of(given)).snapshot, question, token)
    if given["as_json"]:
        print_json(explained.as_json())
    else:
        from dani_tui.screens.lab.inspector.printed import explanation_view

        show(lambda width: explanation_view(explained, width))
