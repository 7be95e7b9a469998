"""`dani tokens`."""

from typing import Any

import click

from dani_tui.cli import options
from dani_tui.cli.named_model import model_of
from dani_tui.cli.output import print_json, remark, show
from dani_tui.strings import t


@click.command(cls=options.TakesText, help=t("Show how the model cuts a text into tokens."))
@click.argument("text", nargs=-1, required=True)
@click.option("--merges", is_flag=True, help=t("Also list the merges that made them."))
@options.naming
@options.pretrained
@options.as_json
def tokens(text: tuple[str, ...], merges: bool, **given: Any) -> None:
    from dani_model.explain.tokenization import cut
    from dani_model.inference.support import support_for
    from dani_tui.views.tokens import printed_cut

    found = cut(model_of(given), " ".join(map(options.unguarded, text)))
    if support := support_for(found.text, beside=True):
        remark(support.text)
    if given["as_json"]:
        print_json(found.as_json())
    else:
        show(lambda width: printed_cut(found, width, merges))
