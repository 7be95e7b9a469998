"""A transformer built for a FAQ. It has the GPT's attention, and short cuts that a small corpus needs: the question is
read both ways and with its spelling, and its gist is added to every token of the reply.

Shapes: B exchanges, Q question tokens and N reply tokens in all, T = Q + N, C numbers in the stream, P pieces.
"""

from functools import cached_property

import numpy as np

from dani_model.arrays import Floats, Ints
from dani_model.data.sequences import Batch
from dani_model.networks.activations import Layer
from dani_model.networks.gpt import attend
from dani_model.networks.layers import (
    Backward,
    Gradients,
    Parameters,
    add_rows,
    inverse_size,
    normalise,
    relu,
    rope,
    used_rows,
)
from dani_model.networks.packing import Packing
from dani_model.networks.presets import transformer_defaults
from dani_model.networks.spelling import PIECE_GAIN, ngrams, pieces, preceding, spellings, with_distractors
from dani_model.networks.stack import Embedded, Sizes, Stack, layer_shapes
from dani_model.networks.trace import Feature, Inputs, Piece, tokens_read
from dani_model.settings import Settings
from dani_model.tokenizers.templates import OneTurn
from dani_model.tokenizers.vocabulary import UNKNOWN, Vocabulary

PLACES = 64  # learnt position vectors, for the question and again for the reply; later places go round again
GIST_SIZE = 0.35  # fixed, so that it neither drowns the reply's own tokens nor fades for a new phrasing
EPSILON = 1e-5
# Pieces start at zero, so one that training never met says nothing.
SPREADS = {"embedding": 0.2, "position": 0.3, "pieces": 0, "merge": 0.02, "contract": 0.02, "output": 0.05, "bias": 0}


def _sizes(settings: Settings) -> Sizes:
    return Sizes(
        layers=settings.layers,
        width=settings.width,
        heads=settings.heads,
        head_size=settings.width // settings.heads,
        neurons=2 * settings.width,
        norm_epsilon=EPSILON,
    )


class Transformer(Stack):
    template = OneTurn()
    defaults = staticmethod(transformer_defaults)
    inputs = ("embedding", "gist.letters", "gist.pairs")

    @cached_property
    def config(self) -> Sizes:
        return _sizes(self.settings)

    @classmethod
    def shapes(cls, settings: Settings, vocabulary: Vocabulary) -> dict[str, tuple[int, ...]]:
        width, neurons = settings.width, _sizes(settings).neurons
        layer = {
            "attention": (width, 3 * width),
            "merge": (width, width),
            "expand": (width, neurons),
            "expand_bias": (neurons,),
            "contract": (neurons, width),
        }
        return {
            "embedding": (len(vocabulary), width),
            "pieces": (settings.pairs + len(spellings(vocabulary, settings.ngram).numbers), width),
            "position": (2 * PLACES, width),
            **layer_shapes(settings.layers, layer),
            "output": (width, len(vocabulary.outputs)),
            "output_bias": (len(vocabulary.outputs),),
        }

    @classmethod
    def spread(cls, name: str, shape: tuple[int, ...], settings: Settings) -> float:
        return float(SPREADS.get(name.rpartition("_")[2], settings.width**-0.5))

    @classmethod
    def working_numbers(cls, settings: Settings, tokens: int) -> int:
        return _sizes(settings).working_numbers(tokens)

    def embed(self, batch: Batch, rng: np.random.Generator | None) -> Embedded:
        """A question word is token + position + its pieces. A reply token is token + position + the question's gist."""
        settings, table = self.settings, self.weights["pieces"]
        if rng is not None:
            batch = with_distractors(batch, settings.distractors, rng)
        questions, replies = batch.questions, batch.targets
        askers, repliers, heard = questions.owners(), replies.owners(), questions.ids >= 0
        found = pieces(batch, self.vocabulary, settings)
        if rng is not None:
            hidden = rng.random(len(heard)) < settings.dropout
            found = found.only(~hidden[found.words] & (rng.random(len(found.rows)) >= settings.piece_dropout))
            heard &= ~hidden & (rng.random(len(heard)) >= settings.piece_dropout)
        scales = found.scales(askers).astype(table.dtype)
        if rng is not None:
            scales /= (1 - settings.piece_dropout) ** 0.5
        units = np.where(found.rows < settings.pairs, 2, 1)  # the one of `inputs` that each piece belongs to
        if self.silenced:
            scales[np.isin(units, list(self.silenced))] = 0
        scaled = table.take(found.rows, axis=0) * scales  # (P, C)
        spelt = add_rows(found.words, scaled, len(heard))  # (Q, C)
        pooled = add_rows(askers, spelt, len(batch))  # (B, C)
        normal, normal_backward = normalise(pooled, EPSILON)
        gists = GIST_SIZE * normal

        packing = Packing.of(questions.lengths + replies.lengths, prefixes=questions.lengths)
        asked, said = packing.rows(questions), packing.rows(replies, questions.lengths)
        ids, positions = np.empty((2, len(packing.places)), np.intp)
        ids[asked], ids[said] = np.where(heard, questions.ids, UNKNOWN), preceding(replies)  # each predicts the next
        positions[asked], positions[said] = questions.places() % PLACES, PLACES + replies.places() % PLACES
        x = self._vectors(ids, positions)
        x[asked] += spelt
        x[said] += gists[repliers]

        def backward(d_x: Floats, gradients: Gradients) -> None:
            d_gists = add_rows(repliers, d_x[said], len(batch))
            d_spelt = d_x[asked] + normal_backward(GIST_SIZE * d_gists)[askers]
            gradients["pieces"] = used_rows(found.rows, d_spelt.take(found.words, axis=0) * scales)
            gradients["embedding"] = used_rows(ids, self.unless_silenced("embedding", d_x))
            gradients["position"] = used_rows(positions, self.unless_silenced("embedding", d_x))

        def following(previous: Ints, rows: Ints, place: int) -> Floats:
            return self._vectors(previous, np.full(len(rows), PLACES + place % PLACES)) + gists[rows]

        def shares() -> Floats:
            """(P, C) each piece's part of its question's gist."""
            return GIST_SIZE * scaled * inverse_size(pooled, EPSILON)[askers[found.words]]

        def inputs() -> Floats:
            written = add_rows(3 * askers[found.words] + units, shares(), 3 * len(batch))
            written = written.reshape(len(batch), 3, -1)[repliers]
            written[:, 0] = self._vectors(ids[said], positions[said])
            return written

        def features(n: int) -> Inputs:
            row, rows = repliers[n], packing.up_to(said[n])[0]
            first, own = questions.starts[row], askers[found.words] == row
            words = (Feature("pieces", place, spelt[first + place]) for place in range(questions.lengths[row]))
            runs = list(spellings(self.vocabulary, settings.ngram).numbers)
            parts = (
                Piece(int(word - first), runs[piece - settings.pairs] if piece >= settings.pairs else "", share)
                for word, piece, share in zip(found.words[own], found.rows[own], shares()[own], strict=True)
            )
            read = tokens_read(batch, n, self._vectors(ids[rows], positions[rows]))
            return Inputs(read, (*words, Feature("gist", 0, gists[row])), tuple(parts))

        return Embedded(x, packing, said, backward, following, inputs, features)

    def _vectors(self, ids: Ints, positions: Ints) -> Floats:
        vectors = self.weights["embedding"].take(ids, axis=0) + self.weights["position"].take(positions, axis=0)
        return self.unless_silenced("embedding", vectors)

    def attention(self, layer: Layer, x: Floats) -> tuple[Floats, Backward]:
        normal, norm_backward = normalise(x, EPSILON)  # it needs no gain, as a matrix always follows
        qkv, qkv_backward = layer.linear("attention", normal)
        q, k, v = qkv.reshape(len(x), 3, self.config.heads, -1).swapaxes(0, 1)
        (q, q_backward), (k, k_backward) = rope(q, layer.turns), rope(k, layer.turns)
        heads, heads_backward = layer.heads_of(attend, q, k, v)
        written, merge_backward = layer.linear("merge", heads)

        def backward(d_written: Floats) -> Floats:
            d_q, d_k, d_v = heads_backward(merge_backward(d_written))
            d_qkv = np.concatenate([q_backward(d_q), k_backward(d_k), d_v], axis=1)
            return norm_backward(qkv_backward(d_qkv.reshape(len(x), -1)))

        return written, backward

    def feed_forward(self, layer: Layer, x: Floats) -> tuple[Floats, Backward]:
        normal, norm_backward = normalise(x, EPSILON)
        expanded, expand_backward = layer.linear("expand", normal)
        neurons, relu_backward = relu(expanded)
        written, contract_backward = layer.fire(neurons)
        return written, lambda d_written: norm_backward(expand_backward(relu_backward(contract_backward(d_written))))

    def unembed(self, top: Parameters, x: Floats) -> tuple[Floats, Floats, Backward]:
        hidden, norm_backward = normalise(x, EPSILON)
        logits, output_backward = top.linear("output", hidden)
        return logits, hidden, lambda d_logits: norm_backward(output_backward(d_logits))

    def reads_spelling(self, word: str) -> bool:
        longest = self.settings.ngram
        return not spellings(self.vocabulary, longest).numbers.keys().isdisjoint(ngrams(word, longest))

    def word_vectors(self) -> Floats:
        """Each token's own vector, plus its n-grams as they would add up in a question of that one word."""
        spelt = spellings(self.vocabulary, self.settings.ngram).of_ids
        scales = PIECE_GAIN / np.sqrt(spelt.lengths.repeat(spelt.lengths), dtype=np.float32)
        runs = self.weights["pieces"][self.settings.pairs + spelt.ids] * scales[:, None]
        return self.weights["embedding"] + add_rows(spelt.owners(), runs, len(spelt))
