"""Whether a question is like any in training, or its reply can only be a guess. The network plays no part.

A question is held against each training phrasing, both ways. Has it the key words of that phrasing? "La capital de
Japón" lacks the country of every one. And does that phrasing's reply account for the question's own words? No reply
about cows accounts for the "pesa" of "cuánto pesa una vaca". The score is the geometric mean of the two shares.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from dani_model.arrays import Floats, Ragged
from dani_model.data.corpus import Corpus
from dani_model.data.examples import Example, Exchange, exchanges_in
from dani_model.data.postings import distinct_words, numbered
from dani_model.data.spelling import resemblances
from dani_model.text import clean
from dani_model.tokenizers.words import question_key

FAMILIAR = 0.76  # the least score of a familiar question
ALIKE = 0.3  # the least score of an exchange worth showing
UNKNOWN_WEIGHT = 0.5  # a long word that one reply always uses, and no other does, weighs 1
SWAP_PENALTY = 1.5  # a missing key word costs more when an unknown word may have taken its place
LONG_WORD = 5  # letters; shorter words tend to be grammar, which a small corpus cannot show by counting
REPLY_USAGE = 0.1  # a word of the reply itself counts as if this share of its phrasings had it
MOST_SPELT = 40  # words of one question that are checked for typos
MOST_NEAREST = 3


@dataclass(frozen=True)
class Familiarity:
    familiar: bool
    score: float  # from 0 to 1
    nearest: tuple[Example, ...]  # with distinct replies, nearest first; none when nothing is alike


def assess(corpus: Corpus, question: str) -> Familiarity:
    question = clean(question)
    if not question:
        return Familiarity(False, 0.0, ())
    return _index(corpus).assess(question_key(question))


class _Phrasings:
    """Shapes: W words, R distinct replies, B training rows."""

    def __init__(self, exchanges: tuple[Exchange, ...]) -> None:
        self._exchanges = exchanges
        replies, answers = numbered([[answer for _, answer in exchanges]])
        self._reply_of, self._replies = answers.ids, len(replies)
        self._words, texts = distinct_words([*(question for question, _ in exchanges), *replies])
        size = len(self._words)

        # Usage: the share of a reply's phrasings that have a word, for each word and reply that go together.
        owners = np.concatenate([self._reply_of, np.arange(len(replies))])
        shares = np.concatenate([1 / np.bincount(self._reply_of)[self._reply_of], np.full(len(replies), REPLY_USAGE)])
        pairs, which = np.unique_inverse(texts.ids * len(replies) + owners.repeat(texts.lengths))
        usage = np.minimum(1, np.bincount(which, shares.repeat(texts.lengths)))
        self._replies_with = Ragged.packed(pairs % len(replies), np.bincount(pairs // len(replies), minlength=size))

        # A word matters when few replies use it, and a little more when those that do can hardly go without it.
        rarity = np.log((len(replies) + 1) / self._replies_with.lengths) / np.log(len(replies) + 1)  # (W,)
        rarity *= np.minimum(1, np.fromiter(map(len, self._words), float) / LONG_WORD)
        self._weights = rarity**1.5 * np.maximum.reduceat(usage, self._replies_with.starts) ** 0.25  # (W,)
        self._phrasings = texts.take(np.arange(len(exchanges)))
        words, rows = self._phrasings.ids, self._phrasings.owners()
        needs = rarity[words] * usage[which[: len(words)]] ** 0.25
        self._needs = needs / np.bincount(rows, needs)[rows]  # each word's share of its phrasing
        self._asked = np.bincount(words, minlength=size) > 0  # (W,) false for a word that only replies have

    def assess(self, key: str) -> Familiarity:
        words = list(dict.fromkeys(key.split()))
        scores = self._scores(words)
        if not any(self._asked[self._words[word]] for word in words if word in self._words):
            scores /= 2  # it may resemble something, but it has no word that Dani was ever asked
        scores[self._rows_asking(key)[-1:]] = np.inf
        score = min(1.0, float(scores.max()))
        nearest: list[Exchange] = []
        while len(nearest) < MOST_NEAREST and scores[row := scores.argmax()] >= ALIKE:
            nearest.append(self._exchanges[row])
            scores[self._reply_of == self._reply_of[row]] = 0
        return Familiarity(score >= FAMILIAR, score, tuple(nearest))

    def _rows_asking(self, key: str) -> list[int]:
        """The rows with this very question. Only those with just its words need to be spelt out."""
        phrasings, asked = self._phrasings, np.zeros(len(self._words))
        asked[[self._words[word] for word in key.split() if word in self._words]] = 1
        shared = np.bincount(phrasings.owners(), asked[phrasings.ids], len(phrasings))
        rows = np.flatnonzero((shared == phrasings.lengths) & (shared == len(set(key.split())))).tolist()
        return [row for row in rows if (question := self._exchanges[row].question) and question_key(question) == key]

    def _scores(self, words: list[str]) -> Floats:
        """(B,) how well the question matches each row."""
        present, explained = np.zeros(len(self._words)), np.zeros(self._replies)
        total, penalty = 1e-12, 1.0
        for place, word in enumerate(words):
            matches = resemblances(word, self._words) if place < MOST_SPELT else {}
            if word in self._words:
                matches, weight = {word: 1.0, **matches}, self._weights[self._words[word]]
            elif any(map(str.isalnum, word)):
                weight, penalty = UNKNOWN_WEIGHT, penalty if matches else SWAP_PENALTY
            else:
                continue  # an emoji changes no subject
            total += weight
            if matches:
                ids, likeness = np.array([self._words[each] for each in matches]), np.array([*matches.values()])
                present[ids] = np.maximum(present[ids], likeness)
                users = self._replies_with.take(ids)
                replies, best = np.unique(users.ids, return_index=True)  # the word itself comes first
                explained[replies] += weight * likeness.repeat(users.lengths)[best]
        phrasings = self._phrasings
        covered = np.bincount(phrasings.owners(), self._needs * present[phrasings.ids], len(phrasings))
        covered = np.maximum(0, 1 - penalty * (1 - covered))
        scores: Floats = np.sqrt(covered * explained[self._reply_of] / total)
        return scores


class _Lines:
    """Plain text has no questions. What was typed is familiar when its words, or their beginnings, are in the text."""

    def __init__(self, documents: tuple[Example, ...]) -> None:
        self._lines = {each: f" {question_key(each.text)}" for each in documents}
        self._text = "".join(self._lines.values())

    def assess(self, key: str) -> Familiarity:
        words = [f" {word}" for word in key.split()[-MOST_SPELT:]]
        score = sum(word in self._text for word in words) / max(1, len(words))
        endings = ("".join(words[-length:]) for length in (8, 4, 2, 1) if words)
        found = {each.text: each for ending in endings for each, line in self._lines.items() if ending in line}
        return Familiarity(score >= FAMILIAR, score, tuple(found.values())[:MOST_NEAREST])


@lru_cache(maxsize=2)
def _index(corpus: Corpus) -> _Phrasings | _Lines:
    return _Lines(corpus.train) if corpus.is_text else _Phrasings(exchanges_in(corpus.split("train")))
