"""The classic network: the mean of the question and the last reply tokens, one tanh layer, a score for every token.

Shapes: B exchanges, N reply tokens in all, E numbers in an embedding, W tokens in the window, H units, V outputs.
"""

from typing import Self

import numpy as np

from dani_model.arrays import Floats, Ints, Ragged
from dani_model.data.sequences import Batch
from dani_model.networks.layers import Gradients, Parameters, add_rows
from dani_model.networks.presets import classic_defaults
from dani_model.networks.protocol import Decoder, Forward, Network
from dani_model.networks.trace import Feature, Trace
from dani_model.networks.window import EMPTY, SlidingWindow, windows_before
from dani_model.settings import Settings
from dani_model.tokenizers.templates import OneTurn
from dani_model.tokenizers.vocabulary import Vocabulary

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
        layers, table = Parameters(self.weights, {}, ""), self.weights["embedding"]
        words, askers = questions.ids[heard], questions.owners()[heard]
        shares = (1 / np.bincount(askers)[askers, None]).astype(table.dtype)  # each word's share of its mean

        means = add_rows(askers, table[words] * shares, len(questions))  # (B, E)
        slots = np.concatenate([means[owners, None], table.take(windows, axis=0)], axis=1)  # (N, 1 + W, E)
        inputs, hidden_backward = layers.linear("hidden", slots.reshape(len(slots), -1))
        hidden = np.tanh(inputs)  # (N, H)
        if self.silenced:
            hidden[:, list(self.silenced)] = 0
        logits, output_backward = layers.linear("output", hidden)  # (N, V)

        def backward(d_logits: Floats) -> Gradients:
            d_hidden = output_backward(d_logits)
            d_inputs = d_hidden * (1 - hidden * hidden)  # tanh′ = 1 − tanh²
            d_slots = hidden_backward(d_inputs).reshape(slots.shape)
            d_means = add_rows(owners, d_slots[:, 0], len(questions))
            # Both branches read one table, so both add to its gradient.
            d_table = add_rows(words, d_means[askers] * shares, len(table))
            d_table += add_rows(windows.ravel(), d_slots[:, 1:], len(table))
            d_table[EMPTY] = 0
            return {"embedding": d_table, **layers.gradients}

        return Forward(
            logits, hidden, backward, lambda: hidden, lambda n: self._trace(slots[n], windows[n], hidden[n], logits[n])
        )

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
        def predict(questions: Ragged, windows: Ints) -> Floats:
            return self.predict(questions, questions.ids >= 0, np.arange(len(questions)), windows).logits

        return SlidingWindow(predict, batch.questions, self.settings.window)
