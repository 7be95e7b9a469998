"""`dani explain`: the inspector's views, printed."""

from typing import Any

import click

from dani_tui.cli import options
from dani_tui.cli.ask import history_of, print_answer
from dani_tui.cli.named_model import model_of
from dani_tui.cli.output import print_json, show
from dani_tui.strings import t


@click.command(cls=options.TakesText, help=t("Explain one token of the network's reply."))
@click.argument("question")
@click.option("--token", type=int, metavar="N", help=t("Which token, from 1. By default, the first."))
@click.option(
    "--neural-only", is_flag=True, help=t("Explain the network's reply even where the support reply takes its place.")
)
@options.after
@options.naming
@options.pretrained
@options.system
@options.as_json
def explain(question: str, token: int | None, **given: Any) -> None:
    from dani_model.explain import explanation
    from dani_model.inference.chat import answer
    from dani_model.inference.support import support_for

    model = model_of(given)
    support = support_for(question, model.corpus, beside=given["neural_only"])
    if support and not support.beside:
        return print_answer(answer(model, question), given["as_json"])
    explained = explanation.explain(model, question, token, history_of(model, given))
    if given["as_json"]:
        print_json(explained.as_json())
    else:
        from dani_tui.screens.lab.inspector.printed import explanation_view

        show(lambda width: explanation_view(explained, width))
    return None
