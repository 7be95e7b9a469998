"""One model being trained and talked to. Its methods are for the interface thread, and none of them waits."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from dani_model.data.examples import Exchange
from dani_model.explain.prediction import predict
from dani_model.explain.provenance import Provenance, provenance
from dani_model.inference.generation import Reply, branch, score_reply
from dani_model.inference.model import LanguageModel
from dani_model.inference.sampling import GREEDY, Sampling
from dani_model.inference.support import support_for
from dani_model.messages import DaniError, Note
from dani_model.pretrained.offers import WARNING
from dani_model.storage.library import Library
from dani_model.tokenizers.roles import Conversation, Role
from dani_model.training.run import Run
from dani_model.training.snapshots import Pins, Snapshot
from dani_tui.session.advice import advice, conversation_tip
from dani_tui.session.background import Post, TaskQueue, Turnstile
from dani_tui.session.chat import ChatLog, Notice, ReplyEntry, ReplyKind, SupportEntry, Taught, Tone
from dani_tui.session.choosing import Choosing
from dani_tui.session.last_opened import remember_opened
from dani_tui.session.needs import CORPUS
from dani_tui.session.notices import run_notices, stage_notices
from dani_tui.session.replying import INDEXED_EARLY, answered, most_doubted, warm_up
from dani_tui.session.selection import Inspection, Selection
from dani_tui.session.status import Status
from dani_tui.session.streaming import Streaming
from dani_tui.session.undo import UndoLog
from dani_tui.session.worker import TrainingWorker


class Session:
    def __init__(self, library: Library, post: Post, heard: Callable[[Notice], None]) -> None:
        """There is no model until the worker is told to open one. `heard` sees every notice."""
        self.status, self.post = Status(library), post
        self.chat = ChatLog()
        self.selection = Selection(self.chat, post)
        self.tasks = TaskQueue(post, self.complain)
        self.replies = Turnstile()
        self.streaming = Streaming(self.chat, post)
        self.choosing = Choosing(self.chat, self.tasks)
        self._sampling = Sampling.chosen()
        self.neural_only = False
        self.stepwise = False  # replies come one token at a time
        self.suggestion = ""  # what a lesson wants the chat to offer
        self._heard = heard
        self._warned = False  # of what a published model can say
        self._tipped: set[str] = set()
        self._pins = Pins()
        self._undo = UndoLog()
        self._early: list[str] = []  # asked before there was a model
        self.worker = TrainingWorker(library, post, self._update, self.complain)

    @property
    def run(self) -> Run:
        if self.status.run is None:
            if self.status.model:
                raise DaniError(CORPUS.why_not.template)
            raise DaniError("There is no model yet. Open a data file or a saved model first.")
        return self.status.run

    @property
    def library(self) -> Library:
        """For what is taught. Under a model with no run, the status still names the library of the one before."""
        if self.status.bare:
            raise DaniError(CORPUS.why_not.template)
        return self.status.library

    @property
    def model(self) -> LanguageModel:
        """The weights that answer: the newest, or those under the time cursor."""
        return self.selection.moment or self.status.model or self.run.snapshot

    @property
    def snapshot(self) -> Snapshot:
        """The same, for what needs their training."""
        return self.selection.moment or self.run.snapshot

    @property
    def sampling(self) -> Sampling:
        """As the user set it, or else as suits the weights that answer."""
        model = self.selection.moment or self.status.model
        return self._sampling.decided(bool(model and model.samples))

    @sampling.setter
    def sampling(self, sampling: Sampling) -> None:
        self._sampling = sampling

    @property
    def converses(self) -> bool:
        return self.status.model is not None and self.model.remembers

    @property
    def history(self) -> Conversation:
        """What the next message comes after."""
        return self.chat.history() if self.converses else ()

    def tell(self, note: Note, tone: Tone = "info", action: str | None = None) -> None:
        notice, last = Notice(note, tone, action), self.chat.entries[-1:]
        if not any(isinstance(each, Notice) and str(each.note) == str(note) for each in last):
            self.chat.add(notice)
        self._heard(notice)

    def warn_if_taken_alone(self, question: str) -> None:
        """Teaching and choosing keep the question alone, so that nothing else said in the chat is stored or shared."""
        said = [turn.text for turn in self.history if turn.role == Role.USER]
        if any(each != question for each in said):
            self.tell(Note("This takes the question alone, without the earlier turns of the chat."))

    def complain(self, note: Note) -> None:
        self.tell(note, "error")

    def _update(self, status: Status) -> None:
        previous, self.status = self.status, status
        if status.serial != previous.serial and status.model:
            self.selection.reset()
            self.streaming.stop()
            self.chat.begin_model()
            run, library = status.run, status.library
            if run and (library != previous.library or not previous.run or run.source != previous.run.source):
                self.tasks.run(lambda: advice(library, run), self._advise)
                if not library.root:  # as a lesson's has
                    self.tasks.run(lambda: remember_opened(library), lambda _: None)
            if run and len(run.snapshot.corpus.train) > INDEXED_EARLY:
                self.tasks.run(partial(warm_up, run.snapshot), lambda _: None)
            if status.bare and not self._warned:
                self._warned = True
                self.tell(WARNING, "warning")
            early, self._early = self._early, []
            for question in early:
                self.ask(question)
        self._advise(run_notices(previous, status) + stage_notices(previous, status))
        self.choosing.follow(status)
        for note in status.notes if status.notes is not previous.notes else ():
            self.tell(note, "warning")
        if status.teaching and status.teaching is not previous.teaching:
            entries = (each for each in reversed(self.chat.entries) if isinstance(each, Taught))
            if entry := next((each for each in entries if each.teaching.exchange is status.teaching.exchange), None):
                entry.teaching = status.teaching
                self.chat.version += 1
            else:
                question, text = status.teaching.exchange
                self.chat.add(Taught(status.teaching, support_for(question) or support_for(text)))

    def _advise(self, notices: list[Notice]) -> None:
        for notice in notices:
            self.tell(notice.note, notice.tone, notice.action)

    def ask(self, question: str, token: int | None = None) -> None:
        """Selects that token of the reply; by default the one that the network was least sure of."""
        if self.status.model is None and (support := support_for(question)):  # it does not wait for a model
            self.chat.add(SupportEntry(question, support))
            return
        if self.status.model is None and self.status.opening:
            self._early.append(question)
            return
        snapshot, neural_only = self.model, self.neural_only or token is not None
        silenced = self.selection.silenced_in(snapshot)
        sampling = (
            GREEDY if token is not None else replace(self.sampling, max_tokens=1) if self.stepwise else self.sampling
        )
        watch = self.streaming.watcher("reply")

        def start() -> None:
            work = partial(answered, snapshot, question, self.history, sampling, neural_only, silenced, watch)
            self._add(snapshot, work, token)

        self.replies.then(start)

    def score(self, question: str, text: str, beside: ReplyEntry | None = None, kind: ReplyKind = "scored") -> None:
        """In the place of that turn's reply, or else as the next in the conversation."""
        snapshot = self.model
        silenced, neural_only = self.selection.silenced_in(snapshot), self.neural_only

        def work(history: Conversation) -> ReplyEntry | SupportEntry:
            support = support_for(question, snapshot.corpus, beside=neural_only) or support_for(text, beside=True)
            if support and not support.beside:
                return SupportEntry(question, support)
            return ReplyEntry(score_reply(snapshot, question, text, silenced, history), kind, support=support)

        def start() -> None:
            after = beside if beside in self.chat.conversation and self.converses else None
            self._add(snapshot, partial(work, beside.reply.history if beside else self.history), None, after)

        self.replies.then(start)

    def branch(self, seen: Inspection, column: int, more: int | None = None) -> None:
        """Puts another token in the selected one's place, and continues from there beside the original."""
        original = self.chat.turn
        snapshot, reply, index, sampling = seen.source, seen.prediction.reply, seen.prediction.index, self.sampling
        watch = None if more else self.streaming.watcher("branch")

        def work() -> ReplyEntry:
            other = branch(snapshot, reply, index, column, sampling, more, watch)
            return ReplyEntry(
                other, "branch", provenance(snapshot, other), support=original.support if original else None
            )

        if more and original and not original.reply.ended and index == len(original.reply.tokens) - 1:
            self._continue(original, snapshot, lambda: branch(snapshot, reply, index, column, sampling, more))
        else:
            self._add(snapshot, work, index + (more or 0), after=original)

    def move(self, step: int) -> None:
        """To the next or previous token, across replies. Past the end of an unfinished reply, writes one more."""
        turn, reply, sampling = self.chat.turn, self.selection.reply, self.sampling
        if turn and reply and 0 <= self.selection.index + step < len(reply.tokens):
            self.selection.select(turn, self.selection.index + step)
        elif turn and reply is turn.reply and step > 0 and not reply.ended and (snapshot := reply.model):
            self._continue(
                turn, snapshot, lambda: branch(snapshot, turn.reply, len(turn.reply.tokens), None, sampling, 1)
            )
        elif other := self.chat.neighbour(step):
            self.selection.select(other, 0 if step > 0 else len(other.reply.tokens) - 1)

    def _add(
        self,
        snapshot: LanguageModel,
        work: Callable[[], ReplyEntry | SupportEntry],
        token: int | None,
        after: ReplyEntry | None = None,
    ) -> None:
        model = after.model if after else self.chat.model

        def show(turn: ReplyEntry | SupportEntry) -> None:
            if isinstance(turn, SupportEntry):
                self.chat.add(turn)
                return
            tokens = turn.reply.tokens
            if self.chat.writing:  # it has been seen to appear
                turn.shown = self.chat.writing = None
            self.chat.add(turn, after, model)
            self.selection.select(turn, most_doubted(turn.reply) if token is None else min(token, len(tokens) - 1))
            if not self.status.library.root and (tip := conversation_tip(self.chat, snapshot, turn)):
                self._tip(tip)
            if self.status.bare:  # once it has read the whole reply, any token of it opens at once
                self.selection.update()
                self.tasks.run(lambda: predict(snapshot, turn.reply, len(tokens) - 1), lambda _: None)

        self.write(snapshot, work, show)

    def write[T](self, model: LanguageModel, work: Callable[[], T], show: Callable[[T], None]) -> None:
        """Has the model write something. Later messages wait for it, and its weights are kept for the inspector."""

        def over() -> None:
            self.streaming.show(None)
            self.replies.leave()

        self._pins.pin(model)
        self.replies.enter()
        self.tasks.run(work, show, always=over)

    def _tip(self, tip: Notice) -> None:
        """Each is given once."""
        if tip.note.template not in self._tipped:
            self._tipped.add(tip.note.template)
            self.chat.add(tip)

    def _continue(self, turn: ReplyEntry, snapshot: LanguageModel, work: Callable[[], Reply]) -> None:
        def labelled() -> tuple[Reply, Provenance]:
            reply = work()
            return reply, provenance(snapshot, reply)

        def show(result: tuple[Reply, Provenance]) -> None:
            turn.reply, turn.provenance = result
            self.chat.version += 1
            self.selection.select(turn, len(turn.reply.tokens) - 1)

        self.write(snapshot, labelled, show)

    def teach(self, exchange: Exchange) -> None:
        """The exchange is safely in its file before the network starts on it."""
        self.run.snapshot.corpus.require_questions()
        library = self.status.library
        self.selection.reset()
        self.tasks.run(lambda: self._undo.teach(library, exchange), lambda _: self.worker.relearn(exchange))

    def unteach(self, old: Exchange, new: Exchange | None = None) -> None:
        """Removes a taught exchange, or puts another in its place."""
        library = self.status.library
        if new:
            self.tasks.run(lambda: self._undo.replace(library, old, new), lambda _: self.worker.relearn(new))
        else:
            self.tasks.run(lambda: library.store.taught.remove(old), lambda _: self._removed(old))

    def undo(self) -> None:
        library = self.library
        self.tasks.run(lambda: self._undo.undo(library), self._removed)

    def _removed(self, exchange: Exchange) -> None:
        said = Note("Removed “{question}”. You can bring it back.", question=exchange.question, remedy="restore")
        self.tell(said, action="removed")
        self.worker.relearn()

    def close(self) -> None:
        self.streaming.stop()
        self.worker.stop()
        self.worker.join()
