"""The one scorer: token by token with teacher forcing, and whole replies without it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from dani_model.data.examples import Example, Exchange, exchanges_in
from dani_model.data.sequences import Batch
from dani_model.inference.generation import greedy_replies
from dani_model.inference.model import LanguageModel
from dani_model.networks.loss import Forced, teacher_force
from dani_model.tokenizers.words import spelling_key
from dani_model.training.preparation import encode

PIECE_TOKENS = 4000  # the work is done in pieces, so that it can be watched and stopped
PIECE_REPLIES = 256


@dataclass(frozen=True, repr=False)
class Scores:
    forced: Forced  # of every example
    exchanges: tuple[Exchange, ...]  # the examples that have a reply to get right
    generated: tuple[str, ...]  # the greedy reply to each of those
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


def evaluate(
    model: LanguageModel,
    examples: Sequence[Example],
    batch: Batch | None = None,
    advance: Callable[[int], None] = lambda _: None,
) -> Scores:
    """Scores the network alone, on at least one example. `batch` is their ids, if those are at hand.

    `advance` is told of each example twice: when it has been teacher-forced, and when it has been answered.
    """
    batch = batch or encode(examples, model.network)
    parts = []
    for rows, piece in batch.chunks(PIECE_TOKENS):
        part = teacher_force(model.network, piece)
        parts.append(replace(part, owners=rows[part.owners]))
        advance(len(rows))
    forced = Forced(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Forced)))

    # Only the replies that stray from their reference need be written out, which spares a good network most of them.
    exchanges, asked = exchanges_in(examples), np.array([isinstance(each, Exchange) for each in examples])
    generated = [each.answer for each in exchanges]
    astray = np.flatnonzero((~forced.flawless | (batch.targets.lengths > model.length_cap))[asked])
    advance(len(batch) - len(astray))
    for rows in np.array_split(astray, 1 + len(astray) // PIECE_REPLIES):
        for row, reply in zip(rows, greedy_replies(model, [exchanges[row] for row in rows]), strict=True):
            generated[row] = reply
        advance(len(rows))
    return Scores(forced, exchanges, tuple(generated), whole_replies_right(exchanges, generated))


def whole_replies_right(exchanges: Sequence[Exchange], replies: Sequence[str]) -> tuple[bool, ...]:
    """A reply is right when it equals any reference for its question after the same turns, white space aside."""
    keys = [(each.history, spelling_key(each.question)) for each in exchanges]
    references = defaultdict(set)
    for key, exchange in zip(keys, exchanges, strict=True):
        references[key].add(exchange.answer.replace(" ", ""))
    return tuple(reply.replace(" ", "") in references[key] for key, reply in zip(keys, replies, strict=True))
