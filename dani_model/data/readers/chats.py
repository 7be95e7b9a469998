"""A conversation, as OpenAI and ShareGPT write it, becomes an exchange for each turn of the user's."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from dani_model.data.readers.collector import NO_QUESTION, NO_REPLY, Collector
from dani_model.data.readers.json_values import Placed, field, text_of
from dani_model.messages import Note

_ROLE_KEYS = ("role", "from", "speaker", "author", "sender", "rol")
_TEXT_KEYS = ("content", "value", "text", "parts", "message", "contenido", "texto", "mensaje")
_USERS = {"user", "human", "prompter", "customer", "usuario", "humano", "cliente"}
_ASSISTANTS = {"assistant", "gpt", "chatgpt", "bot", "model", "ai", "bard", "bing", "agent", "asistente", "dani"}
_BACKSTAGE = {"system", "developer", "tool", "function", "function_call", "observation", "sistema"}
_UNKNOWN_ROLE = Note("The turn's role is neither user nor assistant.")
_NO_TURNS = Note("The chat has no text from the user or the assistant.")


def _role(turn: Any) -> str:
    return text_of(field(turn, _ROLE_KEYS)).strip().lower() if isinstance(turn, dict) else ""


def is_turn(value: Any) -> bool:
    role = _role(value)
    return (role in _USERS or role in _ASSISTANTS or role in _BACKSTAGE) and field(value, _TEXT_KEYS) is not None


def is_chat(value: Any) -> bool:
    return isinstance(value, list) and any(map(is_turn, value))


def read_chat(turns: Iterable[Placed], out: Collector) -> None:
    """Turns in a row from one speaker are joined. System prompts and tool calls are no part of any exchange."""
    spoken: list[tuple[bool, int, str]] = []
    place = 1
    for place, turn in turns:
        role = _role(turn)
        if role in _USERS or role in _ASSISTANTS:
            if not turn.get("tool_calls") or text_of(field(turn, _TEXT_KEYS)):
                spoken.append((role in _USERS, place, text_of(field(turn, _TEXT_KEYS))))
        elif role not in _BACKSTAGE:
            out.skip(place, _UNKNOWN_ROLE)
    if not spoken:
        out.skip(place, _NO_TURNS)
    question = None
    for from_user, group in groupby(spoken, key=lambda turn: turn[0]):
        run = list(group)
        text = " ".join(said for _, _, said in run)
        if from_user:
            place, question = run[0][1], text
        elif question is None:
            out.skip(run[0][1], NO_QUESTION)
        else:
            out.add(place, question, text)
            question = None
    if question is not None:
        out.skip(place, NO_REPLY)
