"""How far the rest of a file gives a question's answer away. Only a question that it does can be spared for a test.

"perro" in a reply is cued by "dog" in its question if other questions with "dog" are answered with it too. Nothing
cues the room in which someone works: that row is the file's only way to it.
"""

__lazy_modules__ = ["statistics"]

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from statistics import fmean

from dani_model.data.examples import Exchange
from dani_model.tokenizers.words import question_key

RAREST = 5  # words of each answer, which stand for it
MOST_WITNESSES = 200  # other questions consulted for each word
_CALCULATION = re.compile(r"\d [+*×÷] [\d(]")


class Cues:
    def __init__(self, exchanges: Sequence[Exchange], keys: Sequence[str]) -> None:
        self._keys, self._answers = keys, [each.answer for each in exchanges]
        words = cache(lambda answer: frozenset(question_key(answer).split()))
        self._said = list(map(words, self._answers))
        self._counts = Counter(word for said in self._said for word in said)
        self._asking: dict[str, list[int]] = defaultdict(list)
        for row, key in enumerate(keys):
            for word in set(key.split()):
                if len(self._asking[word]) < MOST_WITNESSES:
                    self._asking[word].append(row)

    def by_phrasings(self, rows: Sequence[int]) -> float:
        """From 0 to 1, on average over these rows. Any other question may give the answer away."""
        return fmean(self._cued(row, same_answer=True) for row in rows)

    def by_parts(self, rows: Sequence[int]) -> float:
        """Only questions with other answers count, so the answer is put together from their parts, or worked out."""
        return fmean(1 if _CALCULATION.search(self._keys[row]) else self._cued(row, same_answer=False) for row in rows)

    def _cued(self, row: int, same_answer: bool) -> float:
        asked, total = set(self._keys[row].split()), len(self._keys)
        news = (word for word in self._said[row] - asked if self._counts[word] < total)
        chances = {
            word: self._counts[word] / total for word in sorted(sorted(news), key=self._counts.__getitem__)[:RAREST]
        }
        if not chances:  # it is copied from the question, or is the same for all
            return 1.0
        gains = dict.fromkeys(chances, 0.0)
        for cue in asked:
            others = [
                self._said[other]
                for other in self._asking[cue]
                if self._keys[other] != self._keys[row] and (same_answer or self._answers[other] != self._answers[row])
            ]
            for word, chance in chances.items():
                share = sum(word in said for said in others) / (len(others) + 1)  # one witness is only half believed
                gains[word] = max(gains[word], (share - chance) / (1 - chance))
        return fmean(gains.values(), [-math.log(chance) for chance in chances.values()])
