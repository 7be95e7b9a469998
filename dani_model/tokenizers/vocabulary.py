"""The one table of tokens that prompts and replies share."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from dani_model.arrays import Ints
from dani_model.tokenizers.protocol import Tokenizer

# Every tokenizer splits "<end>" into several tokens, so no text can become one of these.
CONTROL_TOKENS = ("<start>", "<unknown>", "<end>")
START, UNKNOWN, END = range(3)


class Tokenized(NamedTuple):
    """An example's own tokens: those that are only read, and those that are predicted."""

    question: list[str]
    target: list[str]


@dataclass(frozen=True, eq=False, repr=False)
class Vocabulary:
    """A token's id is its place in `tokens`. It only ever grows by appending, so ids and columns never move."""

    tokenizer: Tokenizer
    tokens: tuple[str, ...] = CONTROL_TOKENS
    outputs: tuple[int, ...] = (END,)  # the id in each column of the logits: every id, or only what replies use
    stops: tuple[int, ...] = (END,)  # the ids that end a reply, the usual one first

    def __len__(self) -> int:
        return len(self.tokens)

    def __repr__(self) -> str:
        return f"<Vocabulary of {len(self):,} tokens>"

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
        return self.tokenizer.spell(self.tokens[id_])

    def output_text(self, column: int) -> str:
        return self.text(self.outputs[column])

    def ids_of(self, tokens: Iterable[str]) -> list[int]:
        ids = self.ids
        return [ids.get(token, UNKNOWN) for token in tokens]

    def extended(self, examples: Sequence[Tokenized], limit: int | None = None) -> tuple[Self, list[str]]:
        """This vocabulary with up to `limit` new tokens, commonest first, and the tokens that found no room."""
        said = Counter(token for example in examples for token in example.target)
        counts = said + Counter(token for example in examples for token in example.question)
        new = [token for token, _ in counts.most_common() if token not in self.ids]
        admitted = new[:limit]
        tokens = (*self.tokens, *admitted)
        says_all = len(self.outputs) == len(self)
        fresh = (id_ for id_, token in enumerate(tokens) if says_all or token in said)
        outputs = tuple(dict.fromkeys([*self.outputs, *fresh]))
        return replace(self, tokens=tokens, outputs=outputs), new[len(admitted) :]
