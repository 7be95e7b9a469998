"""Examples as the sequences of ids that a network reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from dani_model.arrays import Floats, Ints, Ragged
from dani_model.tokenizers.vocabulary import UNKNOWN, Vocabulary


@dataclass(frozen=True, eq=False, repr=False)
class Batch:
    """A row for each example. Its span of `ids` is three parts, and only the last has a loss:

        start ── earlier turns ── turn ── question ── cut ── target ── stop

    The target is a reply or a document. The rows of one conversation share their ids, and so their start.
    """

    ids: Ints  # (T,) the id -1 - k is unknown_words[k]
    spans: Ints  # (4, B) start, turn, cut and stop
    unknown_words: tuple[str, ...] = ()  # they keep their spelling, for a network that can read it

    @classmethod
    def of(cls, vocabulary: Vocabulary, prompts: Sequence[Sequence[str]], targets: Sequence[Sequence[int]]) -> Self:
        """Rows that share nothing, from the tokens that are read and the ids that are predicted."""
        unknown: dict[str, int] = {}
        rows = [read_ids(vocabulary, prompt, unknown) for prompt in prompts]
        return cls.joined(Ragged.of(rows), Ragged.of(targets), tuple(unknown))

    @classmethod
    def joined(cls, prompts: Ragged, targets: Ragged, unknown_words: tuple[str, ...] = ()) -> Self:
        starts = prompts.starts + targets.starts
        cuts = starts + prompts.lengths
        ids = np.empty(len(prompts.ids) + len(targets.ids), np.intp)
        ids[starts.repeat(prompts.lengths) + prompts.places()] = prompts.ids
        ids[cuts.repeat(targets.lengths) + targets.places()] = targets.ids
        return cls(ids, np.array([starts, starts, cuts, cuts + targets.lengths]), unknown_words)

    def __len__(self) -> int:
        return len(self.spans[0])

    def take(self, rows: Ints) -> Self:
        return type(self)(self.ids, self.spans.take(rows, axis=1), self.unknown_words)

    def followed_by(self, other: Self) -> Self:
        ids = np.concatenate([self.ids, np.where(other.ids < 0, other.ids - len(self.unknown_words), other.ids)])
        spans = np.hstack([self.spans, other.spans + len(self.ids)])
        return type(self)(ids, spans, self.unknown_words + other.unknown_words)

    @cached_property
    def prompts(self) -> Ragged:
        """All that comes before each target."""
        return self._between(0, 2)

    @cached_property
    def questions(self) -> Ragged:
        return self._between(1, 2)

    @cached_property
    def targets(self) -> Ragged:
        return self._between(2, 3)

    def _between(self, first: int, last: int) -> Ragged:
        return Ragged.gathered(self.ids, self.spans[first], self.spans[last] - self.spans[first])

    @property
    def lengths(self) -> Ints:
        """(B,) of each row, with its earlier turns."""
        lengths: Ints = self.spans[3] - self.spans[0]
        return lengths

    def sequences(self) -> tuple[Ragged, Ints]:
        """For a causal network: each distinct sequence once, and the N places in them that predict a target."""
        starts, which = np.unique_inverse(self.spans[0])
        lengths = np.zeros(len(starts), np.intp)
        np.maximum.at(lengths, which, self.lengths - 1)  # the last token predicts nothing
        read = Ragged.gathered(self.ids, starts, lengths)
        firsts = read.starts[which] + self.spans[2] - self.spans[0] - 1
        predicting = firsts.repeat(self.targets.lengths) + self.targets.places()
        return Ragged(np.where(read.ids < 0, UNKNOWN, read.ids), read.lengths, read.starts), predicting

    @cached_property
    def conversations(self) -> Ragged:
        """The rows, grouped where neighbours share a sequence."""
        firsts = np.flatnonzero(np.diff(self.spans[0], prepend=-1))
        return Ragged(np.arange(len(self)), np.diff(firsts, append=len(self)), firsts)

    def spread(self, tokens: int) -> Ints:
        """Evenly spaced rows whose targets add up to about that many tokens at most."""
        return np.arange(0, len(self), -(-int((self.spans[3] - self.spans[2]).sum()) // tokens))

    def closeness(self, words: Ints) -> Floats:
        """(B,) how much each question shares with these word ids. A rare word counts for more."""
        ids = self.questions.ids
        shared = np.isin(ids, words) & (ids >= 0)
        rarity = 1 / np.sqrt(np.bincount(ids[shared])[ids[shared]])
        overlap = np.bincount(self.questions.owners()[shared], rarity, len(self)).astype(np.float64)
        return overlap / np.sqrt(1 + self.questions.lengths, dtype=np.float64)

    def chunks(self, tokens: int = 1024) -> Iterator[tuple[Ints, Self]]:
        """Consecutive rows in pieces of about that many tokens, so that memory does not grow with the corpus."""
        start, turn, _, stop = self.spans
        sizes = stop - np.where(np.diff(start, prepend=-1), start, turn)
        piece = (sizes.cumsum() - sizes) // tokens
        for rows in np.split(np.arange(len(self)), np.flatnonzero(np.diff(piece)) + 1):
            if len(rows):
                yield rows, self.take(rows)


def read_ids(vocabulary: Vocabulary, tokens: Sequence[str], unknown: dict[str, int]) -> list[int]:
    """`unknown` gathers the words that the vocabulary lacks."""
    ids = vocabulary.ids
    return [ids[token] if token in ids else unknown.setdefault(token, -1 - len(unknown)) for token in tokens]
