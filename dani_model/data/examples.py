"""What Dani learns from: replies in their context, and documents."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field

from dani_model.tokenizers.roles import Conversation, Role, Turn
from dani_model.tokenizers.words import question_key


@dataclass(frozen=True, slots=True, order=True)
class Exchange:
    """A reply, the question that it answers, and whatever was said before. It unpacks as (question, answer)."""

    question: str
    answer: str
    history: Conversation = ()  # any system prompt, then the earlier turns
    origin: str = field(default="", compare=False)  # the name of its file, in a corpus of several
    rejected: str = ""  # for a preference: the reply that this one was chosen over

    def __iter__(self) -> Iterator[str]:
        return iter((self.question, self.answer))

    @property
    def text(self) -> str:
        """What there is to predict."""
        return self.answer

    @property
    def key(self) -> Hashable:
        """Equal for two examples that set the same task, once folded. `Corpus.key_of` is finer."""
        return (self.history, question_key(self.question)) if self.history else question_key(self.question)

    def follows(self, other: object) -> bool:
        return bool(self.history) and isinstance(other, Exchange) and self.history == other.conversation

    @property
    def conversation(self) -> Conversation:
        """Up to and including this reply: the history of the next exchange."""
        return (*self.history, Turn(Role.USER, self.question), Turn(Role.ASSISTANT, self.answer))

    def as_json(self) -> dict[str, str]:
        record = {"question": self.question, "answer": self.answer}
        return record | {"rejected": self.rejected} if self.rejected else record


@dataclass(frozen=True, slots=True, order=True)
class Document:
    """Text to be continued: a name in a list, or a sentence of a book."""

    text: str  # on one line
    origin: str = field(default="", compare=False)
    written: str = ""  # in running text: with its line breaks and the white space before it, so that they join up

    @property
    def key(self) -> Hashable:
        return (self.text,)

    def as_json(self) -> dict[str, str]:
        """With an exchange's keys, so that a script can read a list of either."""
        return {"question": "", "answer": self.text}


type Example = Exchange | Document


def exchanges_in(examples: Iterable[Example]) -> tuple[Exchange, ...]:
    return tuple(each for each in examples if isinstance(each, Exchange))


def as_written(example: Example) -> str:
    """Empty, unless it is part of a running text."""
    return example.written if isinstance(example, Document) else ""


def is_preference(example: Example) -> bool:
    return isinstance(example, Exchange) and bool(example.rejected)


def history_of(example: Example) -> Conversation:
    return example.history if isinstance(example, Exchange) else ()


def question_of(example: Example) -> str:
    """For a table with a column of questions, in which a document leaves a blank."""
    return example.question if isinstance(example, Exchange) else ""


def chained(pairs: Iterable[tuple[str, str]], history: Conversation = ()) -> list[Exchange]:
    """One conversation's questions and replies, each with the ones before it as its history."""
    exchanges = []
    for question, answer in pairs:
        exchanges.append(Exchange(question, answer, history))
        history = exchanges[-1].conversation
    return exchanges
