"""The one table of tokens that questions and replies share."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from dani_model.arrays import Ints
from dani_model.data.examples import Exchange
from dani_model.tokenizers.words import Tokenizer, bare

# The tokenizer splits "<end>" into three tokens, so no text can become one of these.
CONTROL_TOKENS = ("<start>", "<unknown>", "<end>")
START, UNKNOWN, END = range(3)


class Word(NamedTuple):
    """One token of a question."""

    text: str  # as typed
    token: str  # folded
    known: bool


class Tokenized(NamedTuple):
    question: list[str]
    reply: list[str]


def tokenize(tokenizer: Tokenizer, exchanges: Iterable[Exchange]) -> list[Tokenized]:
    return [
        Tokenized([token for token, _ in tokenizer.split_question(question)], tokenizer.split_reply(answer))
        for question, answer in exchanges
    ]


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """A token's id is its place in `tokens`. It only ever grows by appending, so ids and columns never move."""

    tokenizer: Tokenizer
    tokens: tuple[str, ...] = CONTROL_TOKENS
    outputs: tuple[int, ...] = (END,)  # the id in each column of the logits: only what replies use

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def ids(self) -> dict[str, int]:
        return {token: id_ for id_, token in enumerate(self.tokens)}

    @cached_property
    def columns(self) -> Ints:
        """(len(self),) each id's column in the logits, or -1 for a token that Dani cannot say."""
        columns = np.full(len(self), -1)
        columns[list(self.outputs)] = np.arange(len(self.outputs))
        return columns

    def text(self, id_: int) -> str:
        return bare(self.tokens[id_])

    def output_text(self, column: int) -> str:
        return self.text(self.outputs[column])

    def words(self, question: str) -> tuple[Word, ...]:
        return tuple(Word(text, token, token in self.ids) for token, text in self.tokenizer.split_question(question))

    def reply_ids(self, tokens: Iterable[str]) -> list[int]:
        ids = self.ids
        return [ids.get(token, UNKNOWN) for token in tokens]

    def extended(self, exchanges: Sequence[Tokenized], limit: int | None = None) -> tuple[Self, list[str]]:
        """This vocabulary with up to `limit` new tokens, commonest first, and the tokens that found no room."""
        said = Counter(token for exchange in exchanges for token in exchange.reply)
        counts = said + Counter(token for exchange in exchanges for token in exchange.question)
        new = [token for token, _ in counts.most_common() if token not in self.ids]
        admitted = new[:limit]
        tokens = (*self.tokens, *admitted)
        fresh = (id_ for id_, token in enumerate(tokens) if token in said)
        outputs = tuple(dict.fromkeys([*self.outputs, *fresh]))
        return type(self)(self.tokenizer, tokens, outputs), new[len(admitted) :]
