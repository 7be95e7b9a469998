"""The batches that teach new exchanges without pushing the old ones out."""

import numpy as np

from dani_model.arrays import Ints
from dani_model.corpus.corpus import Corpus
from dani_model.networks.batch import Batch

NEW, EARLIER, NEIGHBOURS, ANY = 4, 4, 8, 16  # rows of each kind in a batch


class Drill:
    """Mixes the new exchanges with what is most at risk: those taught earlier, and questions that share their words."""

    def __init__(self, corpus: Corpus, examples: Batch, new: int) -> None:
        count = len(examples)
        self._new = np.arange(count - new, count)
        self._earlier = np.arange(len(corpus.train), count - new)
        self._all = np.arange(count)

        words, askers = examples.questions.ids, examples.questions.owners()
        shared = np.isin(words, words[askers >= count - new]) & (words >= 0)
        rarity = 1 / np.sqrt(np.bincount(words[shared])[words[shared]])
        closeness = np.bincount(askers[shared], rarity, count) / np.sqrt(1 + examples.questions.lengths)
        self._neighbours = np.argsort(-closeness[: count - new], kind="stable")[:200]

    def rows(self, rng: np.random.Generator) -> Ints:
        pools = (self._new, NEW), (self._earlier, EARLIER), (self._neighbours, NEIGHBOURS), (self._all, ANY)
        return np.concatenate([rng.choice(pool, size) for pool, size in pools if len(pool)])
