"""Finding patterns in a list of words. docs/support.md describes the notation.

Where a pattern matches is kept as bits: for each length in words, an integer whose bit i is set if a match of that
length starts at word i. Joining two patterns is then a shift and an AND, for every place at once. Nothing backtracks,
so no message can make matching slow.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

type Spans = dict[int, int]  # length in words -> the places where a match starts, as bits
type Vocabularies = Mapping[str, list[str]]  # "<name>" -> patterns

PAUSE = "."  # the word that stands for punctuation, and for both ends of a message
NEAR, FAR = 3, 9  # the most words that ".." and "..." pass over


class Matcher:
    def __init__(self, words: Mapping[str, Spans], length: int, vocabularies: Vocabularies) -> None:
        """`words` gives the spans of every name that the message's words go by: "pegan" is also "peg~" and "pe*"."""
        self.words, self._length, self._vocabularies = words, length, vocabularies
        self._anywhere = (1 << length + 1) - 1
        self._slots: dict[str, Spans] = {"...": dict.fromkeys(range(FAR + 1), self._anywhere), "..": {}}
        unbroken, pauses = self._anywhere, words.get(PAUSE, {}).get(1, 0)
        for gap in range(NEAR + 1):
            self._slots[".."][gap] = unbroken
            unbroken &= ~(pauses >> gap)

    def count(self, patterns: Iterable[str]) -> int:
        """How many of the patterns match somewhere."""
        return sum(all(map(self._sequence, pattern.split(" & "))) for pattern in patterns)

    def starts(self, slot: str) -> Iterator[int]:
        """The places where it matches."""
        for bits in self._slot(slot).values():
            while bits:
                place = bits.bit_length() - 1
                bits ^= 1 << place
                yield place

    def without(self, patterns: Iterable[str]) -> "Matcher":
        """The same message, but the words that these patterns match can be part of no other match."""
        struck = 0
        for length, starts in _either(map(self._sequence, patterns)).items():
            for place in range(length):
                struck |= starts << place
        if not struck:
            return self
        words = {
            word: spans if word == PAUSE else {n: starts & ~struck for n, starts in spans.items() if starts & ~struck}
            for word, spans in self.words.items()
        }
        return Matcher(words, self._length, self._vocabularies)

    def _sequence(self, pattern: str) -> Spans:
        found = {0: self._anywhere}
        for place, slot in enumerate(_slots(pattern)):
            if slot[0] == "!":  # it looks back from the start of a pattern, and ahead from anywhere else
                unwanted = 0
                for length, starts in self._slot(slot[1:]).items():
                    unwanted |= starts if place else starts << length
                spans = {0: self._anywhere & ~unwanted}
            else:
                spans = self._slot(slot)
            if not spans or not (found := _joined(found, spans)):
                return {}
        return found

    def _slot(self, slot: str) -> Spans:
        if slot not in self._slots:
            if slot[-1] == "?":
                spans = _either([{0: self._anywhere}, self._slot(slot[:-1])])
            elif "|" in slot:
                spans = _either(map(self._slot, slot.split("|")))
            elif "_" in slot:
                spans = self._sequence(slot.replace("_", " "))
            elif slot[0] == "<":
                spans = _either(map(self._sequence, self._vocabularies[slot]))
            else:
                spans = self.words.get(slot, {})
            self._slots[slot] = spans
        return self._slots[slot]


_slots = cache(str.split)


def _either(choices: Iterable[Spans]) -> Spans:
    found: Spans = defaultdict(int)
    for spans in filter(None, choices):
        for length, starts in spans.items():
            found[length] |= starts
    return found


def _joined(first: Spans, second: Spans) -> Spans:
    found: Spans = defaultdict(int)
    for length, starts in first.items():
        for more, next_starts in second.items():
            if both := starts & next_starts >> length:
                found[length + more] |= both
    return found
