"""The exchanges behind a model, split into those it learns from and those it is tested on."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from dani_model.data.examples import Exchange
from dani_model.messages import DaniError, Note
from dani_model.tokenizers.words import question_key

SPLITS = ("train", "validation", "test")


@dataclass(frozen=True, eq=False)
class Corpus:
    name: str
    train: tuple[Exchange, ...]
    validation: tuple[Exchange, ...] = ()
    test: tuple[Exchange, ...] = ()
    taught: tuple[Exchange, ...] = ()  # in the order they were taught
    notes: tuple[Note, ...] = ()  # what was skipped, and how the splits came about
    limits: tuple[Note, ...] = ()  # what the settings left out
    bundled: bool = False

    @cached_property
    def exchanges(self) -> tuple[Exchange, ...]:
        """All that the network learns from. A "row" is a place in this, and teaching never moves one."""
        return self.train + self.taught

    @cached_property
    def is_text(self) -> bool:
        """Plain text has no questions: Dani continues what the user types."""
        return not any(exchange.question for exchange in self.train)

    @property
    def is_small_faq(self) -> bool:
        """Too few phrasings of each answer for the classic network to recognise a new one."""
        return not self.is_text and len(self.train) < min(2000, 6 * len({each.answer for each in self.train}))

    def require_questions(self) -> None:
        if self.is_text:
            raise DaniError("This model continues plain text, so there are no questions to teach it answers to.")

    @cached_property
    def taught_answers(self) -> dict[str, str]:
        """The newest taught answer for each question key."""
        return {question_key(question): answer for question, answer in self.taught if question}

    @cached_property
    def overruled(self) -> frozenset[int]:
        """The rows that a taught answer contradicts. They get no weight in training."""
        if not self.taught:
            return frozenset()
        taught = self.taught_answers
        rows = enumerate(self.exchanges)
        return frozenset(
            row for row, (question, answer) in rows if taught.get(question_key(question), answer) != answer
        )

    def split(self, name: str) -> tuple[Exchange, ...]:
        """One of SPLITS as it stands after teaching: a taught question is no longer held out."""
        exchanges = {"train": self.exchanges, "validation": self.validation, "test": self.test}[name]
        if not self.taught:
            return exchanges
        if name == "train":
            return tuple(exchange for row, exchange in enumerate(exchanges) if row not in self.overruled)
        return tuple(each for each in exchanges if question_key(each.question) not in self.taught_answers)

    def with_taught(self, taught: tuple[Exchange, ...]) -> Self:
        return self if taught == self.taught else replace(self, taught=taught)
