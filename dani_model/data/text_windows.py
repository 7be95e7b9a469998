"""Running text as windows of equal length, which pay no heed to where a sentence ends."""

from dataclasses import dataclass

import numpy as np

from dani_model.arrays import Ints, Ragged
from dani_model.data.sequences import Batch


@dataclass(frozen=True, eq=False)
class Windows:
    sentences: Batch  # a row each, end to end over one stream of ids
    context: int

    @property
    def tokens(self) -> int:
        """To be predicted: all but the line break that opens the stream."""
        return int(self.sentences.spans[3, -1] - self.sentences.spans[2, 0])

    @property
    def length(self) -> int:
        return min(self.context, self.tokens)

    def __len__(self) -> int:
        return -(-self.tokens // self.length)

    def shuffled(self, rng: np.random.Generator) -> Ints:
        """The places of windows that cover the text. The cuts fall elsewhere each time, so no window is met twice."""
        places = np.arange(len(self) + 1) * self.length - rng.integers(self.length)
        return rng.permutation(np.unique(places.clip(0, self.tokens - self.length)))

    def anywhere(self, count: int, rng: np.random.Generator) -> Ints:
        return np.unique(rng.integers(self.tokens - self.length + 1, size=count))

    def at(self, places: Ints) -> tuple[Ints, Ints]:
        """The (4, B) spans of the pieces of sentences in those windows, and the (B,) sentence that each is from."""
        _, _, cuts, stops = self.sentences.spans
        begins = cuts[0] + places  # of each window's targets. It reads from one token before.
        ends = begins + self.length
        first, last = np.searchsorted(stops, begins, "right"), np.searchsorted(stops, ends)
        pieces = Ragged.gathered(np.arange(len(stops)), first, last + 1 - first)
        rows, window = pieces.ids, pieces.owners()
        cut = np.maximum(cuts[rows], begins[window])
        return np.array([begins[window] - 1, cut, cut, np.minimum(stops[rows], ends[window])]), rows
