"""`dani train`."""

from typing import TYPE_CHECKING, Any

import click

from dani_tui.cli import options
from dani_tui.cli.output import print_json, remark
from dani_tui.strings import say, t
from dani_tui.strings.names import duration, name

if TYPE_CHECKING:
    from dani_model.training.run import Run


@click.command(help=t("Train a new model. Settings not given suit the data."))
@options.naming
@options.staging
@options.out
@click.option("--resume", is_flag=True, help=t("Carry on an unfinished run; with --epochs, add that many."))
@options.training
@options.as_json
def train(**given: Any) -> None:
    train_model(given)


def train_model(given: options.Given, quiet: bool = False) -> "Run":
    from dani_model.evaluation.bits import bits_per_character, held_out_text
    from dani_model.evaluation.outcome import outcome, shortfall
    from dani_model.evaluation.stage_effects import preference_effects, stage_scores, stopping_note
    from dani_model.storage.files import shown
    from dani_model.training.stages import moment_at
    from dani_tui.cli.training import complete, save_copy
    from dani_tui.views.stages import others_sentence, score_phrases, share_sentence

    library, choices = options.library_of(given), options.choices_of(given)
    out = options.out_of(given, library)
    active = library.resumed(choices) if given.get("resume") else library.fresh(choices, as_given=True)
    if active.ready:
        remark(t("That run had already finished. To train it for longer, add --epochs."))
    else:
        complete(active, library)
    run, path = active.run, out or active.path
    if out:
        save_copy(run, out, given["history"])
    if path is None or (active.problem and not out):
        raise click.exceptions.Exit(1)  # the reason has been given
    if library.load and path != library.load:
        remark(t("The --load file is as it was. To use the new model, give --load its path."))
    snapshot, history = run.snapshot, run.history
    if (quiet or given["as_json"]) and (warning := shortfall(run)):
        remark(warning)
    if quiet:
        return run
    first = snapshot.plan.last_opening if run.source.parent else snapshot.plan.stages[0]
    epochs = round(
        (snapshot.step - first.start) / first.steps_per_epoch
        if first.preferred
        else snapshot.epoch - snapshot.plan.epoch(first.start)
    )
    bits = bits_per_character(snapshot.network, held_out_text(snapshot.corpus))
    scores = stage_scores(run) if len(snapshot.phases) > 1 else []
    measurable = snapshot.phase.kind == "prefer" and moment_at(run, snapshot.phase.opening.start)
    effects = preference_effects(run) if measurable else None
    if given["as_json"]:
        summary: dict[str, Any] = {
            "path": str(path),
            "epochs": epochs,
            "steps": snapshot.step,
            "seconds": run.seconds,
        }
        losses = {"train_loss": history.train_loss, "validation_loss": history.validation_loss}
        summary |= {"validation_bits_per_character": bits, "stages": [each.as_json() for each in scores]}
        summary |= {"preferences": effects and effects.as_json(), "stopped_early": bool(stopping_note(run))}
        summary |= {"own_answers": run.recall and run.recall.as_json()}
        print_json(
            summary
            | losses
            | {"weights": snapshot.network.size, "settings": snapshot.settings.as_choices() | dict(first.changes)}
        )
    else:
        print(t("Trained {epochs} epochs in {time}.", epochs=epochs, time=duration(run.seconds)))
        for split, loss in (("train", history.train_loss), ("validation", history.validation_loss)):
            if loss is not None:
                print(t("Loss on {split}: {loss:.3f}", split=name(split), loss=loss))
        if history.measured and history.validation:
            print(t("Both losses are measured without dropout."))
        if bits is not None and not scores:
            print(t("Bits per character on the held-out text: {bits:.3f}", bits=bits))
        for place, score in enumerate(scores, 1):
            print(f"{place} {name(score.kind)} · {' · '.join(score_phrases(score))}".removesuffix(" · "))
        if effects:
            print(share_sentence(effects), others_sentence(effects), sep="\n")
        if result := outcome(run) or stopping_note(run):
            print(say(result))
        print(t("Saved {file}.", file=shown(path)) if path != library.load else t("Kept in {file}", file=shown(path)))
    return run
