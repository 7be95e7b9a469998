"""Tokens that are whole words, or single letters.

A question is folded: no case, accents or sentence punctuation, so that "como te llamas" is "¿Cómo te llamas?".
Where the data gives two such questions different answers, as to "papa" and "papá", what differs is read as it is.
A reply loses nothing. Its tokens are joined by the usual spacing rules, and a token that broke them carries a mark.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import Self

from dani_model.text import fold, visible
from dani_model.tokenizers.protocol import Tokenizer

# Control characters never survive text.clean, so no text can forge these marks.
_GLUED, _SPACED = "\x01", "\x02"

_PIECE = r"\d+(?:[.,:]\d+)+|\w+|\.\.\.|\S"
_PIECES = re.compile(_PIECE)
_SPACED_PIECES = re.compile(rf"( ?)({_PIECE})")
_OPENING = frozenset("¿¡([{«“‘")
_CLOSING = frozenset([*".,;:!?)]}»”’…", "..."])
_SENTENCE_PUNCTUATION = _OPENING | _CLOSING | frozenset("\"'`´—")
_BRACKETS = frozenset("()[]{}")
_FORMULA = re.compile(r"[+*×÷^=]|[\d)] ?[-−/:x·] ?[\d(]|\d\(")
_MARKS_OF_FORMULAS = re.compile(r"[][(){}:]")
_READS_MARKS = "marks"  # heads the state of a tokenizer that is not of version 1

_fold = lru_cache(maxsize=1 << 16)(fold)


def _usually_spaced(previous: str, piece: str) -> bool:
    return bool(previous) and previous not in _OPENING and piece not in _CLOSING


def _is_word(piece: str) -> bool:
    return piece not in _SENTENCE_PUNCTUATION and bool(_fold(piece))


def _telling(pieces: Sequence[str]) -> list[bool]:
    """Which pieces carry meaning: the words, a formula's brackets and division signs, or the marks of a face."""
    words = list(map(_is_word, pieces))
    if not any(words):
        return [bool(_fold(piece)) for piece in pieces]
    if not _FORMULA.search("".join(pieces)):
        return words
    operands = [False, *(piece[0].isdigit() or piece in _BRACKETS for piece in pieces), False]
    return [
        words[place] or piece in _BRACKETS or (piece == ":" and operands[place] and operands[place + 2])
        for place, piece in enumerate(pieces)
    ]


def question_words(text: str) -> list[str]:
    """A question's words as they were typed."""
    pieces = _PIECES.findall(text)
    return [piece for piece, telling in zip(pieces, _telling(pieces), strict=True) if telling]


def question_key(text: str) -> str:
    """Equal for two questions that fold to the same words. A corpus may still tell them apart: it has its own key."""
    key = " ".join(filter(None, map(_key_between_spaces, text.split())))
    return key if key and not _MARKS_OF_FORMULAS.search(text) else " ".join(map(_fold, question_words(text)))


def spelling_key(text: str) -> tuple[str, ...]:
    """Equal for two questions that differ in nothing but spaces."""
    return tuple(_PIECES.findall(text))


def told_apart(rows: Iterable[tuple[Hashable, str, str]]) -> tuple[str, ...]:
    """From (key, question, answer): the questions whose key is shared by another spelling with other answers."""
    groups: dict[Hashable, list[tuple[str, str]]] = defaultdict(list)
    for key, question, answer in rows:
        groups[key].append((question, answer))
    found: set[str] = set()
    for group in (group for group in groups.values() if len(group) > 1):
        answers = defaultdict(set)
        for question, answer in group:
            answers[spelling_key(question)].add(answer)
        if len(set(map(frozenset, answers.values()))) > 1:
            found.update(question for question, _ in group)
    return tuple(sorted(found))


@lru_cache(maxsize=1 << 16)
def _key_between_spaces(text: str) -> str:
    """No token spans a space, and a corpus repeats its words: caching them saves most of a key's cost."""
    return fold(text) if text.isalnum() else " ".join(map(_fold, filter(_is_word, _PIECES.findall(text))))


def _shared_start(spellings: Iterable[Sequence[str]]) -> int:
    return len(list(takewhile(lambda pieces: len(set(pieces)) == 1, zip(*spellings, strict=False))))


def _closest(spellings: Sequence[Sequence[str]], typed: Sequence[str]) -> Sequence[str]:
    """People are more careful with accents than with capitals, so those count first."""

    def differences(pieces: Sequence[str], form: Callable[[str], str]) -> int:
        theirs, ours = Counter("".join(map(form, pieces))), Counter("".join(map(form, typed)))
        return (theirs - ours).total() + (ours - theirs).total()

    return min(spellings, key=lambda each: (each != typed, differences(each, str.lower), differences(each, str)))


@dataclass(frozen=True)
class _Folding(Tokenizer):
    # The questions that only their spelling tells apart. None reads words alone, as version 1's models did.
    distinct: tuple[str, ...] | None = None

    @classmethod
    def restore(cls, state: Sequence[str]) -> Self:
        if state and state[0] != _READS_MARKS:
            raise ValueError("not the state of this tokenizer")
        return cls(tuple(state[1:]) if state else None)

    def state(self) -> tuple[str, ...]:
        return () if self.distinct is None else (_READS_MARKS, *self.distinct)

    def telling_apart(self, questions: tuple[str, ...]) -> Self:
        return type(self)(questions)

    @cached_property
    def _spellings(self) -> dict[str, list[tuple[str, ...]]]:
        spellings = defaultdict(list)
        for question in self.distinct or ():
            spellings[question_key(question)].append(spelling_key(question))
        return spellings

    def _read(self, text: str, wanted: Callable[[Sequence[str]], list[bool]]) -> list[tuple[str, str]]:
        """Each piece that is read, beside its text. It is folded unless it tells the question from another."""
        pieces: Sequence[str] = spelling_key(text)
        if self.distinct is None:
            return [(_fold(piece), piece) for piece in pieces if _is_word(piece)]
        differing = range(0)
        if spellings := self.distinct and self._spellings.get(question_key(text)):
            pieces, start = _closest(spellings, pieces), _shared_start(spellings)
            differing = range(start, len(pieces) - _shared_start(each[start:][::-1] for each in spellings))
        return [
            (piece if place in differing else _fold(piece), piece)
            for place, (piece, read) in enumerate(zip(pieces, wanted(pieces), strict=True))
            if read or place in differing
        ]


@dataclass(frozen=True)
class Words(_Folding):
    def split(self, text: str) -> list[str]:
        tokens, previous = [], ""
        for space, piece in _SPACED_PIECES.findall(text):
            usual = bool(space) == _usually_spaced(previous, piece)
            tokens.append(piece if usual else (_SPACED if space else _GLUED) + piece)
            previous = piece
        return tokens

    def split_question(self, text: str) -> list[tuple[str, str]]:
        return self._read(text, _telling)

    def key(self, text: str) -> str:
        """Equal for two questions that it reads alike."""
        if self.distinct is not None and (key := question_key(text)) not in self._spellings:
            return key
        return " ".join(token for token, _ in self.split_question(text))

    def spell(self, token: str) -> str:
        return token.lstrip(_GLUED + _SPACED)

    def spaces(self, tokens: Iterable[str]) -> list[bool]:
        spaces, previous = [], ""
        for token in tokens:
            piece = self.spell(token)
            wanted = _usually_spaced(previous, piece) if piece == token else token.startswith(_SPACED)
            spaces.append(wanted and bool(previous and piece))
            previous = piece
        return spaces


@dataclass(frozen=True)
class Letters(_Folding):
    def split(self, text: str) -> list[str]:
        return list(text)

    def spell(self, token: str) -> str:
        return visible(token)

    def join(self, tokens: Sequence[str]) -> str:
        return "".join(tokens)

    def split_question(self, text: str) -> list[tuple[str, str]]:
        letters: list[tuple[str, str]] = []
        for token, piece in self._read(text, _within_a_sentence):
            # A space only parts two words, so that "12 + 13" is "12+13".
            if letters and (self.distinct is None or (letters[-1][1].isalnum() and piece[0].isalnum())):
                letters.append((" ", " "))
            exact = token == piece and self.distinct is not None
            letters += [(each if exact else _fold(each), each) for each in piece if exact or _fold(each)]
        return letters


def _within_a_sentence(pieces: Sequence[str]) -> list[bool]:
    """Read by letters, any mark may be the point of a question, but for those that open and close a sentence."""
    factorials = {place for place in range(1, len(pieces)) if pieces[place] == "!" and pieces[place - 1].isdigit()}
    return [
        telling or place in factorials or (piece not in "¿?¡!" and (piece, place + 1) != (".", len(pieces)))
        for place, (piece, telling) in enumerate(zip(pieces, _telling(pieces), strict=True))
    ]
