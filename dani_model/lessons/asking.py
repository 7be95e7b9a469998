"""A lesson's question, in its conversation."""

from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Self

from dani_model.data.examples import Exchange
from dani_model.inference.generation import Reply, generate
from dani_model.inference.model import LanguageModel
from dani_model.lessons.fields import Field
from dani_model.messages import DaniError
from dani_model.tokenizers.roles import Conversation

type Position = int | str
"""Of a token in a reply: its number, from 1, or the text that comes just before it."""


def index_of(position: Position, reply: Reply) -> int:
    if isinstance(position, int):
        return position - 1
    written = enumerate(accumulate(" " * each.spaced + each.text for each in reply.tokens[:-1]), 1)
    if (index := next((index for index, text in written if text.endswith(position)), None)) is None:
        raise DaniError("No token of this reply comes after “{text}”.", text=position[:40])
    return index


def read_position(field: Field) -> Position:
    return field.table(("after",))["after"].text() if field.value and isinstance(field.value, dict) else field.whole()


@dataclass(frozen=True)
class Question:
    text: str = ""
    earlier: tuple[str, ...] = ()  # the messages before it, which only a GPT reads

    @property
    def messages(self) -> tuple[str, ...]:
        return (*self.earlier, self.text) if self.text else ()

    def then(self, text: str) -> Self:
        return replace(self, text=text, earlier=self.messages)

    def without(self, turn: int) -> Self:
        """From 1."""
        return replace(self, earlier=self.earlier[: turn - 1] + self.earlier[turn:])

    def history(self, model: LanguageModel) -> Conversation:
        history: Conversation = ()
        for message in self.earlier if model.remembers else ():
            history = Exchange(message, generate(model, message, history=history).text, history).conversation
        return history

    def put_to(self, model: LanguageModel) -> Reply:
        return generate(model, self.text, history=self.history(model))
