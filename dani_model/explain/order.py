"""Whether a network can tell two orders of the same words apart."""

from dataclasses import dataclass

import numpy as np

from dani_model.arrays import Floats
from dani_model.data.sequences import Batch
from dani_model.evaluation.comparison import probes
from dani_model.inference.model import LanguageModel
from dani_model.tokenizers.words import question_key, question_words

ROUNDING = 1e-5  # of the largest number: adding in another order can change a float32 by about this much


def reordered(model: LanguageModel, question: str) -> str | None:
    """The same words in another order: a probe's partner, or else backwards. None if there is no other to be read."""
    key = question_key(question)
    if model.prompt(question).cut:  # each order would lose different words
        return None
    pairs = probes()["order"] if model.corpus and model.corpus.bundled else []
    partner = next((pairs[i ^ 1].question for i, each in enumerate(pairs) if question_key(each.question) == key), "")
    if partner and sorted(question_key(partner).split()) == sorted(key.split()):
        return partner
    backwards = " ".join(reversed(question_words(question)))
    return None if question_key(backwards) == key else backwards


@dataclass(frozen=True, eq=False)
class Readings:
    """What one network makes of two questions, just before it starts to reply."""

    is_mean: bool  # the mean of the words' vectors; otherwise, the vector that the output layer reads
    vectors: tuple[Floats, Floats]

    @property
    def scale(self) -> float:
        return float(np.abs(self.vectors).max())

    @property
    def difference(self) -> float:
        """The largest between any two corresponding numbers."""
        return float(np.abs(self.vectors[0] - self.vectors[1]).max())

    @property
    def identical(self) -> bool:
        return self.difference <= ROUNDING * self.scale


def readings(model: LanguageModel, one: str, other: str) -> Readings:
    vocabulary = model.vocabulary
    asked = [[word.token for word in model.prompt(each).tokens] for each in (one, other)]
    forward = model.network.forward(Batch.of(vocabulary, asked, [vocabulary.stops[:1]] * 2))
    means = [each.values for row in (0, 1) for each in forward.trace(row).features if each.origin == "question mean"]
    first, second = means or forward.hidden
    return Readings(bool(means), (first, second))
