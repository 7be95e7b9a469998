"""The pieces that a question is read in besides its words: runs of letters, and pairs of neighbouring words.

"gatito" shares "<ga" and "gat" with "gato", so a word never seen before still has a vector close to the right one.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from dani_model.arrays import Floats, Ints, Ragged
from dani_model.networks.batch import Batch
from dani_model.text import fold
from dani_model.vocabulary import CONTROL_TOKENS, Vocabulary

SIZES = (3,)
LONGEST_WORD = 30  # letters; the rest of a longer word adds no n-grams
PAIR_SHARE = 0.5
WORD_POWER = 0.5


def ngrams(word: str) -> list[str]:
    marked = f"<{word[:LONGEST_WORD]}>"
    return [marked[start : start + size] for size in SIZES for start in range(len(marked) - size + 1)]


@dataclass(frozen=True)
class Spellings:
    rows: dict[str, int]  # each n-gram's row, in order of first appearance, so a longer vocabulary only appends
    of_ids: Ragged  # the rows for each token id


@lru_cache(maxsize=8)
def spellings(vocabulary: Vocabulary) -> Spellings:
    rows: dict[str, int] = {}
    askable = (token if token not in CONTROL_TOKENS and fold(token) == token else "" for token in vocabulary.tokens)
    of_ids = Ragged.of(
        [[rows.setdefault(ngram, len(rows)) for ngram in ngrams(token)] if token else [] for token in askable]
    )
    return Spellings(rows, of_ids)


@dataclass(frozen=True)
class Pieces:
    """The P pieces of a batch's questions."""

    rows: Ints  # (P,) in the table: first come the pairs' rows, then the n-grams'
    words: Ints  # (P,) which of the Q question tokens each belongs to
    shares: Floats  # (P,) less for each n-gram of a long word, so that all words count alike


def pieces(batch: Batch, vocabulary: Vocabulary, pair_rows: int) -> Pieces:
    ids, known = batch.questions.ids, spellings(vocabulary)
    spelt = known.of_ids.take(np.maximum(ids, 0))
    rows, words = [pair_rows + spelt.ids], [spelt.owners()]
    shares = [(spelt.lengths + 1.0).repeat(spelt.lengths) ** -WORD_POWER]
    for word in np.flatnonzero(ids < 0):
        runs = ngrams(batch.strangers[-1 - ids[word]])
        seen = [pair_rows + known.rows[run] for run in runs if run in known.rows]
        rows.append(np.array(seen, np.intp))
        words.append(np.full(len(seen), word))
        shares.append(np.full(len(seen), (len(runs) + 1) ** -WORD_POWER))
    if pair_rows:  # there are too many possible pairs for a row each, so they share rows by a hash
        second = 1 + np.flatnonzero((batch.questions.places()[1:] > 0) & (ids[1:] >= 0) & (ids[:-1] >= 0))
        rows.append((ids[second - 1] * 1_000_003 + ids[second]) * 48_271 % 2_147_483_647 % pair_rows)
        words.append(second)
        shares.append(np.full(len(second), PAIR_SHARE))
    return Pieces(np.concatenate(rows), np.concatenate(words), np.concatenate(shares))
