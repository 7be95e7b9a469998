"""A published model beside Dani's GPT, or beside itself before tuning: their sizes, their tokens and their replies."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from dani_model.inference.generation import Reply, generate
from dani_model.inference.model import LanguageModel, Piece
from dani_model.inference.support import Support, support_for
from dani_model.messages import Note
from dani_model.storage.library import Library
from dani_model.tokenizers.roles import Conversation
from dani_tui.screens.compare.model_pair import Trainee
from dani_tui.session.background import Background, Progress
from dani_tui.session.session import Session

MOST_WRITTEN = 60  # tokens
QUESTIONS = (
    "¿Qué sonido hace el gato?",
    "What is the capital of Peru?",
    "¿Cuánto es 37 + 48?",
    "Me llamo Ximena.",
    "Write a poem about the sea.",
)


@dataclass(frozen=True, eq=False)
class Response:
    pieces: list[Piece]
    reply: Reply


class Side:
    """With no `load`, Dani's GPT: the Lab's if it has one, and else the bundled one, which is trained once and kept."""

    def __init__(self, session: Session, load: Callable[[], LanguageModel] | None) -> None:
        self.response: Background[Response] = Background(session.post)
        self.history: Conversation = ()
        self.trainee: Trainee | None = None
        self._session, self._own = session, load is None
        self._loaded: Background[LanguageModel] = Background(session.post)
        if load:
            self._loaded.want(load, lambda _: load())

    @property
    def model(self) -> LanguageModel | None:
        if not self._own:
            return self._loaded.value
        return self.trainee.status.model if self.trainee else self._session.status.model

    @property
    def problem(self) -> Note | None:
        training = self.trainee.problem if self.trainee else None
        return self._loaded.result.problem or self.response.result.problem or training

    def follow_lab(self) -> None:
        run = self._session.status.run
        if run and run.snapshot.network.causal:  # or two threads might train the same run
            self._dismiss()
        elif self._own and not self.trainee:
            self.trainee = Trainee(Library(model="gpt"), None, self._session.post)

    def ask(self, question: str) -> None:
        """A reply under way is left to finish if only the weights have moved on."""
        model, asked = self.model, self.response.result.key
        same = isinstance(asked, tuple) and asked[:2] == (question, self.history)
        if model and not (same and self.response.busy):
            work = partial(_respond, model, question, self.history if model.remembers else ())
            self.response.want((question, self.history, model), work, keep=same)

    def go_on(self) -> None:
        """Its last reply, as far as it got, joins its history."""
        if response := self.response.value:
            self.history = response.reply.conversation

    def stop(self) -> None:
        self.response.cancel()
        self._loaded.cancel()
        self._dismiss()

    def _dismiss(self) -> None:
        if self.trainee:
            self.trainee.stop()
        self.trainee = None


def _respond(model: LanguageModel, question: str, history: Conversation, progress: Progress[Response]) -> Response:
    pieces = model.tokenize(question[: 20 * MOST_WRITTEN])
    reply = generate(
        model, question, history=history, more=MOST_WRITTEN, watch=lambda so_far: progress(0, Response(pieces, so_far))
    )
    return Response(pieces, reply)


class PublishedPair:
    def __init__(self, session: Session, *loaders: Callable[[], LanguageModel] | None) -> None:
        self.session = session
        self.sides = [Side(session, load) for load in loaders]
        self.question = QUESTIONS[None not in loaders]
        self.support: Support | None = None
        self._goes_on = False

    def start_afresh(self) -> None:
        self._goes_on = False
        for side in self.sides:
            side.history = ()

    def ask(self, question: str) -> None:
        """With none, the next of the examples. Those stand alone; typed questions make a conversation."""
        if not question:
            self.start_afresh()
        for side in self.sides if self._goes_on and not self.support else ():
            side.go_on()
        self._goes_on = bool(question)
        following = QUESTIONS.index(self.question) + 1 if self.question in QUESTIONS else 0
        self.question = question or QUESTIONS[following % len(QUESTIONS)]
        self.support = support_for(self.question, beside=self.session.neural_only)

    def follow_lab(self) -> None:
        for side in self.sides:
            side.follow_lab()

    def update(self) -> None:
        for side in self.sides:
            if self.support and not self.support.beside:
                side.response.cancel()
            else:
                side.ask(self.question)

    def stop(self) -> None:
        for side in self.sides:
            side.stop()
