"""The training exchanges that most taught a token, and the retraining that tests the claim."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from dani_model.arrays import Floats, Ints
from dani_model.data.examples import Example
from dani_model.data.sequences import Batch
from dani_model.explain.prediction import Prediction, probability_then
from dani_model.messages import DaniError
from dani_model.networks.layers import dense, softmax
from dani_model.networks.protocol import Network
from dani_model.tokenizers.vocabulary import END
from dani_model.training.learner import Learner, replay
from dani_model.training.snapshots import with_training

CANDIDATE_TOKENS = 12_000
NUDGE = 0.002


@dataclass(frozen=True)
class Influence:
    row: int
    example: Example
    influence: float  # how far learning it moves the token, where 1 is as far as learning this very prediction would


def sources(prediction: Prediction, count: int = 10) -> list[Influence]:
    """Ranks the exchanges whose reply has the token by how alike their gradient is to this prediction's.

    The likeness is a dot product over every weight. It takes no gradient per exchange: nudge the weights along this
    prediction's gradient, and see how far the same token's margin moves in each of them.
    """
    snapshot, column = with_training(prediction.model), prediction.column
    network, rows = snapshot.network, _candidates(prediction, count)
    if not len(rows) or len(snapshot.vocabulary.outputs) < 2:
        return []
    forward = network.forward(prediction.context)
    d_logits = np.zeros_like(forward.logits)
    others = np.arange(d_logits.shape[1]) != column
    d_logits[-1, others], d_logits[-1, column] = -softmax(forward.logits[-1, others]), 1
    gradients = {name: dense(each, network.weights[name]) for name, each in forward.backward(d_logits).items()}
    length = float(np.sqrt(sum(np.vdot(each, each) for each in gradients.values())))
    moved = {name: network.weights[name] + each * (NUDGE / length) for name, each in gradients.items()}
    nudged = replace(network, weights=network.weights | moved)

    candidates = snapshot.examples.take(rows)
    influences = (_margins(nudged, candidates, column) - _margins(network, candidates, column)) / (NUDGE * length)
    best = np.argsort(-influences, kind="stable")[:count]
    return [Influence(int(rows[i]), snapshot.corpus.examples[rows[i]], float(influences[i])) for i in best]


def suspects(prediction: Prediction) -> list[int]:
    """What a proof takes out: the top ten sources, or one row in 200, as a large corpus says everything often."""
    rows = len(with_training(prediction.model).corpus.examples)
    return [each.row for each in sources(prediction, max(10, rows // 200))][: rows // 2]


def _candidates(prediction: Prediction, count: int) -> Ints:
    """Rows whose reply has the token. Of too many, those with the same token before it and the closest questions."""
    snapshot, context = with_training(prediction.model), prediction.context
    examples, replies = snapshot.examples, snapshot.examples.targets
    places = np.flatnonzero(replies.ids == snapshot.vocabulary.outputs[prediction.column])
    owners = replies.owners()[places]
    previous = context.targets.ids[-2] if prediction.index else END
    promise = examples.closeness(np.array(snapshot.vocabulary.ids_of(each.token for each in prediction.reply.words)))
    promise[owners[replies.ids[places - 1] == previous]] += 1
    rows = np.setdiff1d(owners, list(snapshot.corpus.overruled)).astype(np.intp)
    rows = rows[np.argsort(-promise[rows], kind="stable")]
    fitting = np.searchsorted(examples.lengths[rows].cumsum(), CANDIDATE_TOKENS)
    return rows[: max(2 * count, int(fitting))]


def _margins(network: Network, batch: Batch, column: int) -> Floats:
    """(B,) the token's log-odds where each row says it, on average. Unlike the loss, they move even when sure."""
    margins = np.zeros(len(batch))
    for rows, chunk in batch.chunks():
        said = chunk.targets.ids == network.vocabulary.outputs[column]
        logits, owners = network.forward(chunk).logits[said], chunk.targets.owners()[said]
        others = np.delete(logits, column, axis=1)
        odds = logits[:, column] - others.max(axis=1) + np.log(softmax(others).max(axis=1))
        margins[rows] = np.bincount(owners, odds) / np.bincount(owners)
    return margins


@dataclass(frozen=True)
class Proof:
    """The token's probability at the same step of three runs."""

    removed: int
    original: float
    without_sources: float
    without_random: float


def prove(prediction: Prediction, rows: Sequence[int], progress: Callable[[float], None] = lambda _: None) -> Proof:
    """Trains twice more, the same in every way but one: first these rows get no weight, then as many random others."""
    snapshot = with_training(prediction.model)
    if snapshot.step == 0:
        raise DaniError("This model is untrained, so no exchange has taught it anything yet.")
    others = np.setdiff1d(np.arange(len(snapshot.corpus.examples)), rows)
    if not 0 < len(rows) <= len(others):
        raise DaniError("The proof needs sources to remove, and as many other exchanges for the control.")
    control = np.random.default_rng((snapshot.settings.seed, *rows)).choice(others, len(rows), replace=False)

    def report(done: int, learner: Learner, _loss: float) -> None:
        progress((done + learner.step / snapshot.step) / 2)

    probabilities = []
    for done, ignored in enumerate((list(rows), control.tolist())):
        learner = replay(snapshot, ignored)
        learner.learn(snapshot.step, partial(report, done, learner))
        probabilities.append(probability_then(learner.snapshot().silencing(prediction.reply.silenced), prediction))
    return Proof(len(rows), prediction.probability, *probabilities)
