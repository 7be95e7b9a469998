"""Asking a trained network its data's own questions."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Literal

from dani_model.data.encoding import tokenize
from dani_model.data.examples import Example, Exchange, exchanges_in
from dani_model.data.resources import BUNDLED_NAME
from dani_model.data.sequences import Batch
from dani_model.networks.classic_limits import obstacles
from dani_model.networks.loss import teacher_force
from dani_model.settings import uses
from dani_model.tokenizers.roles import Role
from dani_model.tokenizers.vocabulary import UNKNOWN
from dani_model.training.preparation import encode
from dani_model.training.snapshots import Snapshot

ENOUGH = 0.98
MOST_QUESTIONS = 3000  # past this, a sample is asked
MOST_LOGITS = 200_000_000  # and a smaller one where each takes long
MOST_SHOWN = 3

type Cause = Literal["training", "held out", "length", "vocabulary", "context", "turns", "network"]


@dataclass(frozen=True)
class Recall:
    """A question is right when every token of one of its answers ranks first, so that the greedy reply is that one."""

    questions: int
    asked: int
    right: int
    cause: Cause = "training"  # of most of the wrong ones; "training" is the want of any other
    missed: tuple[str, ...] = ()  # a few of those

    def as_json(self) -> dict[str, Any]:
        return {"questions": self.questions, "asked": self.asked, "right": self.right, "enough": self.enough}

    @property
    def share(self) -> float:
        return self.right / self.asked

    @property
    def enough(self) -> bool:
        return self.share >= ENOUGH


def measure_recall(snapshot: Snapshot, own_validation: bool) -> Recall | None:
    """A validation split that was taken from the data is the data's own too. Text has no questions to ask."""
    corpus = snapshot.corpus
    trained = _own(corpus.alone.split("train"))
    if not trained or corpus.generated or corpus.is_preferences:
        return None
    exchanges = trained + (_own(corpus.split("validation")) if own_validation else ())
    questions: dict[Hashable, list[int]] = defaultdict(list)
    for row, exchange in enumerate(exchanges):
        questions[corpus.key_of(exchange)].append(row)
    groups = list(questions.values())
    Random(0).shuffle(groups)
    asked = groups[: _affordable(snapshot)]
    rows = [row for group in asked for row in group]
    sample = [exchanges[row] for row in rows]
    batch = encode(sample, snapshot.network)
    whole = teacher_force(snapshot.network, batch).flawless & (batch.targets.lengths <= snapshot.length_cap + 1)
    right = {row for row, flawless in zip(rows, whole, strict=True) if flawless}
    wrong = [group[0] for group in asked if right.isdisjoint(group)]
    causes = dict(zip(rows, _causes(snapshot, sample, batch), strict=True))
    causes.update(dict.fromkeys(range(len(trained), len(exchanges)), "held out"))
    counts = Counter(causes[row] for row in wrong)
    cause: Cause = counts.most_common(1)[0][0] if wrong else "training"
    missed = [exchanges[row].question for row in sorted(wrong) if causes[row] == cause]
    return Recall(len(groups), len(asked), len(asked) - len(wrong), cause, tuple(missed[:MOST_SHOWN]))


def _own(examples: Sequence[Example]) -> tuple[Exchange, ...]:
    """Without the bundled rows that a user may have added to theirs, or the choices made in the chat."""
    return tuple(each for each in exchanges_in(examples) if each.origin != BUNDLED_NAME.name and not each.rejected)


def _affordable(snapshot: Snapshot) -> int:
    logits = float(snapshot.examples.targets.lengths.mean()) * len(snapshot.vocabulary.outputs)
    return min(MOST_QUESTIONS, max(100, int(MOST_LOGITS / logits)))


def _causes(snapshot: Snapshot, exchanges: Sequence[Exchange], batch: Batch) -> list[Cause]:
    """For each exchange, what would most likely be to blame if it were wrong."""
    network, settings = snapshot.network, snapshot.settings
    tokenized = tokenize(network.template, snapshot.tokenizer, exchanges)
    beyond = obstacles(tokenized, settings.window) if uses(settings.model, "window") else {}
    unknown = {
        *batch.targets.owners()[batch.targets.ids == UNKNOWN],
        *batch.questions.owners()[batch.questions.ids < 0],
    }

    def cause(row: int) -> Cause:
        spoken_before = any(turn.role != Role.SYSTEM for turn in exchanges[row].history)
        if len(tokenized[row].target) > snapshot.length_cap:
            return "length"
        if row in unknown:
            return "vocabulary"
        if len(tokenized[row].question) > network.template.room(settings.context):
            return "context"
        if spoken_before and not network.template.remembers:
            return "turns"
        return "network" if row in beyond else "training"

    return list(map(cause, range(len(exchanges))))
