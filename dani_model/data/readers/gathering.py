"""The one step from records to exchanges, each with the turns before it."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, islice
from typing import Any

from dani_model.data.examples import Exchange
from dani_model.data.readers import headers, limits, quiz
from dani_model.data.readers.collector import Collector, listed
from dani_model.data.readers.limits import MAX_CHARACTERS, MAX_CONVERSATION
from dani_model.data.readers.markup import unformatted
from dani_model.data.readers.records import TEXT_KEYS, Columns, Record, text_of, turn, under
from dani_model.data.remarks import Remark
from dani_model.messages import DaniError
from dani_model.text import clean
from dani_model.tokenizers.roles import Conversation, Role, Turn

_ROLE_KEYS = ("role", "from", "speaker", "author", "sender", "rol")
_SPEAKERS = {
    "system": "system developer sistema",
    "user": "user human prompter customer usuario humano cliente",
    "assistant": "assistant gpt chatgpt bot model ai bard bing agent asistente dani",
    "tool": "tool function function_call observation",
}
_ROLES = {name: role for role, names in _SPEAKERS.items() for name in names.split()}
_TRANSCRIPT = re.compile(r"\n\n(Human|Assistant): ")
_CODE = re.compile(r"(?i:true|false)|[a-eA-E01]|[\da-f-]{24,}|([a-zA-Z]+)(?:(?:_[a-zA-Z\d]+)+|-?\d+)")


def _role(value: Any) -> str | None:
    return _ROLES.get(text_of(under(value, _ROLE_KEYS)).strip().lower()) if isinstance(value, dict) else None


def is_turn(value: Any) -> bool:
    return _role(value) is not None and any(key.lower() in TEXT_KEYS for key in value)


def is_chat(value: Any) -> bool:
    return isinstance(value, list) and any(map(is_turn, value))


def gather(records: Iterable[Record], out: Collector) -> None:
    held = list(islice(records, limits.MAX_EXCHANGES + 1))
    limits.check_rows(len(held))
    replies = [values[columns.answer] for _, values, columns in held]
    maybe = (at for at, record in enumerate(held) if record.columns.options or _may_be_key(replies[at]))
    quizzes = {at: found for at in maybe if (found := quiz.quiz_of(held[at]))}
    for at, reply in zip(quizzes, quiz.replies(list(quizzes.values()), out.options.first_option), strict=True):
        replies[at] = reply
    if held and held[0].columns.question and not (out.options.answer_column or any(replies[at] for at in quizzes)):
        _require_words(replies, held[0].columns)
        if key := quiz.unnamed_key(held):
            raise DaniError(
                "It looks like a quiz in which “{key}” points to the right option. Name that column, or the one with"
                " the replies to learn the first of each.",
                key=listed([key]),
                remedy="answer_column",
            )
    for at, (record, reply) in enumerate(zip(held, replies, strict=True)):
        if not reply and at in quizzes:
            out.skip(record.place, Remark.NO_RIGHT_OPTION)
        else:
            _take(record, reply, out)


def _may_be_key(reply: Any) -> bool:
    return not isinstance(reply, str) or len(reply) == 1


def _require_words(replies: Sequence[Any], columns: Columns) -> None:
    """Under a header that says “answer”, `O2` and `B12` are answers, and only `resp_1` and `resp_2` are ids."""
    name = columns.names[columns.answer]
    is_key = len(columns.names) > 4 and headers.named(headers.RIGHT, [name])  # Its options have names that are unknown.
    pattern = re.compile(f"{_CODE.pattern}|[2-5]") if is_key else _CODE
    if not all(pattern.fullmatch(text) for reply in replies if (text := text_of(reply).strip())):
        return
    codes = [code for reply in replies if (code := pattern.fullmatch(text_of(reply).strip()))]
    alike = len({code[1] for code in codes}) == 1 or 0 < headers.likeness(name, headers.ANSWER) <= headers.POSSIBLE
    if (alike and len(codes) > 2) or any(code[0].lower() in ("true", "false") for code in codes):
        raise DaniError(
            "Its replies would be booleans, letters or ids ({examples}), not words."
            " Name the column with the replies, or this one to learn them all the same.",
            examples=listed(dict.fromkeys(code[0] for code in codes), 3),
            remedy="answer_column",
        )


def _take(record: Record, reply: Any, out: Collector) -> None:
    place, values, columns = record
    asked = values[columns.question[0]] if columns.question else None
    if not isinstance(reply, str) and not is_chat(reply) and columns.names[columns.answer].lower().endswith("s"):
        choices = reply.get("text") if isinstance(reply, dict) else reply
        reply, *others = choices if isinstance(choices, list) and choices else [reply]
        for _ in others:
            out.skip(place, Remark.LATER_REPLY)
    if out.rejected == "required" or (columns.extras and any(map(record.extra, columns.extras))):
        _take_chat(record, asked, reply, out)
    elif isinstance(asked, str) and isinstance(reply, str) and len(columns.question) == 1 and not columns.keywords:
        out.add(place, *unformatted(asked, reply))  # Most records need no more than this.
    elif _turns(asked) or _turns(reply):
        _take_chat(record, asked, reply, out)
    elif not columns.question:
        out.add(place, None, text_of(reply))
    else:
        phrasings = re.split("[,;|]", asked) if isinstance(asked, str) and columns.keywords else asked
        if not isinstance(phrasings, list) or not phrasings or _is_part(phrasings[0]):
            phrasings = [asked]  # One text, perhaps in parts.
        answer = text_of(reply)
        for phrasing in phrasings:
            out.add(place, *unformatted(_question(record, phrasing), answer))


def _is_part(value: Any) -> bool:
    return isinstance(value, dict) and "type" in value


def _question(record: Record, asked: Any) -> str:
    details = record.columns.question[1:]
    return " ".join([text_of(asked), *(text_of(record.values[at]) for at in details)]) if details else text_of(asked)


def _turns(value: Any) -> list[Any]:
    """The messages in a value: a list of them, one, an object around them, or a transcript."""
    if isinstance(value, str) and _TRANSCRIPT.match(value):
        parts = _TRANSCRIPT.split(value)
        return [turn(role, text) for role, text in zip(parts[1::2], parts[2::2], strict=True)]
    value = value.get("messages", [value]) if isinstance(value, dict) else value
    return value if is_chat(value) else []


def _take_chat(record: Record, asked: Any, reply: Any, out: Collector) -> None:
    place, earlier = record.place, record.extra("history")
    if record.extra("tools"):
        out.skip(place, Remark.TOOLS)
    ending = _turns(reply) or [turn("assistant", reply)]
    turns = [turn("system", record.extra("system")), *_turns(earlier)]
    for pair in earlier if isinstance(earlier, list) else []:
        if isinstance(pair, list) and len(pair) == 2 and pair[0] in ("system", "user", "assistant"):
            turns.append(turn(pair[0], pair[1], learnt=False))  # As a taught choice has them.
        elif isinstance(pair, list) and len(pair) == 2:
            turns += [turn("user", pair[0]), turn("assistant", pair[1])]
    if record.columns.question and not any(_role(each) == "user" for each in ending):  # Else it repeats the prompt.
        turns += _turns(asked) or [turn("user", _question(record, asked))]
    last, rejected = _chat(place, [*turns, *ending], out), record.extra("rejected")
    rejected = text_of((_turns(rejected) or [rejected])[-1])
    if out.rejected == "skipped" or (out.rejected == "kept" and not rejected):
        if rejected:
            out.skip(place, Remark.REJECTED)
    elif not last or not clean(rejected):
        out.skip(place, Remark.NO_PREFERENCE)
    elif len(last.question) + len(rejected) > MAX_CHARACTERS:
        out.skip(place, Remark.TOO_LONG)
    elif clean(rejected) == last.answer:
        out.skip(place, Remark.NO_DIFFERENCE)
    else:
        out.prefer(last, clean(rejected))


def _chat(place: int, turns: list[Any], out: Collector) -> Exchange | None:
    """Takes each exchange and returns the last. Turns in a row from one speaker are joined."""
    spoken = []
    for message in turns:
        role = _role(message)
        said = text_of(under(message, TEXT_KEYS)) if role else ""
        if role is None:
            out.skip(place, Remark.UNKNOWN_ROLE)
        elif role == "tool" or (not said and (message.get("tool_calls") or message.get("function_call"))):
            out.skip(place, Remark.TOOLS)
        elif said or role != "system":
            own = message.get("place")
            spoken.append((role, said, own if isinstance(own, int) else place, message.get("weight")))
    if all(role == "system" for role, *_ in spoken):
        out.skip(place, Remark.NO_TURNS)
    system: Conversation = ()
    history, question, last = system, None, None
    for role, group in groupby(spoken, key=lambda each: each[0]):
        _, texts, places, weights = zip(*group, strict=True)
        text, last = " ".join(texts), None
        if role == "user":
            question, place = text, places[0]
        elif role == "system":
            history = system = (Turn(Role.SYSTEM, clean(text)),) if len(text) <= MAX_CHARACTERS else ()
            if not system:
                out.skip(places[0], Remark.TOO_LONG)
        elif question is None:
            out.skip(places[0], Remark.NO_QUESTION)
        else:
            if {0, "0", "0.0"}.isdisjoint(weight for weight in weights if isinstance(weight, int | str)):
                heard = last = out.add(place, question, text, history)
            else:
                fits = len(question) + len(text) <= MAX_CHARACTERS and clean(question) and clean(text)
                heard = Exchange(clean(question), clean(text), history) if fits else None
                if weights[-1] != 0:  # A parser's own context was counted where it was learnt.
                    out.skip(place, Remark.UNWEIGHTED)
            full = len(history) >= 2 * (MAX_CONVERSATION - 1)
            history, question = heard.conversation if isinstance(heard, Exchange) and not full else system, None
    if question is not None:
        out.skip(place, Remark.NO_REPLY)
    return last if isinstance(last, Exchange) else None
