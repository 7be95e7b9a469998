"""What to tell the user once training is over: how many of the data's own answers come back, and what to do if few."""

__lazy_modules__ = ["dani_model.training.trainer"]

import math

from dani_model.inference.sampling import MOST_TOKENS
from dani_model.messages import Note
from dani_model.registry import PRESETS
from dani_model.settings import Settings, uses
from dani_model.training.recall import Recall
from dani_model.training.run import Run
from dani_model.training.trainer import safe_rate

STUCK = 0.9  # of the first loss
FIRST_STEPS = 100
AMPLE_STEPS, FAIR_STEPS = 20_000, 2000
SIZES = ("hidden", "embedding", "width")


def preset_note(run: Run) -> Note | None:
    if (preset := run.snapshot.settings.preset) == "none":
        return None
    return Note("Preset {name}: {about}.", name=preset, about=PRESETS[preset])


def outcome(run: Run) -> Note | None:
    """Nothing for the bundled corpus, for text, or for a run that is not over."""
    recall = run.recall
    if recall is None or run.snapshot.corpus.bundled:
        return None
    figures = {"right": recall.right, "asked": recall.asked, "share": math.floor(1000 * recall.share) / 10}
    if recall.asked < recall.questions:
        result = Note(
            "It gives the data's own answer to {right:,} of {asked:,} questions picked at random ({share:g} %).",
            **figures,
        )
    else:
        result = Note("It gives the data's own answer to {right:,} of {asked:,} questions ({share:g} %).", **figures)
    if recall.enough:
        return result
    return Note(
        "{result} It has not learnt the rest, such as “{question}”. {advice}",
        result=result,
        question=recall.missed[0][:80],
        advice=remedy(run, recall),
    )


def shortfall(run: Run) -> Note | None:
    """The outcome, only if it is a warning."""
    return outcome(run) if run.recall and not run.recall.enough else None


def remedy(run: Run, recall: Recall) -> Note:
    match recall.cause:
        case "held out":
            return Note(
                "Most of those are held out for validation. Teach it them, or give a validation file of your own.",
                remedy="validation",
            )
        case "length":
            return Note("A reply can have {most:,} tokens at most. Shorten the longest answers.", most=MOST_TOKENS)
        case "vocabulary":
            return Note("Some of their words found no room. Allow a larger vocabulary.", remedy="vocabulary")
        case "context":
            return Note("It reads only the start of those questions. Allow a longer context.", remedy="context")
        case "turns":
            return Note("This network does not read the earlier turns of a conversation. Use the GPT.", remedy="model")
        case "network":
            return Note(
                "The classic network cannot follow word order, or an answer that repeats itself. Use the transformer.",
                remedy="model",
            )
    return rate_advice(run) or _higher_rate(run.snapshot.settings) or more_training(run)


def rate_advice(run: Run) -> Note | None:
    """For a loss that has hardly moved in a fair number of steps, if the rate is to blame."""
    losses, settings = run.history.train, run.snapshot.settings
    if len(losses) < FIRST_STEPS or (run.history.batch_loss or 0) <= STUCK * losses[0]:
        return None
    if losses[:FIRST_STEPS].max() > losses[0] / STUCK and settings.rate >= safe_rate(settings):
        return Note(
            "It jumps about. Try a lower rate, such as {rate:.3g}.", rate=min(settings.rate / 10, safe_rate(settings))
        )
    return _higher_rate(settings)


def _higher_rate(settings: Settings) -> Note | None:
    rate = safe_rate(settings)
    return Note("Try a higher rate, such as {rate:.3g}.", rate=rate) if settings.rate <= rate / 10 else None


def more_training(run: Run) -> Note:
    """Size comes last: a network of the usual size that misses its own data has nearly always had too few steps."""
    snapshot, settings = run.snapshot, run.snapshot.settings
    small = [size for size in SIZES if run.choices.get(size, math.inf) <= getattr(type(settings), size) / 3]
    if snapshot.step >= AMPLE_STEPS or (small and snapshot.step >= FAIR_STEPS):
        size = small[0] if small else "hidden" if uses(settings.model, "hidden") else "width"
        value = max(2 * getattr(settings, size), getattr(type(settings), size))
        return Note(
            "It has trained for long enough. Try a larger network: {size} {value}.", size=size, value=value, remedy=size
        )
    generalising = settings.preset in ("phrasings", "few-phrasings", "faq") and not snapshot.corpus.bundled
    if generalising and run.choices.keys() <= {"model", "seed", "tokens", "preset"}:
        return Note("To learn every row by heart, choose the preset directory.", remedy="preset")
    epochs = round(snapshot.epoch * max(3, FAIR_STEPS / snapshot.step))
    return Note("Train for more epochs, such as {epochs}.", epochs=epochs, remedy="epochs")
