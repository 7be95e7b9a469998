"""What each stage did to a model: what it learnt, what it forgot, and what preferences did besides their job."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Exchange, exchanges_in
from dani_model.evaluation.bits import bits_per_character, held_out_text
from dani_model.evaluation.comparison import Outcome, compare, spread
from dani_model.evaluation.scores import whole_replies_right
from dani_model.inference.generation import greedy_replies
from dani_model.messages import DaniError, Note
from dani_model.training.learner import Learner
from dani_model.training.preference import encode_pairs, log_probabilities
from dani_model.training.run import Run
from dani_model.training.snapshots import Kind, Snapshot
from dani_model.training.stages import last_part, moment_at, phase_ends

MOST_SENTENCES, MOST_QUESTIONS, MOST_PAIRS = 1500, 120, 100
OVERDONE_RATE, OVERDONE_BETA = 6, 0.02  # as multiples of the stage's own


@dataclass(frozen=True)
class StageScore:
    """Every stage is scored on the same held-out examples, so a score that gets worse is something forgotten."""

    kind: Kind
    bits_per_character: float | None  # on the text, or on its beginning if it is long
    right: tuple[float | None, ...]  # the share of whole replies, for each stage that brought exchanges

    def as_json(self) -> dict[str, Any]:
        return {"stage": self.kind, "bits_per_character": self.bits_per_character, "replies_right": self.right}


def questions_of(part: Corpus) -> tuple[Exchange, ...]:
    """Held out, or else some of its own. Each comes with all the replies that are right for it."""
    own = part.alone
    exchanges = exchanges_in(own.split("validation") or own.train)
    asked = {each.key for each in spread(exchanges, MOST_QUESTIONS)}
    return tuple(each for each in exchanges if each.key in asked)[: 4 * MOST_QUESTIONS]


def answering_parts(corpus: Corpus) -> list[Corpus]:
    return [part for part in corpus.parts if exchanges_in(part.train[-1:]) and not part.is_preferences]


def stage_score(moment: Snapshot, whole: Corpus) -> StageScore:
    """`whole` is the corpus after the last stage."""

    def right(part: Corpus) -> float | None:
        cases = questions_of(part)
        return None if moment.continues else float(np.mean(whole_replies_right(cases, greedy_replies(moment, cases))))

    bits = bits_per_character(moment.network, held_out_text(whole)[:MOST_SENTENCES])
    return StageScore(moment.phase.kind, bits, tuple(map(right, answering_parts(whole))))


def stopping_note(run: Run) -> Note | None:
    """If it went back to its best weights."""
    if (harm := run.snapshot.plan.stages[-1].harm) is None:
        return None
    return Note(
        "More training raised the validation loss to {harm:.3f}, so the best weights are kept: {best:.3f}, at epoch "
        "{epoch:.1f}. To train on regardless, set the patience to 0.",
        harm=harm,
        best=run.history.validation_loss or 0.0,
        epoch=run.snapshot.epoch,
        remedy="patience",
    )


def stage_scores(run: Run) -> list[StageScore]:
    return [stage_score(end, last_part(run.snapshot)) for _, end in phase_ends(run) if end]


@dataclass(frozen=True)
class Shift:
    """The probabilities of a preference's two whole replies: the chosen, then the rejected."""

    preference: Exchange
    before: tuple[float, float]
    after: tuple[float, float]
    shares: tuple[float, float]  # the chosen one's part of the two, before and after


@dataclass(frozen=True, repr=False)
class PreferenceEffects:
    shifts: list[Shift]  # of the newest preferences
    others: list[Outcome]  # the greedy replies to other questions, before and after

    @property
    def shares(self) -> tuple[float, float]:
        before, after = np.mean([each.shares for each in self.shifts], axis=0).tolist()
        return before, after

    @property
    def changed(self) -> list[Outcome]:
        """Those that went wrong come first."""
        return sorted((each for each in self.others if len(set(each.replies)) > 1), key=lambda each: each.right[1])

    @property
    def right(self) -> tuple[int, int]:
        return sum(each.right[0] for each in self.others), sum(each.right[1] for each in self.others)

    def __repr__(self) -> str:
        return "<The chosen replies' share went from {:.0%} to {:.0%}>".format(*self.shares)

    def as_json(self) -> dict[str, Any]:
        others = {"checked": len(self.others), "changed": len(self.changed), "right": self.right}
        return {"chosen_share": self.shares, "other_replies": others}


def preference_effects(run: Run, after: Snapshot | None = None) -> PreferenceEffects:
    """Of the run's last preferences, against their reference. `after` stands in for the weights that they led to."""
    before, end = _around_preferences(run)
    after = after or end
    rows = end.phase.opening.preferred[-MOST_PAIRS:]
    preferences = exchanges_in(end.corpus.examples[row] for row in rows)
    logs = [log_probabilities(each.network, encode_pairs(preferences, each.network)) for each in (before, after)]
    shares = np.stack([np.exp(-np.logaddexp(0, (each[:, 1] - each[:, 0]).clip(-30))) for each in logs], axis=1).tolist()
    first, last = (np.exp(each).tolist() for each in logs)
    shifts = [Shift(each, *map(_pair, rest)) for each, *rest in zip(preferences, first, last, shares, strict=True)]
    chosen_between = {each.key for each in preferences}
    others = [each for each in questions_of(end.corpus.imitated) if each.key not in chosen_between]
    return PreferenceEffects(
        shifts, list({each.exchange.key: each for each in compare(before, after, others)}.values())
    )


def overdone(run: Run, progress: Callable[[float], None] = lambda _: None) -> Snapshot:
    """The same preferences on a copy, with far larger steps and almost no tie to the reference."""
    before, end = _around_preferences(run)
    stage, plan = end.phase.opening, end.plan.cut(end.phase.opening.stop)
    settings = stage.settings(end.settings)
    harder = {**dict(stage.changes), "rate": settings.rate * OVERDONE_RATE, "beta": settings.beta * OVERDONE_BETA}
    changes = tuple((harder | {"beta": max(0.001, harder["beta"]), "mix": 0.0}).items())
    learner = Learner(replace(before, plan=plan.amended(plan.stages[-1], changes=changes)), {})
    learner.taught = end.corpus.taught
    learner.learn(stage.stop, lambda _: progress((learner.step - stage.start) / stage.length))
    return learner.snapshot()


def _around_preferences(run: Run) -> tuple[Snapshot, Snapshot]:
    for phase, end in reversed(phase_ends(run)):
        if phase.kind == "prefer":
            if end and (before := moment_at(run, phase.opening.start)):
                return before, end
            raise DaniError("This file lacks the weights from before its preferences. Save it with its history.")
    raise DaniError("This model has learnt no preferences yet. Choose between two replies first.", remedy="choose")


def _pair(values: Sequence[float]) -> tuple[float, float]:
    return values[0], values[1]
