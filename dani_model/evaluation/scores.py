"""Scoring a network on exchanges: token by token with teacher forcing, and whole replies without it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from dani_model.data.examples import Exchange
from dani_model.inference.generation import greedy_replies
from dani_model.networks.loss import Forced, teacher_force
from dani_model.tokenizers.words import question_key
from dani_model.training.examples import encode
from dani_model.training.snapshots import Snapshot


@dataclass(frozen=True)
class Scores:
    exchanges: tuple[Exchange, ...]
    forced: Forced
    generated: tuple[str, ...]  # the greedy reply to each; none for plain text, which has no questions
    right: tuple[bool, ...]

    @property
    def loss(self) -> float:
        return self.forced.loss

    @property
    def next_token_accuracy(self) -> float:
        return float(self.forced.right.mean())

    @property
    def exact_reply(self) -> float | None:
        return sum(self.right) / len(self.right) if self.right else None


def evaluate(snapshot: Snapshot, exchanges: Sequence[Exchange]) -> Scores:
    """Scores the network alone, on at least one exchange."""
    forced = teacher_force(snapshot.network, encode(exchanges, snapshot.vocabulary, snapshot.settings.context))
    if snapshot.corpus.is_text:
        return Scores(tuple(exchanges), forced, (), ())
    generated = greedy_replies(snapshot, [exchange.question for exchange in exchanges])
    return Scores(tuple(exchanges), forced, tuple(generated), whole_replies_right(exchanges, generated))


def whole_replies_right(exchanges: Sequence[Exchange], replies: Sequence[str]) -> tuple[bool, ...]:
    """A reply is right when it equals any reference for its question, white space aside."""
    keys = [question_key(exchange.question) for exchange in exchanges]
    references = defaultdict(set)
    for key, exchange in zip(keys, exchanges, strict=True):
        references[key].add(exchange.answer.replace(" ", ""))
    return tuple(reply.replace(" ", "") in references[key] for key, reply in zip(keys, replies, strict=True))
