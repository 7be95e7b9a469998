"""Which parts of the corpus each step learns from: whole examples, or windows of running text."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from dani_model.arrays import Ints
from dani_model.data.corpus import Corpus
from dani_model.data.encoding import reads_running
from dani_model.data.resources import BUNDLED_NAME
from dani_model.data.sequences import Batch
from dani_model.data.text_windows import Windows
from dani_model.networks.protocol import Network

RUNS = 4  # with fewer in a batch, its sequences would be too much alike
MOST_VISITS = 8  # to one of the user's rows in an epoch. A bundled reply has about 17 phrasings, so it gets that many.


class Picked(NamedTuple):
    spans: Ints  # (4, B) over the corpus's ids
    rows: Ints  # (B,) the row of the corpus that each is, or is a piece of


def joined(parts: list[Picked]) -> Picked:
    return Picked(*(np.concatenate(each, axis=-1) for each in zip(*parts, strict=True)))


def steps_per_epoch(sequences: int, batch: int) -> int:
    return -(-sequences // batch)


class Feed(Protocol):
    """The data that one stage brought."""

    @property
    def sequences(self) -> int: ...

    @property
    def tokens(self) -> int:
        """Read in one epoch."""

    def epoch(self, batch: int, rng: np.random.Generator) -> list[Ints]:
        """All of it once, in `steps_per_epoch` batches of nearly one size. Each is for `pick`."""

    def pick(self, batch: Ints) -> Picked: ...

    def anywhere(self, tokens: float, rng: np.random.Generator) -> Picked:
        """About that many tokens of it, and at least one sequence."""


def feed_of(part: Corpus, examples: Batch, network: Network) -> Feed:
    """`examples` are those of that corpus, or of a later one that has grown from it."""
    if part.is_running and reads_running(network.template, network.vocabulary.tokenizer):
        sentences = examples.take(np.arange(part.first_row, len(part.train)))
        return _Text(Windows(sentences, network.settings.context), part.first_row)
    rows = examples.take(np.arange(part.first_row, len(part.examples)))
    return _Examples(rows, part.first_row, _visits(part.alone, rows), network.batches_by_length)


def _visits(corpus: Corpus, examples: Batch) -> Ints:
    """Each conversation once; the user's own several times, where the bundled corpus beside them would drown them."""
    firsts = examples.conversations.starts
    bundled = np.array([example.origin == BUNDLED_NAME.name for example in corpus.train])
    if corpus.bundled or not bundled.any() or bundled.all():
        return np.arange(len(firsts))
    own = np.isin(firsts, np.flatnonzero(~bundled))
    return np.repeat(np.arange(len(firsts)), np.where(own, np.clip(bundled.sum() // own.sum(), 1, MOST_VISITS), 1))


@dataclass(frozen=True)
class _Examples:
    """A conversation's rows stay together, as they share a sequence."""

    rows: Batch
    first_row: int
    visits: Ints  # the conversations of an epoch
    by_length: bool

    @property
    def sequences(self) -> int:
        return len(self.visits)

    @cached_property
    def _lengths(self) -> Ints:
        conversations = self.rows.conversations
        return self.rows.lengths[conversations.starts + conversations.lengths - 1]

    @cached_property
    def tokens(self) -> int:
        return int(self._lengths[self.visits].sum())

    def epoch(self, batch: int, rng: np.random.Generator) -> list[Ints]:
        order: Ints = rng.permutation(self.visits)
        if self.by_length:
            order = _in_equal_runs(order, self._lengths, batch, rng)
        rows = self.rows.conversations.take(order)
        steps = steps_per_epoch(len(order), batch)
        size, larger = divmod(len(order), steps)
        later = np.arange(1, steps)
        return list(np.split(rows.ids, rows.starts[later * size + np.minimum(later, larger)]))

    def pick(self, batch: Ints) -> Picked:
        return Picked(self.rows.spans.take(batch, axis=1), self.first_row + batch)

    def anywhere(self, tokens: float, rng: np.random.Generator) -> Picked:
        drawn = np.unique(rng.choice(self.visits, max(1, round(tokens * self.sequences / self.tokens))))
        return self.pick(self.rows.conversations.take(drawn).ids)


@dataclass(frozen=True)
class _Text:
    windows: Windows
    first_row: int

    @property
    def sequences(self) -> int:
        return len(self.windows)

    @property
    def tokens(self) -> int:
        return self.windows.tokens

    def epoch(self, batch: int, rng: np.random.Generator) -> list[Ints]:
        return list(np.array_split(self.windows.shuffled(rng), steps_per_epoch(self.sequences, batch)))

    def pick(self, batch: Ints) -> Picked:
        spans, rows = self.windows.at(batch)
        return Picked(spans, self.first_row + rows)

    def anywhere(self, tokens: float, rng: np.random.Generator) -> Picked:
        return self.pick(self.windows.anywhere(max(1, round(tokens / self.windows.length)), rng))


def _in_equal_runs(order: Ints, lengths: Ints, batch: int, rng: np.random.Generator) -> Ints:
    """Reordered so that a batch is a few runs of equally long sequences, as attention takes each length separately."""
    by_length = order[np.argsort(lengths[order], kind="stable")]
    runs = np.arange(len(order)) // max(1, batch // RUNS)
    return by_length[np.argsort(rng.permutation(runs[-1] + 1)[runs], kind="stable")]
