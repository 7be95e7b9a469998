"""The training exchanges that most taught a token, and the retraining that tests the claim."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from dani_model.arrays import Floats, Ints, Ragged
from dani_model.data.examples import Example
from dani_model.data.sequences import Batch
from dani_model.explain.prediction import Prediction, probability_then
from dani_model.messages import DaniError
from dani_model.networks.layers import dense, softmax
from dani_model.networks.protocol import Network
from dani_model.tokenizers.vocabulary import END
from dani_model.training.learner import Learner, replay
from dani_model.training.snapshots import Snapshot, with_training

CANDIDATE_TOKENS = 12_000
NUDGE = 0.002
AS_TELLING = 0.3  # of the greatest influence
BEFORE_SENTENCE = 12  # tokens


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
    return _ranked(prediction, _candidates(prediction, count))[:count]


def least_telling(prediction: Prediction, suspected: Sequence[int]) -> list[int]:
    """As many other rows that have the token, if there are: those that rank lowest. Of too many, in a fair sample."""
    snapshot = with_training(prediction.model)
    replies = snapshot.examples.targets
    holders = replies.owners()[replies.ids == snapshot.vocabulary.outputs[prediction.column]]
    rows: Ints = np.setdiff1d(holders, [*suspected, *snapshot.corpus.overruled]).astype(np.intp)
    rows = _fitting(snapshot, np.random.default_rng(snapshot.settings.seed).permutation(rows), len(suspected))
    return [each.row for each in _ranked(prediction, rows)[::-1][: len(suspected)]]


def _ranked(prediction: Prediction, rows: Ints) -> list[Influence]:
    snapshot, column = with_training(prediction.model), prediction.column
    network = snapshot.network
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

    candidates = _with_little_before(snapshot.examples.take(rows))
    influences = (_margins(nudged, candidates, column) - _margins(network, candidates, column)) / (NUDGE * length)
    best = np.argsort(-influences, kind="stable")
    return [Influence(int(rows[i]), snapshot.corpus.examples[rows[i]], float(influences[i])) for i in best]


def suspects(prediction: Prediction) -> list[int]:
    """What a proof takes out: the top ten sources, or one row in 200, as a large corpus says everything often.

    In a text it stops where the influence falls away, which is where the sentences begin to speak of something else.
    """
    snapshot = with_training(prediction.model)
    rows = len(snapshot.corpus.examples)
    ranked = sources(prediction, max(10, rows // 200))
    if _read_text(snapshot):
        ranked = ranked[: max(10, sum(each.influence > AS_TELLING * ranked[0].influence for each in ranked))]
    return [each.row for each in ranked][: rows // 2]


def _candidates(prediction: Prediction, count: int) -> Ints:
    """Rows whose reply has the token. Of too many, those with the same token before it and the closest questions."""
    snapshot, context = with_training(prediction.model), prediction.context
    examples, replies = snapshot.examples, snapshot.examples.targets
    places = np.flatnonzero(replies.ids == snapshot.vocabulary.outputs[prediction.column])
    owners = replies.owners()[places]
    previous = context.targets.ids[-2] if prediction.index else END
    rows = np.setdiff1d(owners, list(snapshot.corpus.overruled)).astype(np.intp)
    if _read_text(snapshot):
        promise = _shared_pairs(examples.take(rows), context.ids[:-1], len(snapshot.vocabulary))
    else:
        asked = snapshot.vocabulary.ids_of(each.token for each in prediction.reply.words)
        promise = examples.closeness(np.array(asked))
        promise[owners[replies.ids[places - 1] == previous]] += 1
        promise = promise[rows]
    return _fitting(snapshot, rows[np.argsort(-promise, kind="stable")], count)


def _fitting(snapshot: Snapshot, rows: Ints, count: int) -> Ints:
    """The first rows, as many as there is time to rank."""
    fitting = np.searchsorted(_with_little_before(snapshot.examples.take(rows)).lengths.cumsum(), CANDIDATE_TOKENS)
    return rows[: max(2 * count, int(fitting))]


def _read_text(snapshot: Snapshot) -> bool:
    return any(part.is_running for part in snapshot.corpus.parts)


def _shared_pairs(batch: Batch, read: Ints, size: int) -> Floats:
    """(B,) a sentence has no question to go by, so count its pairs of tokens that were read, rare ones for more."""
    own = Ragged.gathered(batch.ids, batch.spans[1], batch.spans[3] - batch.spans[1])
    pairs = own.ids[:-1] * size + own.ids[1:]
    shared = np.isin(pairs, read[:-1] * size + read[1:])
    _, which, counts = np.unique(pairs[shared], return_inverse=True, return_counts=True)
    return np.bincount(own.owners()[:-1][shared], counts[which] ** -0.5, len(batch)).astype(np.float64)


def _with_little_before(batch: Batch) -> Batch:
    """A sentence of running text is judged with only a few tokens before it, so that more sentences can be."""
    start, turn, cut, stop = batch.spans
    sentences = (turn == cut) & (cut - start > BEFORE_SENTENCE)
    return replace(batch, spans=np.array([np.where(sentences, cut - BEFORE_SENTENCE, start), turn, cut, stop]))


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
    """The token's probability at the same step of each run."""

    removed: int
    original: float
    without_sources: float
    without_random: float
    lowest: int = 0  # rows in the harder control; fewer than `removed` if no more have the token
    without_lowest: float | None = None


def prove(prediction: Prediction, rows: Sequence[int], progress: Callable[[float], None] = lambda _: None) -> Proof:
    """Trains again, the same in every way but that some rows get no weight: these, then as many at random, then the
    `least_telling`. That last control shows whether the ranking matters, or only having the token.
    """
    snapshot = with_training(prediction.model)
    if snapshot.step == 0:
        raise DaniError("This model is untrained, so no exchange has taught it anything yet.")
    others = np.setdiff1d(np.arange(len(snapshot.corpus.examples)), rows)
    if not 0 < len(rows) <= len(others):
        raise DaniError("The proof needs sources to remove, and as many other exchanges for the control.")
    control = np.random.default_rng((snapshot.settings.seed, *rows)).choice(others, len(rows), replace=False)

    lowest = least_telling(prediction, rows)
    trials = [list(rows), control.tolist(), *[lowest] * bool(lowest)]

    def report(done: int, learner: Learner, _loss: float) -> None:
        progress((done + learner.step / snapshot.step) / len(trials))

    probabilities = []
    for done, ignored in enumerate(trials):
        learner = replay(snapshot, ignored)
        learner.learn(snapshot.step, partial(report, done, learner))
        probabilities.append(probability_then(learner.snapshot().silencing(prediction.reply.silenced), prediction))
    return Proof(len(rows), prediction.probability, probabilities[0], probabilities[1], len(lowest), *probabilities[2:])
