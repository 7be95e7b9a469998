"""The network's own scores on a split, worked out a piece at a time so that the work can be watched and stopped."""

from collections.abc import Callable
from dataclasses import fields, replace

import numpy as np

from dani_model.data.examples import Exchange
from dani_model.data.sequences import Batch
from dani_model.evaluation.card import Failure
from dani_model.evaluation.figures import first_tokens, flawless
from dani_model.evaluation.scores import Scores, whole_replies_right
from dani_model.inference.generation import greedy_replies, length_cap
from dani_model.networks.loss import Forced, teacher_force
from dani_model.tokenizers.words import Tokenizer, bare
from dani_model.training.snapshots import Snapshot

PIECE_TOKENS = 4000
PIECE_REPLIES = 256


def score(snapshot: Snapshot, exchanges: tuple[Exchange, ...], batch: Batch, advance: Callable[[int], None]) -> Scores:
    """`advance` is told of each exchange twice: when it has been teacher-forced, and when it has been answered."""
    parts = []
    for rows, piece in batch.chunks(PIECE_TOKENS):
        part = teacher_force(snapshot.network, piece)
        parts.append(replace(part, owners=rows[part.owners]))
        advance(len(rows))
    forced = Forced(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Forced)))
    if snapshot.corpus.is_text:
        advance(len(batch))
        return Scores(exchanges, forced, (), ())

    # Only the replies that stray from their reference need be written out, which spares a good network most of them.
    generated = [answer for _, answer in exchanges]
    astray = np.flatnonzero(~flawless(forced) | (batch.replies.lengths > _cap(snapshot)))
    advance(len(batch) - len(astray))
    for rows in np.array_split(astray, 1 + len(astray) // PIECE_REPLIES):
        for row, reply in zip(rows, greedy_replies(snapshot, [exchanges[row].question for row in rows]), strict=True):
            generated[row] = reply
        advance(len(rows))
    return Scores(exchanges, forced, tuple(generated), whole_replies_right(exchanges, generated))


def failures(snapshot: Snapshot, scores: Scores) -> tuple[Failure, ...]:
    """A greedy reply follows its reference up to the first token that did not rank first, or to the length cap."""
    ranked_first = np.split(scores.forced.right, np.flatnonzero(first_tokens(scores.forced))[1:])
    slips = (min(_cap(snapshot) - 1, int(np.append(tokens, False).argmin())) for tokens in ranked_first)
    rows = zip(scores.right, scores.exchanges, scores.generated, slips, strict=False)  # plain text has none
    tokenizer = snapshot.vocabulary.tokenizer
    return tuple(
        _failure(tokenizer, exchange, generated, slip) for right, exchange, generated, slip in rows if not right
    )


def _failure(tokenizer: Tokenizer, exchange: Exchange, generated: str, slip: int) -> Failure:
    agreed = len(tokenizer.join(tokenizer.split_reply(exchange.answer)[:slip]))

    def span(text: str) -> tuple[int, int]:
        for token in tokenizer.split_reply(text[agreed:])[:1]:
            start = text.index(bare(token), agreed)
            return start, start + len(bare(token))
        return len(text), len(text)

    return Failure(exchange.question, exchange.answer, generated, slip, span(exchange.answer), span(generated))


def _cap(snapshot: Snapshot) -> int:
    return length_cap(snapshot.corpus, snapshot.vocabulary.tokenizer)
