"""The chat's entries, and the one selected token that drives the bars and the inspector."""

from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from dani_model.data.examples import Exchange
from dani_model.evaluation.stage_effects import PreferenceEffects
from dani_model.explain.provenance import Provenance
from dani_model.inference.generation import Reply
from dani_model.inference.guess import Familiarity
from dani_model.inference.support import Support
from dani_model.messages import Note
from dani_model.tokenizers.roles import Conversation
from dani_tui.session.status import Teaching

MOST_ENTRIES = 400

type ReplyKind = Literal["reply", "given", "branch", "scored"]  # the last two are asides, which no later turn reads
type Tone = Literal["info", "warning", "error"]


@dataclass(eq=False, kw_only=True)
class _Said:
    model: int = 0  # which of the models that the chat has had


@dataclass(eq=False)
class ReplyEntry(_Said):
    reply: Reply  # the network's, even when the catalog answered
    kind: ReplyKind = "reply"
    provenance: Provenance | None = None
    catalog: str | None = None
    familiarity: Familiarity | None = None
    shown: int | None = None  # how many tokens have appeared, while they are appearing
    support: Support | None = None  # shown beside the reply
    struck: bool = False  # later turns no longer read it
    was: str | None = None  # its text before the last change to an earlier turn, if that changed it

    @property
    def text(self) -> str:
        return self.reply.text if self.catalog is None else self.catalog


@dataclass(eq=False)
class Fresh(_Said):
    """A new conversation begins."""

    system: Conversation = ()


@dataclass(eq=False)
class SupportEntry(_Said):
    """The support reply in the network's place. It has no tokens, so there is nothing to inspect or branch from."""

    question: str
    support: Support


@dataclass(eq=False)
class Notice(_Said):
    note: Note
    tone: Tone = "info"
    action: str | None = None  # what a click on it does


@dataclass(eq=False)
class Taught(_Said):
    teaching: Teaching
    support: Support | None = None


@dataclass(eq=False)
class Choice(_Said):
    """Two replies to one question, for the user to choose between."""

    replies: tuple[Reply, Reply]
    picked: int | None = None
    preference: Exchange | None = None
    effects: PreferenceEffects | None = None  # once it has been learnt
    support: None = None


type Entry = ReplyEntry | Fresh | SupportEntry | Notice | Taught | Choice


class ChatLog:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.turn: ReplyEntry | None = None
        self.latest: Entry | None = None  # the entry last added or selected, which the chat keeps in view
        self.writing: ReplyEntry | None = None  # a slow reply so far, which is no entry until it is over
        self.index = 0  # of the selected token in that turn
        self.model = 0  # rises when another model takes over
        self.version = 0  # rises when an entry is added or changed
        self.draft = ""  # what is being typed, as of the last pause
        self.exporting = False  # the screen is about to be captured, so no pane may show what is private
        self.left_out = False  # and it is to be captured without the chat

    @property
    def exportable(self) -> list[Entry]:
        entries = [] if self.left_out else self.with_this_model
        return [entry for entry in entries if isinstance(entry, Notice | Fresh) or entry.support is None]

    @property
    def private_texts(self) -> list[str]:
        """What was taught and got the support reply, which a notice may quote."""
        return [
            text
            for each in self.entries
            if isinstance(each, Taught) and each.support
            for text in each.teaching.exchange
        ]

    @property
    def turns(self) -> list[ReplyEntry]:
        return [entry for entry in self.entries if isinstance(entry, ReplyEntry)]

    @property
    def with_this_model(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.model == self.model]

    @property
    def _under_way(self) -> list[Entry]:
        entries = self.with_this_model
        return entries[max((i for i, each in enumerate(entries) if isinstance(each, Fresh)), default=0) :]

    @property
    def conversation(self) -> list[ReplyEntry]:
        """The turns of the one under way, struck out or not."""
        turns = (each for each in self._under_way if isinstance(each, ReplyEntry))
        return [each for each in turns if each.kind in ("reply", "given") and not each.support]

    def history(self, before: ReplyEntry | None = None) -> Conversation:
        """What comes before that turn, or before the next."""
        history = next((each.system for each in self._under_way if isinstance(each, Fresh)), ())
        for turn in takewhile(lambda each: each is not before, self.conversation):
            if not turn.struck:
                history = Exchange(turn.reply.question, turn.text, history).conversation
        return history

    def begin_model(self) -> None:
        self.model += 1

    def add(self, entry: Entry, after: Entry | None = None, model: int | None = None) -> None:
        entry.model = self.model if model is None else model
        self.entries.insert(self.entries.index(after) + 1 if after in self.entries else len(self.entries), entry)
        self.latest = entry
        del self.entries[:-MOST_ENTRIES]
        if self.turn not in self.entries:
            self.turn = None
        self.version += 1

    def clear(self) -> None:
        self.entries, self.turn = [], None
        self.version += 1

    def neighbour(self, step: int) -> ReplyEntry | None:
        """The turn before or after the selected one."""
        turns = self.turns
        place = turns.index(self.turn) + step if self.turn else len(turns) - 1
        return turns[place] if 0 <= place < len(turns) else None

    def reveal(self) -> None:
        """Shows more of any reply that is still appearing. Long ones come in larger bites."""
        appearing = [turn for turn in self.turns if turn.shown is not None]
        for turn in appearing:
            count = len(turn.reply.tokens)
            shown = (turn.shown or 0) + 1 + count // 20
            turn.shown = shown if shown < count else None
            self.version += 1
