"""What is asked of two models, and what they answer."""

from dataclasses import dataclass

from dani_model.evaluation.comparison import Contest, contest
from dani_model.explain.order import Readings, readings, reordered
from dani_model.explain.prediction import Prediction, predict
from dani_model.inference.chat import suggestions
from dani_model.inference.generation import Reply, generate
from dani_model.inference.support import Support, support_for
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
        self._answers: Background[Answers] = Background(post)
        self._contest: Background[Contest] = Background(post)

    def ask(self, question: str) -> None:
        self.question, self.index = question, None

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
            if not self._answers.busy:
                self._answers.want(
                    (first, second, question, index, neural_only),
                    lambda _: _answer((first, second), question, index, neural_only),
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


def _answer(snapshots: tuple[Snapshot, ...], question: str | None, index: int | None, neural_only: bool) -> Answers:
    question = suggestions(snapshots[0].corpus)[0] if question is None else question
    support = support_for(question, snapshots[0].corpus, beside=neural_only)
    if support and not support.beside:
        return Answers(question, (), 0, (), None, (), support)
    replies = tuple(generate(snapshot, question) for snapshot in snapshots)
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
