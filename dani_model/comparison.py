"""Two models on the same questions: a model before and after teaching, or two different ones."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from dani_model.corpus.exchange import Exchange
from dani_model.evaluation import whole_replies_right
from dani_model.generation import greedy_replies
from dani_model.resources import DATA
from dani_model.tokenizer import question_key
from dani_model.training.snapshots import Snapshot

MOST_QUESTIONS = 1500


@dataclass(frozen=True)
class Outcome:
    exchange: Exchange
    replies: tuple[str, str]
    right: tuple[bool, bool]


def compare(first: Snapshot, second: Snapshot, exchanges: Sequence[Exchange]) -> list[Outcome]:
    questions = [exchange.question for exchange in exchanges]
    replies = [greedy_replies(snapshot, questions) for snapshot in (first, second)]
    right = [whole_replies_right(exchanges, each) for each in replies]
    return [
        Outcome(exchange, (replies[0][i], replies[1][i]), (right[0][i], right[1][i]))
        for i, exchange in enumerate(exchanges)
    ]


def spread(exchanges: Sequence[Exchange], most: int = MOST_QUESTIONS) -> Sequence[Exchange]:
    """At most that many, evenly spaced."""
    return exchanges[:: -(-len(exchanges) // most) or 1]


@dataclass(frozen=True)
class SideEffects:
    """What teaching did to the replies that it was not about."""

    checked: int
    gained: list[Outcome]
    forgotten: list[Outcome]


def side_effects(before: Snapshot, after: Snapshot) -> SideEffects:
    corpus = after.corpus
    just_taught = {question_key(each.question) for each in corpus.taught[len(before.corpus.taught) :]}
    known = (*spread(corpus.split("train"), 300), *spread(corpus.split("validation"), 300), *before.corpus.taught)
    others = [each for each in dict.fromkeys(known) if question_key(each.question) not in just_taught]
    outcomes = compare(before, after, others)
    gained, forgotten = ([each for each in outcomes if each.right == right] for right in ((False, True), (True, False)))
    return SideEffects(len(outcomes), gained, forgotten)


@cache
def probes() -> dict[str, list[Exchange]]:
    """Unseen questions for the bundled corpus, by kind. All kinds but "typo" come in consecutive pairs."""
    by_kind: dict[str, list[Exchange]] = {}
    for record in map(json.loads, (DATA / "corpus" / "probes.jsonl").read_text(encoding="utf-8").splitlines()):
        by_kind.setdefault(record["kind"], []).append(Exchange(record["question"], record["answer"]))
    return by_kind
