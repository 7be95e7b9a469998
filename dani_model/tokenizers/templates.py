"""Chat templates: how a conversation is laid out as the tokens that a network reads before it replies."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from dani_model.tokenizers.protocol import Tokenizer
from dani_model.tokenizers.roles import Conversation, Role, Turn
from dani_model.tokenizers.vocabulary import CONTROL_TOKENS, END, START, Vocabulary


class PromptToken(NamedTuple):
    text: str  # as it is shown
    token: str  # as the network reads it, which may be folded
    known: bool
    role: Role = Role.USER
    turn: int = 0  # its place in the history; one past the last for the question
    control: bool = False  # the template put it there
    spelt: bool = False  # it is unknown as a word, but the network reads its letters


class Prompt(NamedTuple):
    tokens: tuple[PromptToken, ...]
    cut: int = 0  # the question's tokens that did not fit the context
    dropped: int = 0  # earlier turns that the network does not see


class Template(ABC):
    """Enough to chat with a model."""

    remembers: ClassVar[bool] = True  # whether earlier turns are read

    @property
    def opening(self) -> tuple[str, ...]:
        """The tokens before a document."""
        return ()

    @abstractmethod
    def prompt(self, vocabulary: Vocabulary, history: Conversation, question: str, context: int) -> Prompt:
        """At most `context` tokens."""


class TrainingTemplate(Template):
    """One that a model can be trained on, too. A conversation is its history, a question, a reply and END."""

    @abstractmethod
    def first_vocabulary(self, tokenizer: Tokenizer) -> Vocabulary:
        """Before any data is seen."""

    @abstractmethod
    def question(self, tokenizer: Tokenizer, text: str) -> list[str]:
        """All that comes between the history and the reply."""

    def room(self, context: int) -> int:
        """How much of the context a prompt may take."""
        return context

    def shortened(self, question: list[str], context: int) -> list[str]:
        return question[:context]

    def history(self, tokenizer: Tokenizer, turns: Conversation, room: int) -> dict[int, list[str]]:
        """The tokens of each turn that fits, by its place."""
        return {}


@dataclass(frozen=True)
class OneTurn(TrainingTemplate):
    """Only the last question, folded. The network itself keeps it apart from the reply."""

    remembers = False

    def first_vocabulary(self, tokenizer: Tokenizer) -> Vocabulary:
        return Vocabulary(tokenizer, CONTROL_TOKENS + tokenizer.table())

    def question(self, tokenizer: Tokenizer, text: str) -> list[str]:
        return [token for token, _ in tokenizer.split_question(text)]

    def prompt(self, vocabulary: Vocabulary, history: Conversation, question: str, context: int) -> Prompt:
        split = vocabulary.tokenizer.split_question(question)
        tokens = (PromptToken(text, each, each in vocabulary.ids, turn=len(history)) for each, text in split[:context])
        return Prompt(tuple(tokens), max(0, len(split) - context), len(history))


def room_for_prompt(context: int) -> int:
    return max(2, context - context // 4)  # the rest is for the reply


LINE_BREAK = "\n"  # what is read before a running text
ROLE_TOKENS = {Role.SYSTEM: "<system>", Role.USER: "<user>", Role.ASSISTANT: "<assistant>"}


@dataclass(frozen=True)
class RoleTokens(TrainingTemplate):
    """One stream: <system>…<user>…<assistant>…<end><user>…<assistant>. When it is full, the oldest turns go."""

    @property
    def opening(self) -> tuple[str, ...]:
        return (CONTROL_TOKENS[START],)

    def first_vocabulary(self, tokenizer: Tokenizer) -> Vocabulary:
        tokens = (*CONTROL_TOKENS, *ROLE_TOKENS.values(), *tokenizer.table())
        return Vocabulary(tokenizer, tokens, outputs=tuple(range(len(tokens))))

    def question(self, tokenizer: Tokenizer, text: str) -> list[str]:
        return [*self._turn(tokenizer, Turn(Role.USER, text)), ROLE_TOKENS[Role.ASSISTANT]]

    def room(self, context: int) -> int:
        return room_for_prompt(context)

    def shortened(self, question: list[str], context: int) -> list[str]:
        return question[:-1][: self.room(context) - 1] + question[-1:]

    def history(self, tokenizer: Tokenizer, turns: Conversation, room: int) -> dict[int, list[str]]:
        kept: dict[int, list[str]] = {}
        first = int(bool(turns) and turns[0].role == Role.SYSTEM)
        if first:  # a system prompt outlasts the turns, but gives way to the question
            kept[0] = self._turn(tokenizer, turns[0])[:room]
            room -= len(kept[0])
        for place in reversed(range(first, len(turns))):
            tokens = self._turn(tokenizer, turns[place])
            if (room := room - len(tokens)) < 0:
                if turns[place].role == Role.USER:
                    kept.pop(place + 1, None)  # a reply goes with its question
                break
            kept[place] = tokens
        return {place: tokens for place, tokens in sorted(kept.items()) if tokens}

    def prompt(self, vocabulary: Vocabulary, history: Conversation, question: str, context: int) -> Prompt:
        tokenizer = vocabulary.tokenizer
        whole = self.question(tokenizer, question)
        asked = self.shortened(whole, context)
        turns = self.history(tokenizer, history, self.room(context) - len(asked))
        roles, controls = [*(turn.role for turn in history), Role.USER], {*CONTROL_TOKENS, *ROLE_TOKENS.values()}
        tokens = [
            PromptToken(tokenizer.spell(token), token, token in vocabulary.ids, roles[place], place, token in controls)
            for place, turn in (*turns.items(), (len(history), asked))
            for token in turn
        ]
        tokens[-1] = tokens[-1]._replace(role=Role.ASSISTANT)
        return Prompt(tuple(tokens), len(whole) - len(asked), len(history) - len(turns))

    def _turn(self, tokenizer: Tokenizer, turn: Turn) -> list[str]:
        ending = [CONTROL_TOKENS[END]] * (turn.role == Role.ASSISTANT)
        return [ROLE_TOKENS[turn.role], *tokenizer.split(turn.text), *ending]


@dataclass(frozen=True)
class RunningText(RoleTokens):
    """For a model that read one long text. It never met a start token, so what it continues begins a new line."""

    line_break: tuple[str, ...]

    @property
    def opening(self) -> tuple[str, ...]:
        return self.line_break
