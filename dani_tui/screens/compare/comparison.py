"""What is asked of two models, and what they answer."""

from dataclasses import dataclass

from dani_model.evaluation.comparison import Contest, contest
from dani_model.explain.order import Readings, readings, reordered
from dani_model.explain.prediction import Prediction, predict
from dani_model.inference.chat import suggestions
from dani_model.inference.generation import Reply, generate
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

    @property
    def length(self) -> int:
        return max(len(reply.tokens) for reply in self.replies)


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
        """Work under way is left to finish, so that slow replies still change during training."""
        if (runs := self.pair.runs) and not self._answers.busy:
            snapshots, question, index = tuple(run.snapshot for run in runs), self.question, self.index
            self._answers.want((snapshots, question, index), lambda _: _answer(snapshots, question, index), keep=True)
        return self._answers.result

    @property
    def contest(self) -> Result[Contest]:
        """Measured only while both are at rest: it would be out of date before it was done, and slow them down."""
        runs = self.pair.runs
        if runs is None or self.pair.training:
            if self._contest.result.key:
                self._contest.cancel()
            return self._contest.result
        first, second = (run.snapshot for run in runs)
        return self._contest.want((first, second), lambda progress: contest(first, second, progress))


def _answer(snapshots: tuple[Snapshot, ...], question: str | None, index: int | None) -> Answers:
    question = suggestions(snapshots[0].corpus)[0] if question is None else question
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
    return Answers(question, replies, index, predictions, other, read)
