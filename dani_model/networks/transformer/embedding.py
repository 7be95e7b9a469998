"""From ids to the vectors that enter the first layer."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dani_model.arrays import Floats, Ints
from dani_model.data.sequences import Batch
from dani_model.networks.layers import Gradients, add_rows, used_rows
from dani_model.networks.protocol import Network
from dani_model.networks.transformer.block import normalise
from dani_model.networks.transformer.packing import Packing
from dani_model.networks.transformer.spelling import pieces, preceding
from dani_model.tokenizers.vocabulary import UNKNOWN

PLACES = 64  # learnt position vectors, for the question and again for the reply; later places go round again
PIECE_GAIN = 10.0  # a piece is met seldom, so each step has to move it further
GIST_SIZE = 0.35  # fixed, so that it neither drowns the reply's own tokens nor fades for a new phrasing


@dataclass(frozen=True)
class Embedded:
    stream: Floats  # (T, C)
    places: Ints  # (T,) each token's place in its exchange
    gists: Floats  # (B, C) each question's pieces, pooled
    backward: Callable[[Floats], Gradients]


def embed(network: Network, batch: Batch, packing: Packing, rng: np.random.Generator | None) -> Embedded:
    """A question word is token + position + its pieces. A reply token is token + position + the question's gist."""
    weights, settings, questions, replies = network.weights, network.settings, batch.questions, batch.targets
    asked, said, askers = packing.question_rows, packing.reply_rows, questions.owners()
    found = pieces(batch, network.vocabulary, settings)
    rows, words, shares = found.rows, found.words, found.shares
    heard = questions.ids >= 0
    if rng is not None:
        hidden = rng.random(len(heard)) < settings.dropout
        kept = ~hidden[words] & (rng.random(len(rows)) >= settings.piece_dropout)
        rows, words, shares = rows[kept], words[kept], shares[kept]
        heard &= ~hidden & (rng.random(len(heard)) >= settings.piece_dropout)
    lengths = np.sqrt(np.bincount(askers[words], shares * shares))  # a long question weighs as much as a short one
    scales = (PIECE_GAIN * shares / lengths[askers[words]]).astype(weights["pieces"].dtype)[:, None]
    if rng is not None:
        scales /= (1 - settings.piece_dropout) ** 0.5
    spelt = add_rows(words, weights["pieces"].take(rows, axis=0) * scales, len(heard))  # (Q, C)
    normal, normal_backward = normalise(add_rows(askers, spelt, len(batch)))
    gists = GIST_SIZE * normal  # (B, C)

    ids, places, positions = np.empty((3, len(asked) + len(said)), np.intp)
    ids[asked] = np.where(heard, questions.ids, UNKNOWN)
    ids[said] = preceding(replies)  # each predicts the one after it
    places[asked], places[said] = questions.places(), replies.places() + questions.lengths.repeat(replies.lengths)
    positions[asked], positions[said] = questions.places() % PLACES, reply_position(replies.places())
    stream = token_vectors(network, ids, positions)
    stream[asked] += spelt
    stream[said] += gists.repeat(replies.lengths, axis=0)

    def backward(d_stream: Floats) -> Gradients:
        d_gists = add_rows(replies.owners(), d_stream[said], len(batch))
        d_spelt = d_stream[asked] + normal_backward(GIST_SIZE * d_gists)[askers]
        return {
            "embedding": used_rows(ids, d_stream),
            "position": used_rows(positions, d_stream),
            "pieces": used_rows(rows, d_spelt.take(words, axis=0) * scales),
        }

    return Embedded(stream, places, gists, backward)


def reply_position(places: Ints) -> Ints:
    return PLACES + places % PLACES


def token_vectors(network: Network, ids: Ints, positions: Ints) -> Floats:
    vectors: Floats = network.weights["embedding"].take(ids, axis=0)
    vectors += network.weights["position"].take(positions, axis=0)
    return vectors
