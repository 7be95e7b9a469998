"""Exports whose messages are not yet in conversations: WhatsApp's, ChatGPT's and OpenAssistant's."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Any

from dani_model.data.readers.collector import Collector, find, listed
from dani_model.data.readers.limits import MAX_CONVERSATION
from dani_model.data.readers.records import WHOLE, Placed, Record, text_of, turn
from dani_model.data.remarks import Remark
from dani_model.messages import DaniError

PAUSE = timedelta(hours=6)
STAMP = re.compile(  # iOS writes [3/2/24, 10:00:00] and Android 3/2/24 10:00 a. m. -
    r"^\u200e?\[?(\d{1,4})[-/.](\d\d?)[-/.](\d{1,4}),?\s(?:[a-zà ]{1,6}\s)?(\d\d?)[:.](\d\d)(?:[:.]\d\d)?"
    r"\s?(?:([ap])\.?\s?m\.?|de la \w+|in the \w+|at night)?(?:\]|\s[-–])\s",
    re.MULTILINE | re.IGNORECASE,
)
_NOTICE = re.compile(  # iOS starts its own words with a left-to-right mark.
    r"\u200e.*|<[^<>]*(omit|adjunt|attach)[^<>]*>|null|(\w+ ){1,3}omit(ted|id[oa])|(ubicación|location): http.*"
    r"|(se eliminó|eliminaste) este mensaje\.?|este mensaje fue eliminado\.?"
    r"|(this message was|you) deleted( this message)?\.?|(video)?llamada (de \w+ )?perdida|missed \w+ call"
    r"|(ENCUESTA|POLL):.*|.{0,40}(cifrados de extremo|end-to-end encrypted).*",
    re.IGNORECASE | re.DOTALL,
)
_ASIDE = re.compile(
    r"\A.*\((archivo adjunto|file attached)\)|\u200e<[^<>]*>|<(Se editó este mensaje|This message was edited)\.?>"
)
_CITATION = re.compile("\ue200[^\ue200\ue201]*\ue201|[\ue200-\ue206]|【[^【】]*†[^【】]*】")


def whatsapp(text: str, out: Collector) -> Iterator[Record]:
    """One person replies, and everyone else asks. A long pause ends a conversation, unless it ends in the reply."""
    stamps, line, messages = list(STAMP.finditer(text)), 1, []
    for stamp, end, time in zip(stamps, [*(each.start() for each in stamps[1:]), None], _times(stamps), strict=False):
        name, colon, said = text[stamp.end() : end].replace("\xa0", " ").partition(": ")
        said = _ASIDE.sub("", said).strip()
        if colon and said and re.fullmatch('[^\n"“]{1,50}', name) and not _NOTICE.fullmatch(said):
            messages.append((line, time, name.strip("\u200e\u202a\u202c~\u202f "), said))
        else:
            out.skip(line, Remark.NOT_SAID)
        line += text.count("\n", stamp.start(), end)
    people = [name for name, _ in Counter(name for _, _, name, _ in messages).most_common()]
    if len(people) < 2:
        raise DaniError("It is not a WhatsApp chat between two or more people.")
    asking = Counter(name for _, _, name, said in messages if "?" in said).most_common(1)
    replier = next(name for name in people if name != (asking[0][0] if asking else messages[0][2]))
    if wanted := out.options.answer_column:
        if (at := find(wanted, people)) is None:
            raise DaniError(
                "Nobody in it is “{name}”. Name one of these: {names}.", name=listed([wanted]), names=listed(people)
            )
        replier = people[at]
    out.notes += [Remark.PRIVATE(), Remark.REPLIER(name=listed([replier]), names=listed(people))]
    chat: list[dict[str, Any]] = []
    for before, (line, time, name, said) in zip([messages[0], *messages], messages, strict=False):
        if time - before[1] > PAUSE and not (name == replier != before[2]):
            yield Record(line, [chat], WHOLE)
            chat = []
        chat.append(turn("assistant" if name == replier else "user", said, line))
    yield Record(line, [chat], WHOLE)


def _times(stamps: Sequence[re.Match[str]]) -> list[datetime]:
    """Day first, month first or year first: whichever order makes time jump least."""
    readings = []
    for year, month, day in ((3, 2, 1), (3, 1, 2), (1, 2, 3)):
        with suppress(ValueError):
            readings.append([
                datetime(2000 + int(at[year][-2:]), int(at[month]), int(at[day]), minute=int(at[5]))
                + timedelta(hours=int(at[4]) % 12 + 12 * (at[6] in "pP") if at[6] else int(at[4]))
                for at in stamps
            ])  # fmt: skip
    return min(
        readings,
        key=lambda times: sum(abs(b - a).days for a, b in pairwise(times)),
        default=[datetime.min] * len(stamps),
    )


def is_chatgpt(value: Any) -> bool:
    return (
        isinstance(value, dict)
        and isinstance(value.get("mapping"), dict)
        and bool({"current_node", "title"} & {*value})
    )


def chatgpt(place: int, chat: dict[str, Any], out: Collector) -> Record:
    """A chat is a tree. What its user last saw is the path from the current node up to the root."""
    nodes = {key: node for key, node in chat["mapping"].items() if isinstance(node, dict)}
    at, turns = text_of(chat.get("current_node")) or next(reversed(nodes), ""), []
    while node := nodes.pop(at, None):
        at = text_of(node.get("parent"))
        match node.get("message"):
            case {"metadata": {"is_visually_hidden_from_conversation": True}}:
                pass
            case {"author": {"role": str(role)}, "content": {"parts": list(parts)}, **rest}:
                said = _CITATION.sub("", text_of(parts))
                if said.strip():
                    turns.append(turn(role if rest.get("recipient") in (None, "all") else "tool", said, place))
            case {"author": _}:
                turns.append(turn("tool", "", place))
    for _ in nodes:
        out.skip(place, Remark.ABANDONED)
    return Record(place, [turns[::-1] or [turn("system", "", place)]], WHOLE)


def is_open_assistant(value: Any) -> bool:
    root = _root(value)
    return isinstance(root, dict) and root.get("role") == "prompter" and bool({"message_id", "replies"} & {*root})


def open_assistant(items: Sequence[Placed], out: Collector) -> Iterator[Record]:
    """Each prompt with its best-ranked reply, after the messages that led to it."""
    messages = list(_messages(items, out))
    language = _choose_language([_language(each.get("lang")) for each in messages if not _is_withdrawn(each)], out)
    kept, replies = {}, defaultdict(list)
    for message in messages:
        if _is_withdrawn(message) or _language(message.get("lang")) != language:
            out.skip(message["place"], Remark.WITHDRAWN if _is_withdrawn(message) else Remark.OTHER_LANGUAGE)
        else:
            kept[message["id"]] = message
            if message["role"] == "assistant":
                replies[message["parent"]].append(message)
    for prompt in (message for message in kept.values() if message["role"] == "prompter"):
        path = [*sorted(replies.pop(prompt["id"], []), key=_rank), prompt]
        for reply in path[1:-1]:
            out.skip(reply["place"], Remark.OUTRANKED)
        if len(path) == 1:
            out.skip(prompt["place"], Remark.NO_REPLY)
            continue
        path = [path[0], prompt]
        while len(path) < 2 * MAX_CONVERSATION and (said := kept.get(path[-1]["parent"])) and said["parent"] in kept:
            path += [said, kept[said["parent"]]]
        turns = [turn(each["role"], each.get("text"), prompt["place"], learnt=each is path[0]) for each in path]
        yield Record(prompt["place"], [turns[::-1]], WHOLE)
    for orphan in (reply for orphans in replies.values() for reply in orphans):
        out.skip(orphan["place"], Remark.NO_QUESTION)


def _root(item: Any) -> Any:
    return item["prompt"] if isinstance(item, dict) and isinstance(item.get("prompt"), dict) else item


def _messages(items: Sequence[Placed], out: Collector) -> Iterator[dict[str, Any]]:
    """Every message of trees or of a flat list, each before its replies."""
    waiting = [(place, _root(item), "") for place, item in reversed(items)]
    while waiting:
        place, item, parent = waiting.pop()
        if not isinstance(item, dict) or item.get("role") not in ("prompter", "assistant"):
            out.skip(place, Remark.NOT_A_MESSAGE)
            continue
        name = text_of(item.get("message_id")) or f"#{id(item)}"
        yield item | {"place": place, "id": name, "parent": parent or text_of(item.get("parent_id"))}
        if isinstance(item.get("replies"), list):
            waiting += [(place, reply, name) for reply in reversed(item["replies"])]


def _is_withdrawn(message: dict[str, Any]) -> bool:
    return message.get("deleted") in (True, "1") or message.get("review_result") in (False, "0", "0.0")


def _rank(message: dict[str, Any]) -> float:
    return float(rank) if re.fullmatch(r"[0-9]+(\.[0-9]*)?", rank := text_of(message.get("rank"))) else math.inf


def _language(code: Any) -> str:
    """A region makes no difference: es-MX is es."""
    return re.split("[-_]", text_of(code).strip().lower())[0]


def _choose_language(codes: list[str], out: Collector) -> str:
    found, wanted = [code for code, _ in Counter(codes).most_common()], out.options.language
    chosen = _language(wanted) if wanted else "es" if "es" in found else next(iter(found), "")
    about = {"language": listed([chosen]), "languages": listed(found), "remedy": "language"}
    if wanted and chosen not in found:
        raise DaniError("It has no messages in “{language}”. Choose among: {languages}.", **about)
    if not wanted and len(found) > 1:
        out.notes.append(Remark.ONE_LANGUAGE(**about))
    return chosen
