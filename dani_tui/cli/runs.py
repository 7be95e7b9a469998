"""`dani runs`."""

from typing import TYPE_CHECKING, Any

import click

from dani_model.messages import DaniError
from dani_tui.cli import options
from dani_tui.cli.output import print_json, remark
from dani_tui.strings import t

if TYPE_CHECKING:
    from dani_model.storage.library import Library
    from dani_model.storage.store import KeptRun


@click.command(help=t("List the recent runs, or restore one."))
@click.option("--restore", type=int, metavar="N", help=t("Make run N the one in use."))
@options.naming
@options.as_json
def runs(**given: Any) -> None:
    from dani_tui.views.runs import run_details, run_title

    library, wanted = options.library_of(given), given["restore"]
    kept = list(library.store.runs(given["model"]))
    if wanted is not None:
        if not 1 <= wanted <= len(kept):
            raise DaniError("There is no run {number}. dani runs lists them.", number=wanted)
        _restore(library, kept[wanted - 1])
        kept = list(library.store.runs(given["model"]))
    if not kept:
        remark(t("No run has been kept yet."))
    for number, each in enumerate(kept, 1):
        if given["as_json"]:
            about = {
                key: getattr(each.about, key) for key in ("choices", "finished", "diverged", "epoch", "validation_loss")
            }
            print_json({"number": number, "path": str(each.path), "made": each.made.isoformat(), **about})
        else:
            print(f"{number:>2}  {run_title(each)} · {run_details(each)}")


def _restore(library: "Library", kept: "KeptRun") -> None:
    library.restore(kept)
    if not kept.about.finished:
        remark(t("That run is unfinished. It comes into use once dani train --resume has finished it."))
    elif newer := len(library.taught()) - len(kept.about.taught):
        remark(t("It will also learn the {count} exchanges taught since. dani taught can remove them.", count=newer))
