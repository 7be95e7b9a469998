"""How people really type: without capitals, accents or punctuation, in chat spelling, and with slips."""

import re
from typing import NamedTuple, Self

from dani_model.data.generators.draws import Draws
from dani_model.data.generators.wordings import parts

_ACCENTS = tuple(zip("áéíóúüÁÉÍÓÚ", "aeiouuAEIOU", strict=True))
_WORD = re.compile(r"\w+")


class Habits(NamedTuple):
    """One person's, kept for a whole conversation. By default, those of somebody who writes with care."""

    capital_first: bool = True
    capital_names: bool = True
    accents: bool = True
    dropped_marks: str = ""
    chat_spelling: bool = False
    slips: float = 0.0  # the share of messages with a misspelt word

    @classmethod
    def drawn(cls, draws: Draws) -> Self:
        if draws.chance(0.25):
            return cls()
        marks = draws.pick(("", "", "¿¡", "¿¡,", "¿¡?!", "¿¡?!,", "¿¡?!,"))
        return cls(draws.chance(0.25), draws.chance(0.5), draws.chance(0.5), marks, draws.chance(0.12), 0.07)

    def spelt(self, text: str) -> str:
        if not self.accents and not text.isascii():
            for accented, plain in _ACCENTS:
                text = text.replace(accented, plain)
        return text

    def typed(self, text: str) -> str:
        for mark in self.dropped_marks:
            text = text.replace(mark, "")
        text = self.spelt(text if self.capital_names else text.lower()).strip()
        return capitalised(text) if self.capital_first else text


def capitalised(text: str) -> str:
    first = 2 if text[0] in "¿¡" else 1
    return text[:first].upper() + text[first:]


def in_chat_spelling(wording: str) -> str:
    short = parts("conversations/habits")["chat_spelling"]
    return _WORD.sub(lambda found: short.get(found[0], found[0]), wording)


def misspelt(draws: Draws, wording: str) -> str:
    """With one slip in one of its longer words. A {slot} is left alone."""
    words = wording.split()
    places = [place for place, each in enumerate(words) if len(each) > 3 and "{" not in each]
    if not places:
        return wording
    place = draws.pick(places)
    old = words[place]
    at = draws.between(2 if old[0] in "¿¡" else 1, len(old) - 2)
    meant, typed = draws.pick(parts("conversations/habits")["sound_alike"])
    lost, doubled = old[:at] + old[at + 1 :], old[: at + 1] + old[at:]
    swapped = old[:at] + old[at + 1] + old[at] + old[at + 2 :]
    words[place] = old.replace(meant, typed, 1) if meant in old else draws.pick((lost, doubled, swapped))
    return " ".join(words)


def with_word(draws: Draws, wording: str, stray: str) -> str:
    words = wording.split()
    words.insert(draws.between(0, len(words)), stray)
    return " ".join(words)


def with_word_replaced(draws: Draws, wording: str, other: str) -> str:
    """People use words that no pattern has, so no one word may be all that a reply goes by. A {slot} stays."""
    words = wording.split()
    places = [place for place, each in enumerate(words) if "{" not in each]
    if len(places) > (0 if "{sum}" in wording else 2):
        words[draws.pick(places)] = other
    return " ".join(words)


def without_a_word(draws: Draws, wording: str, needed: frozenset[str]) -> str:
    """Less one word, unless it is needed or there are too few."""
    words = wording.split()
    place = draws.between(0, len(words) - 1)
    if len(words) > 2 and words[place].strip("¿?¡!,.").lower() not in needed:
        del words[place]
    return " ".join(words)
