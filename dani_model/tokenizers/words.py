"""Tokens that are whole words, or single letters.

A question is folded: no case, accents or sentence punctuation, so that "como te llamas" is "¿Cómo te llamas?".
A reply loses nothing. Its tokens are joined by the usual spacing rules, and a token that broke them carries a mark.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from dani_model.text import fold
from dani_model.tokenizers.protocol import Tokenizer

# Control characters never survive text.clean, so no text can forge these marks.
_GLUED, _SPACED = "\x01", "\x02"

_PIECE = r"\d+(?:[.,:]\d+)+|\w+|\.\.\.|\S"
_PIECES = re.compile(_PIECE)
_SPACED_PIECES = re.compile(rf"( ?)({_PIECE})")
_OPENING = frozenset("¿¡([{«“‘")
_CLOSING = frozenset([*".,;:!?)]}»”’…", "..."])
_SENTENCE_PUNCTUATION = _OPENING | _CLOSING | frozenset("\"'`´—")

_fold = lru_cache(maxsize=1 << 16)(fold)


def _usually_spaced(previous: str, piece: str) -> bool:
    return bool(previous) and previous not in _OPENING and piece not in _CLOSING


def question_words(text: str) -> list[str]:
    """A question's words as they were typed."""
    return [piece for piece in _PIECES.findall(text) if piece not in _SENTENCE_PUNCTUATION and _fold(piece)]


def question_key(text: str) -> str:
    """Equal for two questions that a network cannot tell apart."""
    return " ".join(filter(None, map(_key_between_spaces, text.split())))


@lru_cache(maxsize=1 << 16)
def _key_between_spaces(text: str) -> str:
    """No token spans a space, and a corpus repeats its words: caching them saves most of a key's cost."""
    return fold(text) if text.isalnum() else " ".join(map(_fold, question_words(text)))


@dataclass(frozen=True)
class Words(Tokenizer):
    def split(self, text: str) -> list[str]:
        tokens, previous = [], ""
        for space, piece in _SPACED_PIECES.findall(text):
            usual = bool(space) == _usually_spaced(previous, piece)
            tokens.append(piece if usual else (_SPACED if space else _GLUED) + piece)
            previous = piece
        return tokens

    def split_question(self, text: str) -> list[tuple[str, str]]:
        return [(_fold(word), word) for word in question_words(text)]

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
class Letters(Tokenizer):
    def split(self, text: str) -> list[str]:
        return list(text)

    def split_question(self, text: str) -> list[tuple[str, str]]:
        return [(_fold(letter), letter) for letter in " ".join(question_words(text)) if _fold(letter)]
