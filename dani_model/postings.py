"""Looking things up by what they contain, as the index of a book does."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count

import numpy as np

from dani_model.arrays import Ragged


def numbered(rows: Iterable[Iterable[str]]) -> tuple[dict[str, int], Ragged]:
    """An id for each distinct string, in order of appearance, and the rows as those ids."""
    ids: dict[str, int] = defaultdict(count().__next__)
    ragged = Ragged.of([list(map(ids.__getitem__, row)) for row in rows])
    return dict(ids), ragged


def invert(rows: Ragged, ids: int) -> Ragged:
    """For each id below `ids`, the rows that hold it, in order."""
    return Ragged.packed(rows.owners()[np.argsort(rows.ids, kind="stable")], np.bincount(rows.ids, minlength=ids))
