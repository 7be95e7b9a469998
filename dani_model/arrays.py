"""Array types, and rows of unequal length stored without padding."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.integer[Any]]


@dataclass(frozen=True, eq=False)
class Ragged:
    """Rows of ids laid end to end."""

    ids: Ints  # (N,)
    lengths: Ints  # (B,), adding up to N
    starts: Ints  # (B,), where each row begins

    @classmethod
    def packed(cls, ids: Ints, lengths: Ints) -> Self:
        return cls(ids, lengths, lengths.cumsum() - lengths)

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]]) -> Self:
        return cls.packed(np.fromiter(chain.from_iterable(rows), np.intp), np.fromiter(map(len, rows), np.intp))

    @classmethod
    def gathered(cls, ids: Ints, firsts: Ints, lengths: Ints) -> Self:
        """Row r is the lengths[r] ids from firsts[r] on."""
        starts = lengths.cumsum() - lengths
        shifts = (firsts - starts).repeat(lengths)
        return cls(ids[shifts + np.arange(len(shifts))], lengths, starts)

    def __len__(self) -> int:
        return len(self.lengths)

    def row(self, index: int) -> Ints:
        return self.ids[self.starts[index] : self.starts[index] + self.lengths[index]]

    def owners(self) -> Ints:
        """(N,) the row that each id is in."""
        return np.arange(len(self)).repeat(self.lengths)

    def places(self) -> Ints:
        """(N,) the place of each id within its row, from 0."""
        places: Ints = np.arange(len(self.ids)) - self.starts.repeat(self.lengths)
        return places

    def take(self, rows: Ints) -> Self:
        return self.gathered(self.ids, self.starts[rows], self.lengths[rows])
