"""Whether a question is like any in training, or its reply can only be a guess. The network plays no part."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from dani_model.corpus.corpus import Corpus
from dani_model.corpus.exchange import Exchange
from dani_model.postings import invert, numbered
from dani_model.text import clean
from dani_model.tokenizer import question_key

THRESHOLD = 0.5


@dataclass(frozen=True)
class Familiarity:
    familiar: bool
    score: float  # from 0 to 1
    nearest: tuple[Exchange, ...]  # up to 3 training exchanges with distinct replies, nearest first


def assess(corpus: Corpus, question: str) -> Familiarity:
    return _index(corpus).assess(question_key(clean(question)))


class _Index:
    def __init__(self, corpus: Corpus) -> None:
        self.exchanges = corpus.split("train")
        self.ids, rows = numbered(set(question_key(q or a).split()) for q, a in self.exchanges)
        self.rows_with = invert(rows, len(self.ids))
        self.weights = np.log(1 + len(rows) / self.rows_with.lengths) ** 2
        self.lengths = np.sqrt(np.bincount(rows.owners(), self.weights[rows.ids], len(rows))) + 1e-9

    def assess(self, key: str) -> Familiarity:
        words = set(key.split())
        known = np.array([self.ids[word] for word in words if word in self.ids], np.intp)
        if not len(known):
            return Familiarity(False, 0.0, ())
        rows = self.rows_with.take(known)
        length = np.sqrt(self.weights[known].sum() + (len(words) - len(known)) * self.weights.max())
        scores = np.bincount(rows.ids, self.weights[known][rows.owners()], len(self.lengths)) / self.lengths / length
        nearest: dict[str, Exchange] = {}
        for row in np.argsort(-scores)[:100]:
            if scores[row]:
                nearest.setdefault(self.exchanges[row].answer, self.exchanges[row])
        return Familiarity(bool(scores.max() >= THRESHOLD), float(scores.max()), tuple(nearest.values())[:3])


_index = lru_cache(maxsize=2)(_Index)
