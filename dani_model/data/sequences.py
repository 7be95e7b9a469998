"""Exchanges as the ids that a network reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from dani_model.arrays import Floats, Ints, Ragged
from dani_model.tokenizers.vocabulary import END, Tokenized, Vocabulary


@dataclass(frozen=True, eq=False)
class Batch:
    """A network predicts every reply id from the question and the reply ids before it."""

    questions: Ragged  # may have empty rows; the id -1 - k is the unknown word strangers[k]
    replies: Ragged
    strangers: tuple[str, ...] = ()  # unknown words keep their spelling, for a network that can read it

    @classmethod
    def of(cls, vocabulary: Vocabulary, questions: Sequence[Sequence[str]], replies: Sequence[Sequence[int]]) -> Self:
        """From question tokens and reply ids."""
        ids = vocabulary.ids
        strangers: dict[str, int] = {}
        rows = [[ids.get(word) or strangers.setdefault(word, -1 - len(strangers)) for word in row] for row in questions]
        return cls(Ragged.of(rows), Ragged.of(replies), tuple(strangers))

    @classmethod
    def of_exchanges(cls, vocabulary: Vocabulary, exchanges: Sequence[Tokenized], context: int) -> Self:
        questions = [exchange.question[:context] for exchange in exchanges]
        return cls.of(vocabulary, questions, [[*vocabulary.reply_ids(exchange.reply), END] for exchange in exchanges])

    def __len__(self) -> int:
        return len(self.replies)

    def take(self, rows: Ints) -> Self:
        return type(self)(self.questions.take(rows), self.replies.take(rows), self.strangers)

    def spread(self, tokens: int) -> Ints:
        """Evenly spaced rows whose replies add up to about that many tokens at most."""
        return np.arange(0, len(self), -(-len(self.replies.ids) // tokens))

    def closeness(self, words: Ints) -> Floats:
        """(B,) how much each question shares with these word ids. A rare word counts for more."""
        ids = self.questions.ids
        shared = np.isin(ids, words) & (ids >= 0)
        rarity = 1 / np.sqrt(np.bincount(ids[shared])[ids[shared]])
        overlap = np.bincount(self.questions.owners()[shared], rarity, len(self)).astype(np.float64)
        return overlap / np.sqrt(1 + self.questions.lengths, dtype=np.float64)

    def chunks(self, tokens: int = 1024) -> Iterator[tuple[Ints, Self]]:
        """Consecutive rows in pieces of about that many tokens, so that memory does not grow with the corpus."""
        piece = (self.questions.starts + self.replies.starts) // tokens
        for rows in np.split(np.arange(len(self)), np.flatnonzero(np.diff(piece)) + 1):
            if len(rows):
                yield rows, self.take(rows)
