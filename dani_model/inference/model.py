"""A language model: all that it takes to chat, and nothing of how it was trained."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple, Self

from dani_model.data.corpus import Corpus
from dani_model.inference.sampling import MOST_TOKENS
from dani_model.networks.protocol import Network
from dani_model.settings import Settings
from dani_model.tokenizers.protocol import Tokenizer
from dani_model.tokenizers.roles import Conversation, Role
from dani_model.tokenizers.templates import Prompt, PromptToken, RunningText, Template
from dani_model.tokenizers.vocabulary import Vocabulary

USUAL_CAP = 256  # tokens in a reply, where there are no training replies to go by


class Piece(NamedTuple):
    text: str
    id: int


@dataclass(frozen=True, eq=False, repr=False)
class LanguageModel:
    """A network with its tokenizer and chat template. The weights are read-only, so any thread may use one."""

    network: Network
    template: Template
    continues: bool = False  # it goes on from what is typed, and does not answer
    corpus: Corpus | None = None  # what it learnt from, if that is at hand

    def __repr__(self) -> str:
        return f"<Language model {self.name}: {self.network.size:,} weights>"

    @property
    def name(self) -> str:
        return self.settings.model

    @property
    def epoch(self) -> float | None:
        """How far its training had got, if that is known."""
        return None

    @property
    def settings(self) -> Settings:
        return self.network.settings

    @property
    def vocabulary(self) -> Vocabulary:
        return self.network.vocabulary

    @property
    def tokenizer(self) -> Tokenizer:
        return self.vocabulary.tokenizer

    @cached_property
    def nbytes(self) -> int:
        return sum(weight.nbytes for weight in self.network.weights.values())

    @property
    def samples(self) -> bool:
        """By default, as one that was trained here on plain text does."""
        return self.continues and self.corpus is not None

    @property
    def is_endless(self) -> bool:
        """It read one long text, so nothing that it writes ever ends."""
        return isinstance(self.template, RunningText)

    @property
    def remembers(self) -> bool:
        """Whether it reads earlier turns. They would only derail a network that never met any in training."""
        return self.template.remembers and not self.continues and (self.corpus is None or self.corpus.has_turns)

    @property
    def length_cap(self) -> int:
        if self.is_endless:
            return self.settings.context
        return _length_cap(self.corpus, self.tokenizer) if self.corpus else USUAL_CAP

    def tokenize(self, text: str) -> list[Piece]:
        """How it cuts a text that it writes. A token that the vocabulary lacks has the id of "<unknown>"."""
        tokens = self.tokenizer.split(text)
        return list(map(Piece, map(self.tokenizer.spell, tokens), self.vocabulary.ids_of(tokens)))

    def prompt(self, question: str, history: Conversation = ()) -> Prompt:
        """What the network reads before it writes. Text to be continued is no part of that: it begins the reply."""
        if self.continues:
            spell = self.tokenizer.spell
            opening = (PromptToken(spell(each), each, True, Role.TEXT, control=True) for each in self.template.opening)
            return Prompt(tuple(opening), dropped=len(history))
        prompt = self._prompt_as_in_training(question, history)
        spells = self.network.reads_spelling
        tokens = (each if each.known else each._replace(spelt=spells(each.token)) for each in prompt.tokens)
        return prompt._replace(tokens=tuple(tokens))

    def _prompt_as_in_training(self, question: str, history: Conversation) -> Prompt:
        turns = {place: turn for place, turn in enumerate(history) if self.remembers or turn.role == Role.SYSTEM}
        unread = len(history) - len(turns)
        if self.template.remembers and self.corpus and not (history and history[0].role == Role.SYSTEM):
            turns = dict(enumerate(self.corpus.usual_opening, -1)) | turns
        prompt = self.template.prompt(self.vocabulary, tuple(turns.values()), question, self.settings.context)
        places = [*turns, len(history), -1]  # a system prompt that the user did not give is turn -1
        tokens = tuple(each._replace(turn=places[each.turn]) for each in prompt.tokens)
        return prompt._replace(tokens=tokens, dropped=prompt.dropped + unread)

    def silencing(self, units: frozenset[int]) -> Self:
        """A view of the same weights with those units held at zero."""
        return self if units == self.network.silenced else replace(self, network=replace(self.network, silenced=units))


@lru_cache(maxsize=4)
def _length_cap(corpus: Corpus, tokenizer: Tokenizer) -> int:
    """A quarter more than the longest replies in training, so that every one of them fits."""
    longest = sorted({example.text for example in corpus.typical}, key=lambda text: (len(text), text))
    most = max(len(tokenizer.split(text)) for text in longest[-2000:])
    return min(MOST_TOKENS, most + most // 4 + 4)
