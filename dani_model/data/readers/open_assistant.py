"""An OpenAssistant export, in trees or flat, becomes each prompt with its best-ranked reply."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from dani_model.data.readers.collector import NO_QUESTION, NO_REPLY, Collector, listed
from dani_model.data.readers.json_values import Placed, text_of
from dani_model.messages import DaniError, Note

_NOT_A_MESSAGE = Note("The record is not an OpenAssistant message.")
_WITHDRAWN = Note("The message was deleted, or rejected in review.")
_OTHER_LANGUAGE = Note("The message is in another language.")
_OUTRANKED = Note("Another reply to the same question ranks higher.")


@dataclass(frozen=True)
class _Message:
    place: int
    id: str
    parent: str
    is_prompt: bool
    text: str
    language: str
    rank: float  # 0 is best.
    withdrawn: bool


def is_export(value: Any) -> bool:
    message = _root(value)
    return (
        isinstance(message, dict) and message.get("role") == "prompter" and bool({"message_id", "replies"} & {*message})
    )


def read_export(records: Sequence[Placed], language: str | None, out: Collector) -> None:
    messages = list(_messages(records, out))
    language = _choose_language(messages, language, out)
    prompts, replies = [], defaultdict(list)
    for message in messages:
        if message.withdrawn:
            out.skip(message.place, _WITHDRAWN)
        elif message.language != language:
            out.skip(message.place, _OTHER_LANGUAGE)
        elif message.is_prompt:
            prompts.append(message)
        else:
            replies[message.parent].append(message)
    for prompt in prompts:
        ranked = sorted(replies.pop(prompt.id, []), key=lambda reply: reply.rank)
        if ranked:
            out.add(prompt.place, prompt.text, ranked[0].text)
        else:
            out.skip(prompt.place, NO_REPLY)
        for reply in ranked[1:]:
            out.skip(reply.place, _OUTRANKED)
    for orphans in replies.values():
        for reply in orphans:
            out.skip(reply.place, NO_QUESTION)


def _root(record: Any) -> Any:
    return record["prompt"] if isinstance(record, dict) and isinstance(record.get("prompt"), dict) else record


def _messages(records: Sequence[Placed], out: Collector) -> Iterator[_Message]:
    """Every message, each before its replies."""
    waiting = [(place, _root(record), "") for place, record in reversed(records)]
    while waiting:
        place, record, parent = waiting.pop()
        if not isinstance(record, dict) or record.get("role") not in ("prompter", "assistant"):
            out.skip(place, _NOT_A_MESSAGE)
            continue
        message = _Message(
            place=place,
            id=text_of(record.get("message_id")) or f"#{id(record)}",
            parent=parent or text_of(record.get("parent_id")),
            is_prompt=record["role"] == "prompter",
            text=text_of(record.get("text")),
            language=_language(text_of(record.get("lang"))),
            rank=_rank(text_of(record.get("rank"))),
            withdrawn=record.get("deleted") in (True, "1") or record.get("review_result") in (False, "0", "0.0"),
        )
        yield message
        if isinstance(record.get("replies"), list):
            waiting += [(place, reply, message.id) for reply in reversed(record["replies"])]


def _rank(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.inf


def _language(code: str) -> str:
    """A region makes no difference: es-MX is es."""
    return code.strip().lower().replace("_", "-").partition("-")[0]


def _choose_language(messages: list[_Message], wanted: str | None, out: Collector) -> str:
    counts = Counter(message.language for message in messages if not message.withdrawn)
    found = [code for code, _ in counts.most_common()]
    if wanted and _language(wanted) not in counts:
        raise DaniError(
            "It has no messages in “{language}”. Give --data-language one of these: {languages}.",
            language=listed([wanted]),
            languages=listed(found),
        )
    if wanted:
        return _language(wanted)
    chosen = "es" if "es" in counts else next(iter(found), "")
    if len(found) > 1:
        out.notes.append(
            Note(
                "Only the messages in “{language}” were read. --data-language chooses among: {languages}.",
                language=listed([chosen]),
                languages=listed(found),
            )
        )
    return chosen
