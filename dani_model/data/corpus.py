"""The examples behind a model, split into those it learns from and those it is tested on."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

from dani_model.data.examples import Example, Exchange, as_written, exchanges_in, is_preference
from dani_model.messages import DaniError, Note
from dani_model.tokenizers.roles import Conversation, Role
from dani_model.tokenizers.words import Words, told_apart

SPLITS = ("train", "validation", "test")
GENERATED = "conversations"  # the origin of an exchange in the bundled conversations
OF_A_LESSON = "lesson"  # the name of any corpus that is generated for one
TYPICAL = 6000  # exchanges


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    name: str
    train: Sequence[Example]  # a tuple, or one that is `Deferred`
    validation: tuple[Example, ...] = ()
    test: tuple[Example, ...] = ()
    taught: tuple[Exchange, ...] = ()  # in the order they were taught
    notes: tuple[Note, ...] = ()  # what was skipped, and how the splits came about
    limits: tuple[Note, ...] = ()  # what the settings left out
    bundled: bool = False
    tells_apart: bool = True  # "papa" from "papá", if their answers differ; version 1 did not, and must replay
    earlier: "Corpus | None" = None  # as it stood before the last stage brought its data. Its rows begin `train`.

    def __repr__(self) -> str:
        return f"<Corpus {self.name}: {len(self.examples):,} examples to learn from>"

    @cached_property
    def examples(self) -> tuple[Example, ...]:
        """All that the network learns from. A "row" is a place in this, and teaching never moves one."""
        return (*self.train, *self.taught)

    @property
    def typical(self) -> tuple[Example, ...]:
        """The training split, or enough of it to tell what it is like: generated conversations are all of a kind."""
        return (*self.train[:TYPICAL], *self.taught) if self.generated else self.split("train")

    @property
    def first_row(self) -> int:
        """Of the last stage's own data."""
        return len(self.earlier.examples) if self.earlier else 0

    @property
    def parts(self) -> tuple["Corpus", ...]:
        """The corpus as each stage's data left it, oldest first."""
        return (*self.earlier.parts, self) if self.earlier else (self,)

    def followed_by(self, later: "Corpus") -> "Corpus":
        """With a new stage's data. Preferences are judged by what they do to the held-out examples from before."""
        if later.is_preferences:
            later = replace(later, validation=self.split("validation"), test=self.split("test"), bundled=self.bundled)
        return replace(later, train=(*self.examples, *later.train), earlier=self)

    @property
    def alone(self) -> "Corpus":
        """The last stage's own data."""
        return replace(self, train=self.train[self.first_row :], earlier=None) if self.earlier else self

    @property
    def imitated(self) -> "Corpus":
        """The last part that is not preferences."""
        return self.earlier.imitated if self.earlier and self.is_preferences else self

    @property
    def is_running(self) -> bool:
        """The last stage's data is one text, whose sentences follow on from each other."""
        return bool(as_written(self.train[self.first_row]))

    @property
    def is_preferences(self) -> bool:
        return is_preference(self.train[self.first_row])

    @cached_property
    def is_text(self) -> bool:
        """It has only documents, so a model of it continues what the user types."""
        return not any(isinstance(example, Exchange) for example in self.train)

    @cached_property
    def generated(self) -> bool:
        """It is the bundled conversations or a lesson's, and not the plain exchanges that they grew from."""
        return (self.bundled or self.name == OF_A_LESSON) and self.train[self.imitated.first_row].origin == GENERATED

    @cached_property
    def has_turns(self) -> bool:
        """Whether any reply comes after an earlier one."""
        return any(
            each.history[-1].role != Role.SYSTEM for each in self.train if isinstance(each, Exchange) and each.history
        )

    @cached_property
    def usual_opening(self) -> Conversation:
        """The commonest system prompt, if every exchange of the last stage has one."""
        own = () if self.bundled else exchanges_in(self.train[self.first_row :])
        openings = Counter(each.history[:1] for each in own)
        everywhere = own and all(opening and opening[0].role == Role.SYSTEM for opening in openings)
        return openings.most_common(1)[0][0] if everywhere else ()

    @property
    def taught_as_asked(self) -> tuple[Exchange, ...]:
        return tuple(each if each.history else replace(each, history=self.usual_opening) for each in self.taught)

    @property
    def is_small_faq(self) -> bool:
        """Too few phrasings of each answer for the classic network to recognise a new one."""
        exchanges = exchanges_in(self.train)
        return len(exchanges) < min(2000, 6 * len({each.answer for each in exchanges}))

    def require_questions(self) -> None:
        if self.is_text:
            raise DaniError("This model continues plain text, so there are no questions to teach it answers to.")

    @cached_property
    def distinct_questions(self) -> tuple[str, ...]:
        """Those that fold to the same words and have different answers in one file. Between files, it is a conflict."""
        return () if self.bundled else _distinct_questions(self.train, tuple(each.origin for each in self.train))

    @cached_property
    def _words(self) -> Words:
        return Words(self.distinct_questions if self.tells_apart else None)

    def question_key(self, question: str) -> str:
        """Equal for two spellings of a question, unless this corpus tells them apart."""
        return self._words.key(question)

    def key_of(self, example: Example) -> Hashable:
        """Equal for two examples that set the same task."""
        if isinstance(example, Exchange) and self.distinct_questions:
            return example.history, self.question_key(example.question)
        return example.key

    @cached_property
    def taught_answers(self) -> dict[str, str]:
        """The newest taught answer for each question key."""
        return {self.question_key(each.question): each.answer for each in self.taught if not each.rejected}

    def taught_answer(self, example: Example) -> str | None:
        """What has been taught for its question, whatever was said before that."""
        if not (self.taught and isinstance(example, Exchange)):
            return None
        return self.taught_answers.get(self.question_key(example.question))

    @cached_property
    def overruled(self) -> frozenset[int]:
        """The rows that a taught answer contradicts. They get no weight in training."""
        rows = enumerate(self.examples if self.taught_answers else ())
        own = frozenset(row for row, example in rows if self.taught_answer(example) not in (None, example.text))
        return own | self.earlier.overruled if self.earlier else own

    def split(self, name: str) -> tuple[Example, ...]:
        """One of SPLITS as it stands after teaching: a taught question is no longer held out."""
        examples = {"train": self.examples, "validation": self.validation, "test": self.test}[name]
        if not (self.taught_answers or self.overruled):
            return examples
        if name == "train":
            return tuple(example for row, example in enumerate(examples) if row not in self.overruled)
        return tuple(example for example in examples if self.taught_answer(example) is None)

    def with_taught(self, taught: tuple[Exchange, ...]) -> Self:
        return self if taught == self.taught else replace(self, taught=taught)


@lru_cache(maxsize=2)
def _distinct_questions(train: tuple[Example, ...], origins: tuple[str, ...]) -> tuple[str, ...]:
    """Teaching makes a new corpus with the same rows. Equal rows may differ in `origins`, so the cache needs those."""
    return told_apart(((each.key, each.origin), each.question, each.answer) for each in exchanges_in(train))
