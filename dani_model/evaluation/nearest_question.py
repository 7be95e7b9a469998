"""The nearest-question baseline: copy the reply of the training question that is spelt most alike.

Questions are TF-IDF vectors over the runs of 2 to 5 letters in their words, compared by cosine. A question's vector is
the sum of its words' vectors, so the index keeps runs by word and words by row, and never the far larger runs by row.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from dani_model.arrays import Floats, Ints, Ragged
from dani_model.data.postings import invert, numbered

MOST_COMPARED = 150_000  # words of training questions; in a larger corpus, only a shortlist of rows is compared
SHORTLIST = 2000
TIE = 1 - 1e-9  # the same words in another order differ only by rounding, and the earlier row wins


class NearestQuestion:
    def __init__(self, keys: Sequence[str], tick: Callable[[], None] = lambda: None) -> None:
        """From the key of each training question. `tick` is called often, and may raise to stop the work."""
        self._same = dict(zip(reversed(keys), reversed(range(len(keys))), strict=True))  # the earliest row
        words, self._rows = numbered((key or "?").split() for key in keys)  # no row is empty
        self._runs, runs_of_word = numbered(map(_letter_runs, words))
        self._words_with, self._rows_with = invert(runs_of_word, len(self._runs)), invert(self._rows, len(words))

        def counted() -> Iterator[tuple[Ints, Ints, Ints]]:
            """The row, the run and its count, for each run in each row; a piece of the corpus at a time."""
            for rows in np.array_split(np.arange(len(keys)), 1 + len(self._rows.ids) // 20_000):
                tick()
                piece = self._rows.take(rows)
                runs = runs_of_word.take(piece.ids)
                pairs, counts = np.unique_counts(rows[piece.owners()][runs.owners()] * len(self._runs) + runs.ids)
                yield pairs // len(self._runs), pairs % len(self._runs), counts

        users, squares = np.zeros(len(self._runs)), np.zeros(len(keys))
        for _, runs, _ in counted():
            np.add.at(users, runs, 1.0)
        self._rarity: Floats = 1 + np.log((1 + len(keys)) / (1 + users))
        for rows, runs, counts in counted():
            np.add.at(squares, rows, np.square(counts * self._rarity[runs]))
        self._lengths = np.sqrt(squares)

    def row(self, key: str) -> int | None:
        """The nearest training row; None when no question shares a run of letters with this one."""
        if key in self._same:
            return self._same[key]
        known = [self._runs[run] for word in key.split() for run in _letter_runs(word) if run in self._runs]
        if not known:
            return None
        runs, counts = np.unique_counts(known)
        holders = self._words_with.take(runs)
        weights = (counts * self._rarity[runs] ** 2).repeat(holders.lengths)
        by_word = np.bincount(holders.ids, weights, len(self._rows_with)).astype(float)  # question · word
        rows, words = self._candidates(by_word)
        likeness = np.add.reduceat(by_word.take(words.ids), words.starts) / self._lengths[rows]
        return int(rows[np.argmax(likeness >= likeness.max() * TIE)])

    def _candidates(self, by_word: Floats) -> tuple[Ints, Ragged]:
        """Every row; in a very large corpus, those that hold the words most like the question's."""
        if len(self._rows.ids) <= MOST_COMPARED:
            return np.arange(len(self._rows)), self._rows
        words = np.argpartition(-by_word, min(SHORTLIST, len(by_word)) - 1)[:SHORTLIST]
        words = words[np.argsort(-by_word[words])]
        enough = np.searchsorted(self._rows_with.lengths[words].cumsum(), SHORTLIST) + 1
        rows = np.sort(self._rows_with.take(words[:enough]).ids[: 2 * SHORTLIST])
        return rows, self._rows.take(rows)


def _letter_runs(word: str) -> list[str]:
    padded = f" {word} "
    return [padded[start : start + size] for size in range(2, 6) for start in range(len(padded) - size + 1)]
