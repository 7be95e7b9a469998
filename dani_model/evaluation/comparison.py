"""Two models on the same questions: a model before and after teaching, or two different ones."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Example, Exchange, exchanges_in
from dani_model.data.resources import DATA
from dani_model.evaluation.scores import Scores, evaluate, whole_replies_right
from dani_model.inference.generation import greedy_replies
from dani_model.inference.model import LanguageModel
from dani_model.messages import Note
from dani_model.tokenizers.words import question_words
from dani_model.training.snapshots import Snapshot

MOST_QUESTIONS = 1500


@dataclass(frozen=True)
class Outcome:
    exchange: Exchange
    replies: tuple[str, str]
    right: tuple[bool, bool]


def compare(first: LanguageModel, second: LanguageModel, exchanges: Sequence[Exchange]) -> list[Outcome]:
    return _outcomes(exchanges, [greedy_replies(model, exchanges) for model in (first, second)])


def _outcomes(exchanges: Sequence[Exchange], replies: Sequence[Sequence[str]]) -> list[Outcome]:
    right = [whole_replies_right(exchanges, each) for each in replies]
    return [
        Outcome(exchange, (replies[0][i], replies[1][i]), (right[0][i], right[1][i]))
        for i, exchange in enumerate(exchanges)
    ]


def spread(examples: Sequence[Example], most: int = MOST_QUESTIONS) -> Sequence[Example]:
    """At most that many, evenly spaced."""
    return examples[:: -(-len(examples) // most) or 1]


@dataclass(frozen=True)
class SideEffects:
    """What teaching did to the replies that it was not about."""

    checked: int
    gained: list[Outcome]
    forgotten: list[Outcome]
    respelt: Exchange | None = None  # a row that gave way, though its question's accents or capitals are others

    @property
    def warning(self) -> Note | None:
        if self.respelt is None:
            return None
        return Note(
            "This also replaces the answer to “{question}”. If they are two questions, put both in the data file.",
            question=self.respelt.question[:80],
        )

    def __repr__(self) -> str:
        return f"<Of {self.checked} other replies, {len(self.gained)} gained and {len(self.forgotten)} forgotten>"


def side_effects(before: Snapshot, after: Snapshot) -> SideEffects:
    corpus = after.corpus
    just_taught = {corpus.question_key(each.question) for each in corpus.taught[len(before.corpus.taught) :]}
    known = (*spread(corpus.split("train"), 300), *spread(corpus.split("validation"), 300), *before.corpus.taught)
    others = [
        each for each in dict.fromkeys(exchanges_in(known)) if corpus.question_key(each.question) not in just_taught
    ]
    outcomes = compare(before, after, others)
    gained, forgotten = ([each for each in outcomes if each.right == right] for right in ((False, True), (True, False)))
    return SideEffects(len(outcomes), gained, forgotten, _respelt(before.corpus, corpus))


def _respelt(before: Corpus, after: Corpus) -> Exchange | None:
    """A network reads “papá” as “papa” unless its data has both. A capital that opens a question tells nothing."""

    def spelling(exchange: Exchange) -> str:
        words = " ".join(question_words(exchange.question))
        return words[:1].lower() + words[1:]

    taught = set(map(spelling, after.taught[len(before.taught) :]))
    own = len(after.train) if after.bundled else 0  # the first row that the user wrote
    replaced = exchanges_in(after.examples[row] for row in sorted(after.overruled - before.overruled) if row >= own)
    return next((each for each in replaced if not each.rejected and spelling(each) not in taught), None)


@cache
def probes() -> dict[str, list[Exchange]]:
    """Unseen questions for the bundled corpus, by kind. All kinds but "typo" come in consecutive pairs."""
    by_kind: dict[str, list[Exchange]] = {}
    for record in map(json.loads, (DATA / "corpus" / "probes.jsonl").read_text(encoding="utf-8").splitlines()):
        by_kind.setdefault(record["kind"], []).append(Exchange(record["question"], record["answer"]))
    return by_kind


@dataclass(frozen=True, eq=False)
class Contest:
    """Two models, scored on what neither was trained on."""

    split: str | None  # None when nothing is held out
    size: int  # of that split, which may be more than were scored
    scores: tuple[Scores, ...]  # one for each model, if anything is held out
    differences: list[Outcome]  # the held-out questions that they answer differently; those with a winner come first
    probes: dict[str, list[Outcome]]  # for the bundled corpus only


def contest(first: Snapshot, second: Snapshot, progress: Callable[[float], None] = lambda _: None) -> Contest:
    """On the first one's test split, or failing that its validation split."""
    corpus = first.corpus
    split = next((name for name in ("test", "validation") if corpus.split(name)), None)
    held_out = corpus.split(split) if split else ()
    scores: list[Scores] = []
    for snapshot in (first, second) if held_out else ():
        scores.append(evaluate(snapshot, spread(held_out)))
        progress(0.4 * len(scores))
    answered = _outcomes(scores[0].exchanges, [each.generated for each in scores]) if scores and scores[0].right else []
    different = [each for each in answered if each.replies[0] != each.replies[1]]
    different.sort(key=lambda each: each.right[0] == each.right[1])
    probed = {}
    for kind, exchanges in probes().items() if corpus.bundled else ():
        if untaught := [each for each in exchanges if corpus.question_key(each.question) not in corpus.taught_answers]:
            probed[kind] = compare(first, second, untaught)
    return Contest(split, len(held_out), tuple(scores), different, probed)
