"""The prediction being looked at, and the two experiments that change it: silenced units and the time cursor."""

from dataclasses import dataclass, replace

from dani_model.explain.prediction import Prediction, predict
from dani_model.inference.generation import Reply, generate
from dani_model.inference.model import LanguageModel
from dani_model.messages import DaniError, Note
from dani_model.training.run import Run
from dani_model.training.snapshots import Snapshot
from dani_tui.session.background import Background, Post
from dani_tui.session.chat import ChatLog, ReplyEntry

MOST_RIVALS = 40
_NOTHING_SELECTED = Note("Ask Dani something, then pick a token with ← → or a click.")


@dataclass(frozen=True, eq=False)
class Inspection:
    source: LanguageModel  # with no unit silenced
    prediction: Prediction
    unsilenced: Prediction  # the same, when nothing is silenced


@dataclass(frozen=True, eq=False)
class Variant:
    """The selected turn's question, answered again under the experiments."""

    turn: ReplyEntry
    snapshot: LanguageModel
    reply: Reply


class Selection:
    def __init__(self, chat: ChatLog, post: Post) -> None:
        self.moment: Snapshot | None = None  # under the time cursor
        self.silenced: frozenset[int] = frozenset()
        self.rival: int | None = None  # the column of the candidate picked out in the bars
        self._chat = chat
        self._silenced_of: tuple[str, ...] = ()  # the units of the network that `silenced` is about
        self._variant: Background[Variant] = Background(post)
        self._seen: tuple[tuple[object, ...], Inspection | Note] = ((), _NOTHING_SELECTED)

    @property
    def experimenting(self) -> bool:
        return bool(self.moment or self.silenced)

    @property
    def busy(self) -> bool:
        return self._variant.busy

    def reset(self) -> None:
        self.moment, self.silenced = None, frozenset()

    def select(self, turn: ReplyEntry, index: int) -> None:
        if turn in self._chat.entries:
            self._chat.turn, self._chat.index, self.rival = turn, index, None
            self._chat.latest = turn

    def move_rival(self, step: int) -> None:
        """Down or up the candidates, from the token that was written."""
        prediction = self.require().prediction
        columns = [each.column for each in prediction.candidates(MOST_RIVALS, also=self.rival)]
        place = columns.index(prediction.column if self.rival is None else self.rival) + step
        self.rival = columns[max(0, min(place, len(columns) - 1))]

    def travel(self, run: Run, step: int) -> None:
        """Moves the time cursor to the moment before or after. Past the last one is the present."""
        now = self.moment.step if self.moment else run.snapshot.step
        past = [moment for moment in run.timeline if moment.step < run.snapshot.step]
        if step < 0:
            self.moment = next((moment for moment in reversed(past) if moment.step < now), self.moment)
        else:
            self.moment = next((moment for moment in past if moment.step > now), None)

    def silence(self, snapshot: LanguageModel, unit: int) -> None:
        """Or lets it speak again."""
        self.silenced, self._silenced_of = self.silenced_in(snapshot) ^ {unit}, snapshot.network.units

    def silenced_in(self, snapshot: LanguageModel) -> frozenset[int]:
        return self.silenced if self.silenced and snapshot.network.units == self._silenced_of else frozenset()

    def silenced_names(self) -> list[str]:
        return [self._silenced_of[unit] for unit in sorted(self.silenced)]

    @property
    def variant(self) -> Variant | None:
        turn = self._chat.turn
        snapshot = self.moment or (turn.reply.model if turn else None)
        if not turn or not snapshot:
            return None
        silenced = self.silenced_in(snapshot)
        if snapshot is turn.reply.model and silenced <= turn.reply.silenced:
            return None
        variant = self._variant.want(
            (turn, snapshot, silenced),
            lambda _: Variant(turn, snapshot, generate(snapshot, turn.reply.question, silenced=silenced)),
            keep=True,
        ).value
        return variant if variant and variant.turn is turn else None

    @property
    def reply(self) -> Reply | None:
        """Under the time cursor, the reply as it was then. Silencing keeps the reply, to compare like with like."""
        if self.moment and (variant := self.variant):
            return variant.reply
        return self._chat.turn.reply if self._chat.turn else None

    @property
    def index(self) -> int:
        reply = self.reply
        return min(self._chat.index, len(reply.tokens) - 1) if reply else 0

    @property
    def seen(self) -> Inspection | Note:
        """The selected token laid open, or why it cannot be."""
        reply = self.reply
        if reply is None:
            return _NOTHING_SELECTED
        key = (reply, self.index, self.silenced)
        if key != self._seen[0]:
            self._seen, self.rival = (key, self._open(reply)), self.rival if key[:2] == self._seen[0][:2] else None
        return self._seen[1]

    def require(self) -> Inspection:
        seen = self.seen
        if isinstance(seen, Note):
            raise DaniError(seen.template, **seen.details)
        return seen

    def _open(self, reply: Reply) -> Inspection | Note:
        snapshot = reply.model
        if snapshot is None:
            return Note("The weights behind this reply were dropped to save memory. Ask again to see inside it.")
        silenced = reply.silenced | self.silenced_in(snapshot)
        plain = predict(snapshot, replace(reply, silenced=frozenset()), self.index)
        return Inspection(
            snapshot, predict(snapshot, replace(reply, silenced=silenced), self.index) if silenced else plain, plain
        )
