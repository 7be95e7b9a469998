"""What Dani learns from: replies in their context, and documents."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from dani_model.tokenizers.roles import Conversation, Role, Turn


@dataclass(frozen=True, slots=True, order=True)
class Exchange:
    """A reply, the question that it answers, and whatever was said before. It unpacks as (question, answer)."""

    question: str
    answer: str
    history: Conversation = ()  # any system prompt, then the earlier turns
    origin: str = field(default="", compare=False)  # the name of its file, in a corpus of several

    def __iter__(self) -> Iterator[str]:
        return iter((self.question, self.answer))

    @property
    def conversation(self) -> Conversation:
        """Up to and including this reply: the history of the next exchange."""
        return (*self.history, Turn(Role.USER, self.question), Turn(Role.ASSISTANT, self.answer))

    def as_json(self) -> dict[str, str]:
        return {"question": self.question, "answer": self.answer}


@dataclass(frozen=True, slots=True, order=True)
class Document:
    """Text to be continued: a name in a list, or a passage of a book."""

    text: str
    origin: str = field(default="", compare=False)


Example = Exchange | Document


def chained(pairs: Iterable[tuple[str, str]], history: Conversation = ()) -> list[Exchange]:
    """One conversation's questions and replies, each with the ones before it as its history."""
    exchanges = []
    for question, answer in pairs:
        exchanges.append(Exchange(question, answer, history))
        history = exchanges[-1].conversation
    return exchanges
