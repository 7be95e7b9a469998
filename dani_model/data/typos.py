"""Which known words a typed word may stand for. Only letters are compared, so no language is assumed."""

import re
from collections.abc import Collection

TYPO = 0.9  # how much a word that was never seen counts as the known one that it resembles
RELATIVE = 0.7  # and a known word as another with the same stem: "gato" and "gatos"
_REPEATS = re.compile(r"(.)\1+")


def resemblances(word: str, known: Collection[str]) -> dict[str, float]:
    """The other known words that are spelt nearly like this one, and how alike each is. Numbers must be exact."""
    if not word.isalpha():
        return {}
    first, ending = word[0], word[-3:]
    nearby = [other for other in known if (other[0] == first or other[-3:] == ending) and other != word]
    if word in known:
        return {other: RELATIVE for other in nearby if _same_stem(word, other)}
    squeezed = _REPEATS.sub(r"\1", word)  # "holaaaa"
    return {other: TYPO for other in nearby if other == squeezed or one_slip(word, other) or _same_stem(word, other)}


def _shared(one: str, other: str) -> int:
    """How many letters they begin with alike."""
    differences = (place for place, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def _same_stem(one: str, other: str) -> bool:
    """The longer the shared beginning, the longer the endings may be."""
    if one[:3] != other[:3]:
        return False
    stem = _shared(one, other)
    ending = max(len(one), len(other)) - stem
    if stem == 3:
        return ending == 1 and len(one) != len(other)
    return ending <= (2 if stem == 4 else 4)


def one_slip(one: str, other: str) -> bool:
    """One letter added, lost, changed, or swapped with the next. In a very short word, that makes another word."""
    if abs(len(one) - len(other)) > 1 or max(len(one), len(other)) < (4 if one[0] == other[0] else 5):
        return False
    same = _shared(one, other)
    one, other = one[same:], other[same:]
    return one[1:] in (other, other[1:]) or one == other[1:] or one == other[1::-1] + other[2:]
