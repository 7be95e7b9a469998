"""Scoring the network and the two baselines on every split."""

__lazy_modules__ = ["dani_model.data.generators.skills"]

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from dani_model.arrays import Ints
from dani_model.data.corpus import SPLITS, Corpus
from dani_model.data.examples import Example, exchanges_in
from dani_model.data.generators.skills import SKILLS
from dani_model.data.sequences import Batch
from dani_model.evaluation.baselines import Baselines
from dani_model.evaluation.bits import with_bits
from dani_model.evaluation.calibration import calibrate
from dani_model.evaluation.card import Report, SplitReport
from dani_model.evaluation.curve import read_curve
from dani_model.evaluation.failures import failures
from dani_model.evaluation.figures import Estimate, figures, first_tokens, share
from dani_model.evaluation.scores import Scores, evaluate
from dani_model.messages import DaniError, Note
from dani_model.training.machine import one_thread
from dani_model.training.preparation import encode
from dani_model.training.run import Run
from dani_model.training.snapshots import Snapshot

MOST_TRAIN_TOKENS = 80_000  # past this, the training split is sampled
SAMPLED_TOKENS = 20_000
PREPARING = 0.1  # the share of the progress given to each of the three steps before any scoring


def report(run: Run, test: Sequence[Example] | None = None, progress: Callable[[float], None] | None = None) -> Report:
    """`test` replaces the corpus's test split. `progress` is told the share done, often, and may raise to cancel."""
    snapshot = run.snapshot
    corpus = snapshot.corpus if test is None else replace(snapshot.corpus, test=tuple(test))
    if corpus.test and corpus.is_text and exchanges_in(corpus.test):
        raise DaniError("This model learnt from plain text, so test it on plain text, without questions.")
    splits = {name: exchanges for name in SPLITS if (exchanges := corpus.split(name))}
    with one_thread(), np.errstate(all="ignore"):
        scorer = _Scorer(snapshot, splits, progress or (lambda _: None))
        scored = {name: scorer.split(name) for name in splits}
    missing = {name: _why_missing(corpus, name) for name in SPLITS if name not in splits}
    notes = tuple(note for split in scored.values() for note in _cautions(split))
    return Report(snapshot.settings.model, snapshot.step, snapshot.epoch, scored, missing, read_curve(run), notes)


class _Scorer:
    def __init__(
        self, snapshot: Snapshot, splits: dict[str, tuple[Example, ...]], progress: Callable[[float], None]
    ) -> None:
        self._snapshot, self._splits, self._progress = snapshot, splits, progress
        self._prepared, self._done, self._total = 0.0, 0, 1
        corpus = snapshot.corpus
        self._advance(0)
        train, rows = splits["train"], np.arange(len(corpus.examples))
        examples = snapshot.examples
        examples = examples.take(np.delete(rows, list(corpus.overruled))) if corpus.overruled else examples
        self._step_prepared()
        self._baselines = Baselines(snapshot, exchanges_in(train), examples, self._advance)
        self._step_prepared()
        self._questions = keys = _hashed_keys(corpus, train)
        self._replies = {each.text for each in train}
        self._step_prepared()
        # Earlier stages' rows count as seen, but the training figures are of the last data that it imitated.
        first = corpus.imitated.first_row - sum(row < corpus.imitated.first_row for row in corpus.overruled)
        own = np.arange(first, len(train))
        sample = own[_sample(examples.take(own), keys[first:], snapshot.settings.seed)].tolist()
        self._splits = {**splits, "train": train[first:]}
        self._scored = {
            name: (each, encode(each, snapshot.network)) for name, each in splits.items() if name != "train"
        }
        self._scored["train"] = tuple(train[row] for row in sample), examples.take(np.array(sample))
        self._total = 3 * sum(len(batch) for _, batch in self._scored.values())  # forced, answered, looked up

    def split(self, name: str) -> SplitReport:
        examples, batch = self._scored[name]
        scores = evaluate(self._snapshot, examples, batch, self._advance)
        held_out, keys = name != "train", _hashed_keys(self._snapshot.corpus, scores.exchanges)
        forced, first = scores.forced, first_tokens(scores.forced)
        unsayable = float((~forced.sayable).sum() / max(1, len(forced.sayable) - len(batch)))
        unknown = float((batch.questions.ids < 0).sum() / max(1, len(batch.questions.ids)))
        return SplitReport(
            name=name,
            exchanges=len(self._splits[name]),
            scored=len(examples),
            tokens=len(forced.right),
            network=with_bits(figures(forced, scores.right), forced, self._snapshot.network, examples),
            word_counting=self._baselines.word_counting(examples, batch),
            nearest_question=self._baselines.nearest_question(examples),
            unknown_words=unknown if len(keys) else unsayable,
            unknown_reply_tokens=unsayable,
            seen_questions=float(np.isin(keys, self._questions).mean()) if len(keys) else None,
            seen_replies=sum(each.text in self._replies for each in examples) / len(examples),
            calibration=calibrate(forced.confidence, forced.right) if held_out else None,
            first_token_calibration=(
                calibrate(forced.confidence[first], forced.right[first]) if held_out and len(keys) else None
            ),
            failures=failures(self._snapshot, examples, scores) if held_out or len(self._splits) == 1 else (),
            skills=_by_skill(scores) if held_out and self._snapshot.corpus.generated else {},
        )

    def _step_prepared(self) -> None:
        self._prepared += PREPARING
        self._advance(0)

    def _advance(self, exchanges: int) -> None:
        self._done += exchanges
        self._progress(1 - (1 - self._prepared) * (1 - self._done / self._total))


def _hashed_keys(corpus: Corpus, examples: Sequence[Example]) -> Ints:
    """The keys themselves would take as much memory as the corpus."""
    return np.fromiter(map(hash, map(corpus.key_of, examples)), np.int64)


def _by_skill(scores: Scores) -> dict[str, Estimate]:
    """A generated case has its skill as its origin."""
    right = defaultdict(list)
    for exchange, hit in zip(scores.exchanges, scores.right, strict=True):
        right[exchange.origin].append(hit)
    return {skill: share(right[skill]) for skill in SKILLS if skill in right}


def _sample(examples: Batch, keys: Ints, seed: int) -> list[int]:
    """The training rows to score. A question's rows go together, since any of their answers is right."""
    sizes = examples.lengths
    if sizes.sum() <= MOST_TRAIN_TOKENS:
        return list(range(len(keys)))
    rng = Random(seed)
    draws = {key: rng.random() for key in keys.tolist()}
    order = np.argsort([draws[key] for key in keys.tolist()], kind="stable")
    return sorted(order[: np.searchsorted(sizes[order].cumsum(), SAMPLED_TOKENS) + 1].tolist())


def _why_missing(corpus: Corpus, name: str) -> Note:
    if getattr(corpus, name):
        return Note("Every question of this split has been taught, so none is held out any more.")
    if name == "validation":
        return Note("There is no validation split. Add more examples, or give one.", remedy="validation")
    return Note("There is no test split. Give one.", remedy="test")


def _cautions(split: SplitReport) -> list[Note]:
    if split.scored < split.exchanges:
        return [
            Note(
                "The training figures come from a random sample of {scored:,} of its {total:,} examples.",
                scored=split.scored,
                total=split.exchanges,
            )
        ]
    seen = round(split.scored * (split.seen_replies if split.seen_questions is None else split.seen_questions))
    if seen and split.name == "test":
        return [Note("Test examples that are also in training, which flatters the score: {count}.", count=seen)]
    if seen and split.name == "validation":
        return [Note("Validation examples that are also in training, which flatters the score: {count}.", count=seen)]
    return []
