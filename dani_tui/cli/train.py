"""`dani train` and `dani runs`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dani_model.messages import DaniError
from dani_tui.cli import options
from dani_tui.cli.output import print_json, remark
from dani_tui.strings import t
from dani_tui.strings.names import duration, name

if TYPE_CHECKING:
    from dani_model.training.run import Run


@click.command(help=t("Train a new model. Settings not given suit the data."))
@options.naming
@options.out
@click.option("--resume", is_flag=True, help=t("Carry on an unfinished run; with --epochs, add that many."))
@options.training
@options.as_json
def train(**given: Any) -> None:
    train_model(given)


def train_model(given: options.Given, quiet: bool = False) -> "Run":
    from dani_model.storage.files import shown
    from dani_model.storage.model_file import is_model, share_run
    from dani_tui.cli.runs import complete

    library, choices, out = options.library_of(given), options.choices_of(given), given.get("out")
    if out:
        library.require_writable(out, given["force"] or is_model(out))
    job = library.resumed(choices) if given.get("resume") else library.fresh(choices)
    if not job.ready:
        complete(job, library)
    run = job.run
    if out:
        share_run(run, out, replace=True)
        remark(t("The file holds all its exchanges, taught ones too: whoever gets it can read them."))
    elif job.problem or not job.path:
        raise click.exceptions.Exit(1)  # the reason has been given
    path, snapshot, history = Path(out or str(job.path)).absolute(), run.snapshot, run.history
    if quiet:
        return run
    if given["as_json"]:
        summary = {"path": str(path), "epochs": round(snapshot.epoch), "steps": snapshot.step, "seconds": run.seconds}
        losses = {"train_loss": history.train_loss, "validation_loss": history.validation_loss}
        print_json(summary | losses | {"weights": snapshot.network.size, "settings": snapshot.settings.as_choices()})
    else:
        print(t("Trained {epochs} epochs in {time}.", epochs=round(snapshot.epoch), time=duration(run.seconds)))
        for split, loss in (("train", history.train_loss), ("validation", history.validation_loss)):
            if loss is not None:
                print(t("Loss on {split}: {loss:.3f}", split=name(split), loss=loss))
        print(t("Saved {file}.", file=shown(path)))
    return run


@click.command(help=t("List the recent runs, or restore one."))
@click.option("--restore", type=int, metavar="N", help=t("Make run N the one in use."))
@options.naming
@options.as_json
def runs(**given: Any) -> None:
    from dani_tui.views.runs import run_details, run_title

    library, wanted = options.library_of(given), given["restore"]
    kept = list(library.shelf.runs(given["model"]))
    if wanted is not None:
        if not 1 <= wanted <= len(kept):
            raise DaniError("There is no run {number}. dani runs lists them.", number=wanted)
        library.restore(kept[wanted - 1])
        kept = list(library.shelf.runs(given["model"]))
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
