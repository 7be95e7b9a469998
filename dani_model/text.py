"""What every piece of text goes through on its way in."""

import re
import unicodedata

_ESCAPE_SEQUENCES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)")
# Controls, lone surrogates, and the invisible marks that hide or reorder text.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ud800-\udfff\ufeff]"
)
# The tilde of ñ is no accent, and nor is the stroke of ≠.
_ACCENTS = re.compile("(?<!n)\u0303|[\u0300-\u0302\u0304-\u0337\u0339-\u036f]")


def clean(text: str) -> str:
    """One line of composed characters, with nothing in it that a terminal would obey."""
    if text.isprintable() and "  " not in text:  # Most text, at a third of the cost.
        return unicodedata.normalize("NFC", text).strip()
    return " ".join(_composed(text).split())


def printable(text: str) -> str:
    """The same, but with its line feeds, tabs and spaces where they were."""
    return re.sub("[\r\v\f\x1c-\x1f\x85\u2028\u2029]", "\n", _composed(text))


def spaced(text: str) -> str:
    """One line with its runs of spaces, as a path must have them."""
    return re.sub("[\n\t]+", " ", printable(text)).strip()


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", _ESCAPE_SEQUENCES.sub("", text)))


def harmless(text: str) -> str:
    """For what a network wrote byte by byte: it keeps its spaces and lines, and � marks what a terminal would obey."""
    return text if text.isprintable() else re.sub(r"[^\S \t\n]", " ", _INVISIBLE.sub("�", text))


def visible(text: str) -> str:
    r"""For one token: a line break shows as \n, and so on."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def has_controls(text: str) -> bool:
    return not text.isprintable() and bool(_INVISIBLE.search(text) or re.search(r"[^\S ]", text))


def fold(text: str) -> str:
    """Lower case without accents. The ñ stays, since it is a letter of its own."""
    lower = text.lower()
    if lower.isascii():
        return lower
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", lower)))
