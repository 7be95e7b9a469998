"""The chat as it is exported. Notices stay behind: they are about the app, and may name the user's folders.

So does whatever got the support reply.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from dani_model.inference.generation import Reply
from dani_tui.session.chat import Entry, Fresh, ReplyEntry, Taught
from dani_tui.strings import t
from dani_tui.strings.names import caveats, guess_warning
from dani_tui.views.replies import turn_label


@dataclass(frozen=True)
class Said:
    question: str | None  # None for a branch, which answers the question before it
    speaker: str
    text: str
    label: str  # where the text came from, and any reason to doubt it
    predicted: Reply | None = None  # only when the network gave the text its probabilities
    fresh: bool = False  # a new conversation begins with it


def transcript(entries: Iterable[Entry]) -> list[Said]:
    said: list[Said] = []
    fresh = False
    for entry in entries:
        if isinstance(entry, Fresh):
            fresh = bool(said)
        elif isinstance(entry, ReplyEntry) and not entry.support:
            turn = _turn(entry)
            label = " · ".join([t("struck out: later turns did not read it")] * entry.struck + [turn.label])
            said.append(replace(turn, label=label, fresh=fresh))
            fresh = False
        elif isinstance(entry, Taught) and not entry.support:
            question, answer = entry.teaching.exchange
            said.append(Said(question, t("You"), answer, t("taught to Dani")))
    return said


def _turn(turn: ReplyEntry) -> Said:
    reply = turn.reply
    if turn.catalog is not None:
        return Said(reply.question, "Dani", turn.catalog, t("From the catalog, not the network."))
    label = turn_label(turn)
    label += [] if reply.ended else [t("unfinished")]
    label += caveats(reply)
    label += guess_warning(turn.familiarity)
    question, speaker = None if turn.kind == "branch" else reply.question, t("You") if turn.kind == "scored" else "Dani"
    return Said(question, speaker, reply.text, " · ".join(label), reply)
