"""`dani patch`."""

from typing import Any

import click

from dani_tui.cli import options
from dani_tui.cli.ask import history_of, print_answer
from dani_tui.cli.named_model import for_a_gpt, model_of
from dani_tui.cli.output import print_json, show
from dani_tui.strings import t


@click.command(cls=options.TakesText, help=t("Map where in a GPT one changed word changes the reply."))
@click.argument("question")
@click.argument("other")
@click.option("--token", type=int, metavar="N", help=t("Which token, from 1. By default, the first that changes."))
@options.after
@options.naming
@options.pretrained
@options.as_json
def patch(question: str, other: str, token: int | None, **given: Any) -> None:
    from dani_model.explain.patching import patch_question
    from dani_model.inference.chat import answer
    from dani_model.inference.support import support_for
    from dani_tui.views.patching import printed_patching

    model = model_of(for_a_gpt(given))
    for text in (question, other):
        if (support := support_for(text, model.corpus)) and not support.beside:
            return print_answer(answer(model, text), given["as_json"])
    found = patch_question(model, question, other, token, history_of(model, given))
    return print_json(found.as_json()) if given["as_json"] else show(lambda width: printed_patching(found, width))
