"""What is asked of two models, and what they answer."""

from dataclasses import dataclass

from dani_model.evaluation.comparison import Contest, contest
from dani_model.explain.order import Readings, readings, reordered
from dani_model.explain.prediction import Prediction, predict
from dani_model.inference.chat import suggestions
from dani_model.inference.generation import Reply, generate
from dani_model.inference.support import Support, support_for
from dani_model.tokenizers.roles import Conversation
from dani_model.training.snapshots import Snapshot
from dani_tui.screens.compare.model_pair import ModelPair
from dani_tui.session.background import Background, Post, Result


@dataclass(frozen=True, eq=False)
class Answers:
    """Each tuple has one entry for each model."""

    question: str
    replies: tuple[Reply, ...]
    index: int
    predictions: tuple[Prediction, ...]  # of token `index`, or of a shorter reply's last
    reordered: str | None
    readings: tuple[Readings, ...]  # of the question in both orders, if it has another
    support: Support | None = None  # unless it stands beside the replies, there are none

    @property
    def length(self) -> int:
        return max((len(reply.tokens) for reply in self.replies), default=0)


class Comparison:
    def __init__(self, pair: ModelPair, post: Post) -> None:
        self.pair = pair
        self.question: str | None = None  # until one is asked, the corpus suggests it
        self.index: int | None = None  # until one is picked, the token at which the replies part
        self.histories: tuple[Conversation, ...] = (), ()
        self._goes_on = True
        self._answers: Background[Answers] = Background(post)
        self._contest: Background[Contest] = Background(post)

    def ask(self, question: str, history: Conversation | None = None) -> None:
        """After that history; with none, each model goes on from its own last reply."""
        answers = self.answers.value
        if history is not None:
            self.histories = history, history
        elif self._goes_on and answers and answers.replies and not answers.support:
            self.histories = tuple(each.conversation for each in answers.replies)
        self.question, self.index, self._goes_on = question, None, True

    def start_afresh(self) -> None:
        """The question on screen is answered again with nothing before it, and is no part of the next conversation."""
        self.histories, self._goes_on = ((), ()), False

    @property
    def answers(self) -> Result[Answers]:
        return self._answers.result

    @property
    def contest(self) -> Result[Contest]:
        return self._contest.result

    def update(self, neural_only: bool) -> None:
        """Replies under way are left to finish, so that slow ones still change during training.

        Scores wait until both are at rest: they would be out of date before they were done, and slow them down.
        """
        if runs := self.pair.runs:
            (first, second), question, index = (run.snapshot for run in runs), self.question, self.index
            histories = self.histories
            if not self._answers.busy:
                self._answers.want(
                    (first, second, question, histories, index, neural_only),
                    lambda _: _answer((first, second), question, histories, index, neural_only),
                    keep=True,
                )
            if not self.pair.training:
                self._contest.want((first, second), lambda progress: contest(first, second, progress))
                return
        if self.contest.key:
            self._contest.cancel()

    def walk(self, step: int) -> None:
        if answers := self.answers.value:
            self.index = max(0, min(answers.length - 1, (answers.index if self.index is None else self.index) + step))


def _answer(
    snapshots: tuple[Snapshot, ...],
    question: str | None,
    histories: tuple[Conversation, ...],
    index: int | None,
    neural_only: bool,
) -> Answers:
    question = suggestions(snapshots[0].corpus)[0] if question is None else question
    support = support_for(question, snapshots[0].corpus, beside=neural_only)
    if support and not support.beside:
        return Answers(question, (), 0, (), None, (), support)
    replies = tuple(
        generate(snapshot, question, history=history if snapshot.remembers else ())
        for snapshot, history in zip(snapshots, histories, strict=True)
    )
    if index is None:
        pairs = list(zip(*(reply.tokens for reply in replies), strict=False))
        doubted = min(range(len(pairs)), key=lambda i: min((token.given, token.probability) for token in pairs[i]))
        index = next((i for i, (one, other) in enumerate(pairs) if one.token != other.token), doubted)
    predictions = tuple(
        predict(snapshot, reply, min(index, len(reply.tokens) - 1))
        for snapshot, reply in zip(snapshots, replies, strict=True)
    )
    other = (
        None if snapshots[0].corpus.is_text or any(each.cut for each in replies) else reordered(snapshots[0], question)
    )
    read = tuple(readings(snapshot, question, other) for snapshot in snapshots) if other else ()
    return Answers(question, replies, index, predictions, other, read, support)
