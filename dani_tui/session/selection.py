"""The prediction being looked at, and the two experiments that change it: silenced units and the time cursor."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from dani_model.explain.prediction import Prediction, predict
from dani_model.inference.generation import Reply, generate
from dani_model.inference.model import LanguageModel
from dani_model.messages import DaniError, Note
from dani_model.training.run import Run
from dani_model.training.snapshots import Snapshot
from dani_tui.session.background import Background, Post
from dani_tui.session.chat import ChatLog, ReplyEntry

MOST_RIVALS = 40
_WORKING = Note("Working it out…")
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
    """`update` has the selected token laid open on another thread. Until that is done, the last one stays in sight."""

    def __init__(self, chat: ChatLog, post: Post) -> None:
        self.moment: Snapshot | None = None  # under the time cursor
        self.silenced: frozenset[int] = frozenset()
        self.rival: int | None = None  # the column of the candidate picked out in the bars
        self.head: int | None = None  # the unit picked out in the tabs on attention
        self._chat = chat
        self._silenced_of: tuple[str, ...] = ()  # the units of the network that `silenced` is about
        self._variant: Background[Variant] = Background(post)
        self._inspection: Background[Inspection] = Background(post)
        self._post = post
        self._shown: tuple[Reply, int] | None = None  # the token that `rival` is a rival of
        self._queued: list[Callable[[Inspection], object]] = []

    @property
    def experimenting(self) -> bool:
        return bool(self.moment or self.silenced)

    @property
    def inspecting(self) -> bool:
        return self._inspection.busy

    @property
    def busy(self) -> bool:
        return self._variant.busy or self._inspection.busy or self._wanted != self._inspection.result.key

    def reset(self) -> None:
        self.moment, self.silenced = None, frozenset()

    def select(self, turn: ReplyEntry, index: int) -> None:
        if turn in self._chat.entries:
            self._chat.turn, self._chat.index, self.rival = turn, index, None
            self._chat.latest = turn

    def move_rival(self, step: int) -> None:
        """Down or up the candidates, from the token that was written."""

        def move(seen: Inspection) -> None:
            columns = [each.column for each in seen.prediction.candidates(MOST_RIVALS, also=self.rival)]
            place = columns.index(seen.prediction.column if self.rival is None else self.rival) + step
            self.rival = columns[max(0, min(place, len(columns) - 1))]

        self.then(move)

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

    def silence_only(self, snapshot: LanguageModel, units: frozenset[int]) -> None:
        self.silenced, self._silenced_of = units, snapshot.network.units

    def silenced_in(self, snapshot: LanguageModel) -> frozenset[int]:
        return self.silenced if self.silenced and snapshot.network.units == self._silenced_of else frozenset()

    def silenced_names(self) -> list[str]:
        return [self._silenced_of[unit] for unit in sorted(self.silenced)]

    @property
    def _experiment(self) -> tuple[ReplyEntry, LanguageModel, frozenset[int]] | None:
        turn = self._chat.turn
        snapshot = self.moment or (turn.reply.model if turn else None)
        if not turn or not snapshot:
            return None
        silenced = self.silenced_in(snapshot)
        return None if snapshot is turn.reply.model and silenced <= turn.reply.silenced else (turn, snapshot, silenced)

    @property
    def variant(self) -> Variant | None:
        variant = self._variant.value
        return variant if variant and variant.turn is self._chat.turn and self._experiment else None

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
    def _wanted(self) -> tuple[Reply, int, frozenset[int]] | None:
        return (reply, self.index, self.silenced) if (reply := self.reply) else None

    @property
    def seen(self) -> Inspection | Note:
        """The selected token laid open, or why it cannot be."""
        if self.reply is None:
            return _NOTHING_SELECTED
        return self._inspection.value or self._inspection.result.problem or _WORKING

    def update(self) -> None:
        if experiment := self._experiment:
            turn, model, units = experiment
            asked = partial(generate, model, turn.reply.question, history=turn.reply.history, silenced=units)
            self._variant.want(
                (experiment, turn.reply.question, turn.reply.history),
                lambda progress: Variant(turn, model, asked(watch=lambda _: progress(0))),
                keep=True,
            )
        wanted = self._wanted
        if wanted != self._inspection.result.key:
            self._queued = []  # it was meant for another token
            if wanted is None:
                return self._inspection.cancel()
            reply, index, snapshot = *wanted[:2], wanted[0].model
            silenced = reply.silenced | (self.silenced_in(snapshot) if snapshot else frozenset())
            self._inspection.want(wanted, lambda _: _inspect(snapshot, reply, index, silenced), keep=True)
        elif wanted and not self._inspection.busy:
            if wanted[:2] != self._shown:
                self._shown, self.rival = wanted[:2], None
            queued, self._queued = self._queued, []
            for work in queued:
                self._post(partial(self.then, work))
        return None

    def then(self, work: Callable[[Inspection], object]) -> None:
        """Does something with the selected token, as soon as it has been laid open."""
        self.update()
        if self._inspection.busy:
            self._queued.append(work)
        elif isinstance(seen := self.seen, Note):
            raise DaniError(seen.template, **seen.details)
        else:
            work(seen)


def _inspect(snapshot: LanguageModel | None, reply: Reply, index: int, silenced: frozenset[int]) -> Inspection:
    if snapshot is None:
        raise DaniError("The weights behind this reply were dropped to save memory. Ask again to see inside it.")
    plain = predict(snapshot, replace(reply, silenced=frozenset()), index)
    return Inspection(
        snapshot, predict(snapshot, replace(reply, silenced=silenced), index) if silenced else plain, plain
    )
