"""How like the training questions a question is. inference/guess.py weighs this with the network's probability.

A question is held against each training phrasing, both ways. Has it the key words of that phrasing? "La capital de
Japón" lacks the country of every one. And does that phrasing's reply account for the question's own words? No reply
about cows accounts for the "pesa" of "cuánto pesa una vaca". The score is the geometric mean of the two shares.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from dani_model.arrays import Floats, Ragged
from dani_model.data.corpus import Corpus
from dani_model.data.examples import Example, Exchange, exchanges_in
from dani_model.data.postings import distinct_words, numbered
from dani_model.data.typos import resemblances
from dani_model.text import clean
from dani_model.tokenizers.words import question_key

SHOWN = 0.3  # the least score of an exchange worth showing
UNKNOWN_WEIGHT = 0.5  # a long word that one reply always uses, and no other does, weighs 1
SWAP_PENALTY = 1.5  # a missing key word costs more when an unknown word may have taken its place
LONG_WORD = 5  # letters; shorter words tend to be grammar, which a small corpus cannot show by counting
REPLY_USAGE = 0.1  # a word of the reply itself counts as if this share of its phrasings had it
MOST_SPELT = 40  # words of one question that are checked for typos
MOST_NEAREST = 3
SETTLED = 0.1  # the novelty under which a corpus has shown most of the words that its questions use
TRIALS = 30  # training questions that are looked up among the others, to see whether that finds their replies


@dataclass(frozen=True)
class Likeness:
    score: float  # of the nearest training question, from 0 to 1
    nearest: tuple[Example, ...] = ()  # with distinct replies, nearest first; none when nothing is alike
    own: float = 0.0  # the best score among the questions that have the reply given
    other: float = 0.0  # and among those that have another
    trained: bool | None = None  # for a question in training, whether this is its reply
    new_words: bool = False  # it has a word unlike any in training, which the reply does not take up
    novelty: float = 0.0  # the share of the training questions' words that only one of them has
    composed: bool = False  # replies in this corpus are worked out, as sums are, and cannot be looked up


def assess(corpus: Corpus, question: str, reply: str = "", whole: bool = True) -> Likeness:
    """A reply that is not whole stands for any that begins with it."""
    question = clean(question)
    return _index(corpus).assess(question_key(question), reply, whole) if question else Likeness(0.0)


class _Phrasings:
    """Shapes: W words, R distinct replies, B training rows."""

    def __init__(self, exchanges: tuple[Exchange, ...]) -> None:
        self._exchanges = exchanges
        replies, answers = numbered([[answer for _, answer in exchanges]])
        self._reply_of, self._replies = answers.ids, replies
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
        self._asked = np.bincount(words, minlength=size)  # (W,) 0 for a word that only replies have
        self._novelty = float(np.sum(self._asked == 1)) / max(1, len(words))
        self._conversational = 5 * sum(bool(each.history) for each in exchanges) > len(exchanges)

    def assess(self, key: str, reply: str, whole: bool) -> Likeness:
        words = list(dict.fromkeys(key.split()))
        alike = {word: resemblances(word, self._words) for word in words[:MOST_SPELT]}
        scores = self._scores(words, alike)
        if not any(self._asked[self._words[word]] for word in words if word in self._words):
            scores /= 2  # it may resemble something, but it has no word that Dani was ever asked
        is_reply = np.array([each == reply if whole else each.startswith(reply) for each in self._replies])
        has_reply, same = is_reply[self._reply_of], self._rows_asking(key)
        trained = True if has_reply[same].any() else None
        if not trained and not self._conversational and len(set(self._reply_of[same])) == 1:
            trained = False
        scores[same] = 1
        repeated = set(question_key(reply).split())  # as a name is, in a greeting
        return Likeness(
            score=float(scores.max()),
            own=float(scores.max(where=has_reply, initial=0)),
            other=float(scores.max(where=~has_reply, initial=0)),
            nearest=self._nearest(scores, same),
            trained=trained,
            new_words=any(
                word.isalpha() and not (word in self._words or word in repeated or alike.get(word)) for word in words
            ),
            novelty=self._novelty,
            composed=self._composed,
        )

    def _nearest(self, scores: Floats, same: list[int]) -> tuple[Exchange, ...]:
        left = scores.copy()
        left[same[-1:]] = np.inf
        nearest: list[Exchange] = []
        while len(nearest) < MOST_NEAREST and left[row := left.argmax()] >= SHOWN:
            nearest.append(self._exchanges[row])
            left[self._reply_of == self._reply_of[row]] = 0
        return tuple(nearest)

    @cached_property
    def _composed(self) -> bool:
        """Its replies depend on earlier turns; or its questions reuse their words, yet alike ones differ in reply."""
        if self._conversational or self._novelty > SETTLED:
            return self._conversational
        trials = max(5, min(TRIALS, 1_000_000 // max(1, len(self._phrasings.ids))))  # each reads the whole corpus
        rows, found = np.linspace(0, len(self._exchanges) - 1, trials, dtype=int), 0
        for row in rows:
            scores = self._scores(list(dict.fromkeys(question_key(self._exchanges[row].question).split())), {})
            scores[scores >= scores[row] - 1e-9] = -1  # itself, and the same words in another order
            found += self._reply_of[scores.argmax()] == self._reply_of[row]
        return 2 * found < len(rows)

    def _rows_asking(self, key: str) -> list[int]:
        """The rows with this very question. Only those with just its words need to be spelt out."""
        phrasings, asked = self._phrasings, np.zeros(len(self._words))
        asked[[self._words[word] for word in key.split() if word in self._words]] = 1
        shared = np.bincount(phrasings.owners(), asked[phrasings.ids], len(phrasings))
        rows = np.flatnonzero((shared == phrasings.lengths) & (shared == len(set(key.split())))).tolist()
        return [row for row in rows if (question := self._exchanges[row].question) and question_key(question) == key]

    def _scores(self, words: list[str], alike: dict[str, dict[str, float]]) -> Floats:
        """(B,) how well the question matches each row."""
        present, explained = np.zeros(len(self._words)), np.zeros(len(self._replies))
        total, penalty = 1e-12, 1.0
        for word in words:
            matches = alike.get(word, {})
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
        scores: Floats = np.sqrt(np.minimum(1, covered * explained[self._reply_of] / total))
        return scores


class _Lines:
    """Plain text has no questions. What was typed is familiar when its words, or their beginnings, are in the text."""

    def __init__(self, documents: tuple[Example, ...]) -> None:
        self._lines = {each: f" {question_key(each.text)}" for each in documents}
        self._text = "".join(self._lines.values())

    def assess(self, key: str, _reply: str, _whole: bool) -> Likeness:
        words = [f" {word}" for word in key.split()[-MOST_SPELT:]]
        score = sum(word in self._text for word in words) / max(1, len(words))
        endings = ("".join(words[-length:]) for length in (8, 4, 2, 1) if words)
        found = {each.text: each for ending in endings for each, line in self._lines.items() if ending in line}
        return Likeness(score, tuple(found.values())[:MOST_NEAREST])


@lru_cache(maxsize=2)
def _index(corpus: Corpus) -> _Phrasings | _Lines:
    return _Lines(corpus.examples) if corpus.is_text else _Phrasings(exchanges_in(corpus.typical))
