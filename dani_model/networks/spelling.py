"""The pieces that the transformer reads a question in besides its words: runs of letters (n-grams), and pairs of words.

"gatito" shares "<ga" and "gat" with "gato", so a word never seen before still has a vector close to the right one.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from dani_model.arrays import Floats, Ints, Ragged
from dani_model.data.sequences import Batch
from dani_model.settings import Settings
from dani_model.text import fold
from dani_model.tokenizers.vocabulary import CONTROL_TOKENS, START, UNKNOWN, Vocabulary

LONGEST_WORD = 30  # letters; the rest of a longer word adds no n-grams
PIECE_GAIN = 10.0  # a piece is met seldom, so each step has to move it further
PAIR_SHARE = 0.6  # pairs carry order and negation, but a new phrasing seldom repeats one


def ngrams(word: str, longest: int) -> list[str]:
    marked = f"<{word[:LONGEST_WORD]}>"
    return [marked[start : start + size] for size in range(2, longest + 1) for start in range(len(marked) - size + 1)]


@dataclass(frozen=True)
class Spellings:
    numbers: dict[str, int]  # n-grams are numbered as they first appear, so a longer vocabulary only appends
    of_ids: Ragged  # the numbers for each token id


@lru_cache(maxsize=8)
def spellings(vocabulary: Vocabulary, longest: int) -> Spellings:
    numbers: dict[str, int] = {}

    def spell(token: str) -> list[int]:
        askable = token not in CONTROL_TOKENS and fold(token) == token
        return [numbers.setdefault(ngram, len(numbers)) for ngram in ngrams(token, longest)] if askable else []

    return Spellings(numbers, Ragged.of([spell(token) for token in vocabulary.tokens]))


@dataclass(frozen=True)
class Pieces:
    """The P pieces of a batch's questions."""

    rows: Ints  # (P,) in the table: first come the pairs' rows, then the n-grams'
    words: Ints  # (P,) which of the Q question tokens each belongs to
    shares: Floats  # (P,) an n-gram's is less the longer its word is

    def only(self, kept: np.ndarray) -> "Pieces":
        return Pieces(self.rows[kept], self.words[kept], self.shares[kept])

    def scales(self, askers: Ints) -> Floats:
        """(P, 1) how much each weighs, given each word's question. A long question weighs as much as a short one."""
        lengths = np.sqrt(np.bincount(askers[self.words], self.shares * self.shares))
        scales: Floats = PIECE_GAIN * self.shares / lengths[askers[self.words]]
        return scales[:, None]


def pieces(batch: Batch, vocabulary: Vocabulary, settings: Settings) -> Pieces:
    ids, known = batch.questions.ids, spellings(vocabulary, settings.ngram)
    spelt = known.of_ids.take(np.maximum(ids, 0))
    rows, words, counts = [settings.pairs + spelt.ids], [spelt.owners()], [spelt.lengths.repeat(spelt.lengths)]
    for word in np.flatnonzero(ids < 0):
        own = ngrams(batch.unknown_words[-1 - ids[word]], settings.ngram)
        seen = np.array([known.numbers[ngram] for ngram in own if ngram in known.numbers], np.intp)
        rows.append(settings.pairs + seen)
        words.append(np.full_like(seen, word))
        counts.append(np.full_like(seen, len(own)))
    shares = [np.concatenate(counts) ** -0.25]
    if settings.pairs:  # there are too many possible pairs for a row each, so they share rows by a hash
        before = preceding(batch.questions)
        second = np.flatnonzero((ids >= 0) & (before >= 0))
        rows.append((before[second] * 1_000_003 + ids[second]) * 48_271 % 2_147_483_647 % settings.pairs)
        words.append(second)
        shares.append(np.full(len(second), PAIR_SHARE))
    return Pieces(np.concatenate(rows), np.concatenate(words), np.concatenate(shares))


def preceding(rows: Ragged) -> Ints:
    """The id before each id in its row, or START."""
    return np.where(rows.places() > 0, rows.ids[np.arange(len(rows.ids)) - 1], START)


def with_distractors(batch: Batch, most: int, rng: np.random.Generator) -> Batch:
    """Up to `most` stray words join each question, at either end: unknown words, or words of the batch's questions.

    Without them, a network that has seen few phrasings tells its questions apart by their length.
    """
    questions = batch.questions
    if not most or not len(questions.ids):
        return batch
    count = int(rng.integers(most + 1))  # the same for all, so that exchanges of equal length stay so
    owners = np.arange(len(batch)).repeat(count)
    words = np.where(rng.random(len(owners)) < 0.5, UNKNOWN, rng.choice(questions.ids, len(owners)))
    sides = rng.choice([-1, 1], len(owners))
    order = np.argsort(np.concatenate([3 * questions.owners(), 3 * owners + sides]), kind="stable")
    ids = np.concatenate([questions.ids, words])[order]
    return Batch.joined(Ragged.packed(ids, questions.lengths + count), batch.targets, batch.unknown_words)
