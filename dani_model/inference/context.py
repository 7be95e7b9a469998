"""The context window: how much of a conversation a model can still see."""

import re
from dataclasses import dataclass

from dani_model.inference.model import LanguageModel
from dani_model.messages import DaniError, Note
from dani_model.text import fold
from dani_model.tokenizers.roles import Conversation, Role
from dani_model.tokenizers.templates import room_for_prompt

_FOLLOW_UP = re.compile(
    r"\W*(y|and|what about) |.*\b(como me llamo|mi nombre\W*$|te (dije|he dicho)|acabo de decir|what.?i?s my name)"
)


@dataclass(frozen=True)
class Window:
    used: int  # tokens, with those of the template
    room: int  # the context, less what is kept for the reply
    dropped: int  # the oldest questions that no longer fit, each with its reply


def why_one_turn(model: LanguageModel) -> Note:
    """For a model that does not remember."""
    if model.continues:
        return Note("This model continues text, so it holds no conversation.")
    if model.template.remembers:
        return Note("This GPT learnt from no conversations, so it reads one message at a time.")
    return Note("This model reads one message at a time. The GPT follows a conversation.", remedy="model")


def require_memory(model: LanguageModel) -> None:
    if not model.remembers:
        why = why_one_turn(model)
        raise DaniError(why.template, **why.details)


def window(model: LanguageModel, history: Conversation, question: str = "") -> Window:
    """What the model would read if it were asked that next."""
    tokens = model.prompt(question, history).tokens
    seen = {token.turn for token in tokens}
    dropped = sum(turn.role == Role.USER and place not in seen for place, turn in enumerate(history))
    return Window(len(tokens), room_for_prompt(model.settings.context), dropped)


def is_follow_up(question: str) -> bool:
    """Whether it plainly leans on an earlier turn. It decides only whether to give advice."""
    return bool(_FOLLOW_UP.match(fold(question[:200])))
