"""A published model's chat template: the system prompt and the hidden tokens that it puts around each turn."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

from dani_model.messages import DaniError
from dani_model.pretrained.sandbox import render
from dani_model.pretrained.tokenizer import PublishedTokenizer
from dani_model.tokenizers.roles import Conversation, Role, Turn
from dani_model.tokenizers.templates import Prompt, PromptToken, Template, room_for_prompt
from dani_model.tokenizers.vocabulary import Vocabulary

# Two noncharacters go around what each turn says, with its place, to tell it from what the template adds.
_MARKED = re.compile("\ufdd0([0-9]+):([^\ufdd0\ufdd1]*)\ufdd1")
_MARKS = re.compile("\ufdd0(?:[0-9]+:)?|\ufdd1")
LONGEST_TOKEN = 64  # characters; more text than this many to a token of context is never tokenised


class Frame(NamedTuple):
    """A template's hidden text, in a form that is easy to edit."""

    before_system: str
    before_question: str  # the first
    before_reply: str
    after_reply: str  # up to the next question

    def around(self, turns: Conversation) -> str:
        system = "".join(turn.text for turn in turns if turn.role == Role.SYSTEM)
        after = {Role.USER: self.before_reply, Role.ASSISTANT: self.after_reply}
        said = "".join(turn.text + after[turn.role] for turn in turns if turn.role in after)
        return self.before_system + system + self.before_question + said


@dataclass(frozen=True, eq=False)
class ChatTemplate(Template):
    tokenizer: PublishedTokenizer
    source: str = ""  # Jinja; a base model has none
    variables: Mapping[str, str] = field(default_factory=dict)  # bos_token and the like
    system: str | None = None  # the user's system prompt, in place of the template's own
    frame: Frame | None = None  # the user's hidden text, likewise

    @property
    def opening(self) -> tuple[str, ...]:
        return self.tokenizer.opening

    @cached_property
    def own_system(self) -> str:
        """The system prompt that the template writes when it is given none."""
        asked = Turn(Role.USER, "?")
        try:
            before, _, after = self._rendered((Turn(Role.SYSTEM, "\ufdd1"), asked)).partition("\ufdd1")
        except DaniError:  # some take none
            return ""
        found = re.fullmatch(f"{re.escape(before)}(.*){re.escape(after)}", self._rendered((asked,)), re.DOTALL)
        return found[1] if found else ""

    @cached_property
    def own_frame(self) -> Frame:
        roles = (Role.SYSTEM, Role.USER, Role.ASSISTANT, Role.USER)
        hidden = self._rendered(tuple(Turn(role, "\ufdd1") for role in roles)).split("\ufdd1")
        if len(hidden) != len(roles) + 1:
            raise DaniError("This template does not write each turn once, so its hidden tokens cannot be edited.")
        return Frame(hidden[0], hidden[1], hidden[4], hidden[3])

    def edited(self, system: str, frame: Frame) -> Self:
        """What is left as the model has it is still written by the model's own template."""
        return replace(
            self, system=None if system == self.own_system else system, frame=None if frame == self.own_frame else frame
        )

    def prompt(self, vocabulary: Vocabulary, history: Conversation, question: str, context: int) -> Prompt:
        """When it is too long, the oldest turns go, then the end of the system prompt, then that of the question."""
        room, most = room_for_prompt(context), LONGEST_TOKEN * context
        turns = {place: Turn(role, text[:most]) for place, (role, text) in enumerate((*history, (Role.USER, question)))}
        first = int(turns[0].role == Role.SYSTEM)
        system = self.own_system if self.system is None else self.system
        if not first and (system or self.own_system):
            turns = {-1: Turn(Role.SYSTEM, system[:most]), **turns}

        def keeping(start: int) -> list[PromptToken]:
            return self._tokens(
                vocabulary, {place: turn for place, turn in turns.items() if not first <= place < start}
            )

        start = len(history)
        tokens = keeping(start)
        for earlier in reversed(range(first, len(history))):
            if turns[earlier].role == Role.USER:
                if len(longer := keeping(earlier)) > room:
                    break
                start, tokens = earlier, longer

        said = [at for at, token in enumerate(tokens) if not token.control]
        said.sort(key=lambda at: (tokens[at].role != Role.SYSTEM, -at))
        gone = set(said[: max(0, len(tokens) - room)])
        cut = sum(tokens[at].role == Role.USER for at in gone) + -(-len(question[most:]) // LONGEST_TOKEN)
        kept = [token for at, token in enumerate(tokens) if at not in gone][-room:]
        stop = vocabulary.tokens[vocabulary.stops[0]]  # for a template that leaves the network nothing to read
        return Prompt(tuple(kept or [PromptToken(stop, stop, True, Role.TEXT, control=True)]), cut, start - first)

    def _tokens(self, vocabulary: Vocabulary, turns: dict[int, Turn]) -> list[PromptToken]:
        """The text is cut as one, as in the model's training; each token is then traced to its turn."""
        marked = tuple(Turn(role, _marked(place, text)) for place, (role, text) in turns.items())
        written = self.frame.around(marked) if self.frame else self._rendered(marked)
        text, owners, parts = "", [], _MARKED.split(written)
        for hidden, place, said in zip(parts[::3], [*parts[1::3], ""], [*parts[2::3], ""], strict=True):
            hidden, owner = _MARKS.sub("", hidden), int(place) - 1 if place and int(place) - 1 in turns else None
            text += hidden + said
            owners += [(owner, True)] * len(hidden) + [(owner, False)] * len(said)

        tokens: list[PromptToken] = []
        for token, start, stop in self.tokenizer.placed(text):
            place, control = min(owners[start:stop] or owners[start - 1 : start], key=lambda owner: owner[1])
            if control and vocabulary.ids[token] in vocabulary.stops and tokens and not tokens[-1].control:
                place = tokens[-1].turn  # it closes that turn; other hidden text opens the next
            role, turn = (Role.ASSISTANT, max(turns)) if place is None else (turns[place].role, place)
            pieces = [token] if control else self.tokenizer.as_text(token)
            tokens += [PromptToken(self.tokenizer.spell(each), each, True, role, turn, control) for each in pieces]
        return tokens

    def _rendered(self, turns: Conversation) -> str:
        messages = [{"role": turn.role.name.lower(), "content": turn.text} for turn in turns]
        # Qwen3 would otherwise spend the whole reply on thinking aloud.
        return render(
            self.source, **self.variables, messages=messages, add_generation_prompt=True, enable_thinking=False
        )


def _marked(place: int, text: str) -> str:
    """White space stays outside the marks, where the template can trim it."""
    text = _MARKS.sub("", text)
    return text.replace(said, f"\ufdd0{place + 1}:{said}\ufdd1", 1) if (said := text.strip()) else text
