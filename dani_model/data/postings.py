"""Looking things up by what they contain, as the index of a book does."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, count

import numpy as np

from dani_model.arrays import Ragged
from dani_model.text import fold
from dani_model.tokenizers.words import question_key


def numbered(rows: Iterable[Collection[str]]) -> tuple[dict[str, int], Ragged]:
    """An id for each distinct string, in order of appearance, and the rows as those ids."""
    ids: dict[str, int] = defaultdict(count().__next__)
    lengths: list[int] = []

    def measured() -> Iterator[Collection[str]]:  # one at a time: as strings, they take ten times the memory
        for row in rows:
            lengths.append(len(row))
            yield row

    flat = np.fromiter(map(ids.__getitem__, chain.from_iterable(measured())), np.intp)
    return dict(ids), Ragged.packed(flat, np.array(lengths, np.intp))


def distinct_words(texts: Iterable[str]) -> tuple[dict[str, int], Ragged]:
    """An id for each folded word, and each text as its words without repeats. Each spelling is folded only once."""
    spellings, typed = numbered(map(str.split, texts))
    words, of_spelling = numbered(question_key(spelling).split() for spelling in spellings)
    folded = of_spelling.take(typed.ids)
    owners = typed.owners().repeat(folded.lengths)
    first = np.sort(np.unique(owners * len(words) + folded.ids, return_index=True)[1])
    return words, Ragged.packed(folded.ids[first], np.bincount(owners[first], minlength=len(typed)))


def invert(rows: Ragged, ids: int) -> Ragged:
    """For each id below `ids`, the rows that hold it, in order."""
    return Ragged.packed(rows.owners()[np.argsort(rows.ids, kind="stable")], np.bincount(rows.ids, minlength=ids))


class Searchable:
    """Lines of text, folded. They are kept as one string, in a third of the memory that a list takes."""

    def __init__(self, lines: Iterable[str]) -> None:
        folded = list(map(fold, lines))
        self._text = "\0".join(folded)
        self._starts = np.cumsum([0, *(len(line) + 1 for line in folded)])

    def rows_with(self, words: Iterable[str]) -> list[int]:
        """Those that contain every one of these folded words."""
        text, starts, wanted = self._text, self._starts, sorted(set(words), key=len, reverse=True)
        if not wanted:
            return list(range(len(starts) - 1))
        places = [found.start() for found in re.finditer(re.escape(wanted[0]) + "[^\0]*", text)]
        rows = np.searchsorted(starts, places, side="right") - 1
        spans = zip(rows.tolist(), starts[rows].tolist(), starts[rows + 1].tolist(), strict=True)
        return [row for row, start, stop in spans if all(word in text[start:stop] for word in wanted[1:])]
