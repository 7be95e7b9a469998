"""The word-counting baseline: which token followed the last three in training?

It reads a question and its reply as one text with a mark between them, so a reply's first token follows the question's
last two words. Witten-Bell smoothing blends the counts after a context h with the odds after the shorter context h′:

    p(token | h) = (count(h, token) + kinds(h) · p(token | h′)) / (count(h) + kinds(h))

where kinds(h) is how many different tokens followed h. Below the empty context, all outputs are equally likely.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from dani_model.arrays import Floats, Ints
from dani_model.data.sequences import Batch
from dani_model.networks.loss import Forced
from dani_model.tokenizers.vocabulary import END, START, UNKNOWN, Vocabulary

LOOK_BACK = 3
PIECE_TOKENS = 200_000  # counted at a time, so that memory grows only with what is distinct


@dataclass(frozen=True)
class _Counts:
    """For the contexts of one length."""

    contexts: Ints  # (C,) sorted; each is the place of its shorter context, paired with one more token
    totals: Ints  # (C,)
    kinds: Ints  # (C,)
    pairs: Ints  # (P,) sorted; each is the place of a context, paired with a token that followed it
    counts: Ints  # (P,)
    best: Ints  # (C,) the likeliest next token
    confidence: Floats  # (C,) and its probability


class WordCounting:
    def __init__(self, vocabulary: Vocabulary, train: Batch) -> None:
        self._vocabulary, self._levels = vocabulary, []
        size, uniform = len(vocabulary), 1 / len(vocabulary.outputs)
        known: Ints = np.arange(size)  # the pairs of the shorter contexts
        smoothed = np.full(size, uniform)  # and their odds
        best, confidence = np.array([END]), np.array([uniform])
        for _ in range(LOOK_BACK + 1):
            counted = [np.unique_counts(self._triples(piece)) for _, piece in train.chunks(PIECE_TOKENS)]
            triples, which = _numbered(np.concatenate([each.values for each in counted]))
            counts = np.bincount(which, np.concatenate([each.counts for each in counted])).astype(np.intp)
            contexts, owners = _numbered(triples // size)
            tokens = triples % size
            pairs = owners * size + tokens
            shorter = smoothed[np.searchsorted(known, contexts[owners] // size * size + tokens)]
            totals, kinds = np.bincount(owners, counts).astype(np.intp), np.bincount(owners)
            known, smoothed = pairs, (counts + kinds[owners] * shorter) / (totals + kinds)[owners]
            # The likeliest token either followed this context, or is the likeliest after the shorter one.
            top = np.lexsort((-smoothed, owners))[np.searchsorted(owners, np.arange(len(contexts)))]
            inherited = confidence[contexts // size] * kinds / (totals + kinds)
            best = np.where(smoothed[top] >= inherited, tokens[top], best[contexts // size])
            confidence = np.maximum(smoothed[top], inherited)
            self._levels.append(_Counts(contexts, totals, kinds, pairs, counts, best, confidence))

    def _triples(self, batch: Batch) -> Ints:
        """For the next level, as one number: each token's longest context so far, the token before that, and itself."""
        size, targets, histories = len(self._vocabulary), batch.targets.ids, _histories(batch)
        places: Ints = np.zeros(len(targets), np.intp)
        for level in self._levels:
            places = np.searchsorted(level.contexts, places * size + next(histories))
        triples: Ints = (places * size + next(histories)) * size + targets
        return triples[self._vocabulary.columns[targets] >= 0]

    def teacher_force(self, batch: Batch) -> Forced:
        targets, size = batch.targets.ids, len(self._vocabulary)
        odds = np.full(len(targets), 1 / len(self._vocabulary.outputs))
        best, confidence = np.full(len(targets), END), odds
        places: Ints = np.zeros(len(targets), np.intp)
        seen = np.ones(len(targets), bool)
        for level, earlier in zip(self._levels, _histories(batch), strict=True):
            places, found = _find(level.contexts, places * size + earlier)
            seen &= found
            pairs, followed = _find(level.pairs, places * size + targets)
            totals, kinds = level.totals[places], level.kinds[places]
            odds = np.where(seen, (followed * level.counts[pairs] + kinds * odds) / (totals + kinds), odds)
            best = np.where(seen, level.best[places], best)
            confidence = np.where(seen, level.confidence[places], confidence)
        sayable = self._vocabulary.columns[targets] >= 0
        return Forced(sayable, np.where(sayable, -np.log(odds), 0), best == targets, confidence, batch.targets.owners())


def _histories(batch: Batch) -> Iterator[Ints]:
    """(N,) the id k places before each reply token, for k up to LOOK_BACK. At 0 it is blank: the empty context."""
    start, turn, cut, stop = batch.spans
    marked = (turn < cut) | (start == cut)  # a sentence of running text follows the one before with no mark
    places, marks = batch.targets.places().astype(np.int32), marked.repeat(stop - cut)
    firsts, targets = (each.astype(np.int32).repeat(stop - cut) for each in (start, cut))
    targets += places
    yield np.full(len(places), START, np.int8)
    for back in range(1, LOOK_BACK + 1):
        at = targets - back + (marks & (back > places))
        earlier = batch.ids.take(at, mode="clip")
        earlier[earlier < 0] = UNKNOWN
        earlier[(at < firsts) | (marks & (back == places + 1))] = START
        yield earlier


def _numbered(keys: Ints) -> tuple[Ints, Ints]:
    """The distinct keys in order, and each key's place among them. NumPy's own inverse takes far more memory."""
    ordered = np.sort(keys)
    distinct = ordered[np.append(True, ordered[1:] != ordered[:-1])]
    return distinct, np.searchsorted(distinct, keys)


def _find(known: Ints, wanted: Ints) -> tuple[Ints, np.ndarray]:
    places = np.minimum(np.searchsorted(known, wanted), len(known) - 1)
    return places, known[places] == wanted
