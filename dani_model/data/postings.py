"""Looking things up by what they contain, as the index of a book does."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import chain, count

import numpy as np

from dani_model.arrays import Ragged
from dani_model.tokenizers.words import question_key


def numbered(rows: Iterable[Collection[str]]) -> tuple[dict[str, int], Ragged]:
    """An id for each distinct string, in order of appearance, and the rows as those ids."""
    ids: dict[str, int] = defaultdict(count().__next__)
    listed = list(rows)
    flat = np.fromiter(map(ids.__getitem__, chain.from_iterable(listed)), np.intp)
    return dict(ids), Ragged.packed(flat, np.fromiter(map(len, listed), np.intp))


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
