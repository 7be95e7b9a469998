"""How a model cuts a text into tokens, and the merges that made them."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from dani_model.inference.model import LanguageModel, Piece
from dani_model.text import printable

MOST_STEPPED = 400  # characters. Each merge keeps the whole text, so a longer one gets no merges.


@dataclass(frozen=True)
class Merge:
    number: int  # in the order in which they were learnt, from 1
    halves: tuple[str, str]
    made: Piece
    after: list[Piece]  # the whole text


@dataclass(frozen=True)
class Cut:
    text: str
    pieces: list[Piece]  # as it reads a message
    unknown: frozenset[str]  # those that its vocabulary lacks
    start: list[Piece]  # before any merge; none for a tokenizer that makes no merges
    merges: list[Merge]

    def as_json(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "tokens": [{**each._asdict(), "known": each.text not in self.unknown} for each in self.pieces],
            "merges": [{"number": each.number, "halves": each.halves, **each.made._asdict()} for each in self.merges],
        }


def cut(model: LanguageModel, text: str) -> Cut:
    tokenizer, vocabulary, text = model.tokenizer, model.vocabulary, printable(text)

    def pieces(tokens: list[str]) -> list[Piece]:
        return list(map(Piece, map(tokenizer.spell, tokens), vocabulary.ids_of(tokens)))

    folds = not (model.template.remembers or model.continues)
    tokens = [token for token, _ in tokenizer.split_question(text)] if folds else tokenizer.split(text)
    unknown = frozenset(tokenizer.spell(token) for token in tokens if token not in vocabulary.ids)
    steps, merges = list(tokenizer.steps(text)) if len(text) <= MOST_STEPPED else [], []
    for (_, before), (number, after) in pairwise(steps):
        at = next(place for place, token in enumerate(after) if token != before[place])
        left, right, made = pieces([*before[at : at + 2], after[at]])
        merges.append(Merge(number, (left.text, right.text), made, pieces(after)))
    return Cut(text, pieces(tokens), unknown, pieces(steps[0][1]) if steps else [], merges)
