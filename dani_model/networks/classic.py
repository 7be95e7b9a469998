"""The classic network: the mean of the question and the last reply tokens, one tanh layer, a score for every token.

Shapes: B exchanges, N reply tokens in all, E numbers in an embedding, W tokens in the window, H units, V outputs.
"""

from typing import Self

import numpy as np

from dani_model.arrays import Floats, Ints, Ragged
from dani_model.data.sequences import Batch
from dani_model.networks.layers import Gradients, add_rows, linear
from dani_model.networks.presets import classic_defaults
from dani_model.networks.protocol import Decoder, Forward, Network
from dani_model.networks.trace import Feature, Trace
from dani_model.settings import Settings
from dani_model.tokenizers.templates import OneTurn
from dani_model.tokenizers.vocabulary import START, Vocabulary

EMPTY = START  # before the reply starts there is nothing: this row of the table stays at zero
# The mean thins out each word, and its gradient too. Large first weights on it let plain descent learn the question.
QUESTION_BOOST = 30


class Classic(Network):
    template = OneTurn()
    defaults = staticmethod(classic_defaults)
    blank = EMPTY
    drill = (300, 0.25)

    @classmethod
    def shapes(cls, settings: Settings, vocabulary: Vocabulary) -> dict[str, tuple[int, ...]]:
        return {
            "embedding": (len(vocabulary), settings.embedding),
            "hidden": ((1 + settings.window) * settings.embedding, settings.hidden),
            "hidden_bias": (settings.hidden,),
            "output": (settings.hidden, len(vocabulary.outputs)),
            "output_bias": (len(vocabulary.outputs),),
        }

    @classmethod
    def spread(cls, name: str, shape: tuple[int, ...], settings: Settings) -> float:
        return float({"embedding": 0.02, "hidden": shape[0] ** -0.5, "output": 2 * shape[0] ** -0.5}.get(name, 0))

    @classmethod
    def create(cls, settings: Settings, vocabulary: Vocabulary, rng: np.random.Generator) -> Self:
        network = super().create(settings, vocabulary, rng)
        network.weights["embedding"][EMPTY] = 0
        network.weights["hidden"][: settings.embedding] *= QUESTION_BOOST
        return network

    @classmethod
    def working_numbers(cls, settings: Settings, tokens: int) -> int:
        return tokens * 4 * ((1 + settings.window) * settings.embedding + settings.hidden)

    @property
    def units(self) -> tuple[str, ...]:
        return tuple(f"u{unit + 1:02}" for unit in range(self.settings.hidden))

    def forward(self, batch: Batch, rng: np.random.Generator | None = None) -> Forward:
        heard = batch.questions.ids >= 0  # an unknown word has no vector, so it stays out of the mean
        if rng is not None:
            heard &= rng.random(len(heard)) >= self.settings.dropout
        return self.predict(
            batch.questions, heard, batch.targets.owners(), windows_before(batch.targets, self.settings.window)
        )

    def predict(self, questions: Ragged, heard: np.ndarray, owners: Ints, windows: Ints) -> Forward:
        """Each of N predictions sees the `heard` words of question owners[n], and the W reply ids windows[n]."""
        weights, table = self.weights, self.weights["embedding"]
        words, askers = questions.ids[heard], questions.owners()[heard]
        shares = (1 / np.bincount(askers)[askers, None]).astype(table.dtype)  # each word's share of its mean

        means = add_rows(askers, table[words] * shares, len(questions))  # (B, E)
        slots = np.concatenate([means[owners, None], table.take(windows, axis=0)], axis=1)  # (N, 1 + W, E)
        inputs, hidden_backward = linear(slots.reshape(len(slots), -1), weights["hidden"], weights["hidden_bias"])
        hidden = np.tanh(inputs)  # (N, H)
        if self.silenced:
            hidden[:, list(self.silenced)] = 0
        logits, output_backward = linear(hidden, weights["output"], weights["output_bias"])  # (N, V)

        def backward(d_logits: Floats) -> Gradients:
            d_hidden, d_output, d_output_bias = output_backward(d_logits)
            d_inputs = d_hidden * (1 - hidden * hidden)  # tanh′ = 1 − tanh²
            d_features, d_hidden_weights, d_hidden_bias = hidden_backward(d_inputs)
            d_slots = d_features.reshape(slots.shape)
            d_means = add_rows(owners, d_slots[:, 0], len(questions))
            # Both branches read one table, so both add to its gradient.
            d_table = add_rows(words, d_means[askers] * shares, len(table))
            d_table += add_rows(windows.ravel(), d_slots[:, 1:], len(table))
            d_table[EMPTY] = 0
            return {
                "embedding": d_table,
                "hidden": d_hidden_weights,
                "hidden_bias": d_hidden_bias,
                "output": d_output,
                "output_bias": d_output_bias,
            }

        def trace(n: int) -> Trace:
            return self._trace(slots[n], windows[n], hidden[n], logits[n])

        return Forward(logits, hidden, backward, lambda: hidden, trace)

    def _trace(self, slots: Floats, window: Ints, hidden: Floats, logits: Floats) -> Trace:
        weights = self.weights
        recent = (
            Feature("empty" if id_ == EMPTY else "reply", back, slots[back]) for back, id_ in enumerate(window, 1)
        )
        by_slot = np.einsum("se,seh->sh", slots, weights["hidden"].reshape(*slots.shape, -1))
        return Trace(
            features=(Feature("question mean", 0, slots[0]), *recent),
            activations=hidden,
            writes=np.diag(hidden),
            output=weights["output"],
            bias=weights["output_bias"],
            logits=logits,
            unit_inputs=np.vstack([by_slot, weights["hidden_bias"]]),
        )

    def decoder(self, batch: Batch) -> Decoder:
        return _SlidingWindow(self, batch.questions)


def windows_before(replies: Ragged, size: int) -> Ints:
    """(N, W) the ids before each reply token, nearest first."""
    back = np.arange(1, size + 1)
    earlier = replies.ids.take(np.arange(len(replies.ids))[:, None] - back, mode="clip")
    return np.where(replies.places()[:, None] >= back, earlier, EMPTY)


class _SlidingWindow:
    def __init__(self, network: Classic, questions: Ragged) -> None:
        self._network, self._questions = network, questions
        self._windows: Ints = np.full((len(questions), network.settings.window), EMPTY)

    def step(self, previous: Ints | None) -> Floats:
        if previous is not None:
            self._windows = np.column_stack([previous, self._windows[:, :-1]])
        questions = self._questions
        return self._network.predict(questions, questions.ids >= 0, np.arange(len(questions)), self._windows).logits

    def keep(self, rows: Ints) -> None:
        self._questions, self._windows = self._questions.take(rows), self._windows[rows]
