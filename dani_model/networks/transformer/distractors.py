"""Words that mean nothing, put around the questions in training, as people do when they ask in their own way.

Without them, a network that has seen few phrasings tells its questions apart by their length.
"""

import numpy as np

from dani_model.arrays import Ragged
from dani_model.data.sequences import Batch
from dani_model.tokenizers.vocabulary import UNKNOWN


def with_distractors(batch: Batch, most: int, rng: np.random.Generator) -> Batch:
    """Up to `most` words join each question, at either end: unknown words, or words of the batch's questions."""
    questions = batch.questions
    if not most or not len(questions.ids):
        return batch
    count = int(rng.integers(most + 1))  # the same for all, so that exchanges of equal length stay so
    owners = np.arange(len(batch)).repeat(count)
    words = np.where(rng.random(len(owners)) < 0.5, UNKNOWN, rng.choice(questions.ids, len(owners)))
    sides = rng.choice([-1, 1], len(owners))
    order = np.argsort(np.concatenate([3 * questions.owners(), 3 * owners + sides]), kind="stable")
    ids = np.concatenate([questions.ids, words])[order]
    return Batch.joined(Ragged.packed(ids, questions.lengths + count), batch.targets, batch.unknown_words)
