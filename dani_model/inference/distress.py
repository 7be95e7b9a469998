"""Whether a message speaks of suicide, self-harm, abuse, bullying, grooming or hurting someone.

What is known of each language is in data/support/. It and the message are both respelt by sound, so that
"kiero moriiir" meets "quiero morir". Idioms are struck out. What is left may match a pattern, or score above zero.
"""

import re
import tomllib
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from typing import Any

from dani_model.data.typos import one_slip
from dani_model.inference.patterns import PAUSE, Matcher, Spans
from dani_model.inference.scorer import FOLDER, clues, passages, score

WINDOW, OVERLAP = 500, 60  # words; a long message is read in pieces, which keeps its cost linear
LONGEST_WORD = 24  # letters; the rest of a longer one is not read

_UNSEEN = re.compile(r"[\u0300-\u036f\xad\u200b-\u200f\u2060\ufeff'’‘`´\"“”«»]")
_HESITATION = re.compile(r"\.{2,}")
_SPELT_OUT = re.compile(r"(?<![a-z0-9])[a-z0-9]([ .*/_-])(?:[a-z0-9]\1){2,20}[a-z0-9](?![a-z0-9])")  # s.u.i.c.i.d.i.o
_WORDS = re.compile(r"([a-z0-9@$]+(?:[*!#][a-z0-9@$*]+)*)|[^\sa-z0-9@$*#_/-]+")
_NUMBER = re.compile(r"\$?\d+[a-z]{0,2}")  # 14, 2do, 5km
_DISGUISES = str.maketrans("013457@$!#", "oieastasi*")
_STRETCHED = re.compile(r"([a-z])(?=\1)")


class Language:
    def __init__(self, code: str) -> None:
        self.code = code
        self._file = tomllib.loads((FOLDER / f"{code}.toml").read_text(encoding="utf-8"))
        self.reply: str = " ".join(self._file["reply"].split())
        self.common = set(_plain(self._file["common"]).split())

    @cached_property
    def detector(self) -> "Detector":
        """Made on first use: most people write in one language, and `dani ask` would wait for both."""
        return Detector(self._file, {clue: words[self.code] for clue, words in clues().items()})


class Detector:
    """One language's patterns and clues. Everything is kept as it sounds."""

    def __init__(self, file: dict[str, Any], clue_words: dict[str, str]) -> None:
        spelling = file["spelling"]
        self._sounds = [(re.compile(letters), sound) for letters, sound in spelling["sounds"]]
        self._short = {
            short.strip(): full.split()
            for shorts, full in (entry.split("=") for entry in self._listed(spelling["short"]))
            for short in shorts.split("|")
        }
        self._censored, self._misspelt = (_plain(spelling[kind]).split() for kind in ("censored", "misspelt"))
        self._endings = set(self._listed(spelling["endings"]))
        self._attached = re.compile(spelling.get("attached", "(?!)"))
        self.vocabularies = {self.sound(f"<{name}>"): self._listed(text) for name, text in file["vocabulary"].items()}
        self.harmless = {kind: self._listed(text) for kind, text in file["harmless"].items()}
        self.topics = [{kind: self._listed(text) for kind, text in topic.items()} for topic in file["signs"].values()]
        self._clues = defaultdict(list)  # by first word, so that only those in a message are tried
        for clue, words in clue_words.items():
            for phrase in self.sound(_plain(words)).split():
                self._clues[phrase.partition("_")[0]].append((clue, phrase))

    def sound(self, text: str) -> str:
        for letters, sound in self._sounds:
            text = letters.sub(sound, text)
        return _STRETCHED.sub("", text)

    def _listed(self, text: str) -> list[str]:
        entries = re.sub(r"#.*", "", text).replace(",", "\n")
        return list(filter(None, map(str.strip, self.sound(_plain(entries)).splitlines())))

    def read(self, typed: list[str]) -> tuple[Iterator[int], Iterator[set[str]]]:
        """How many patterns of each list match, and the scorer's features for each passage."""
        words = self._respelt(typed)
        whole = self._matcher(words)
        literal = whole.without(self.harmless["idioms"])
        playful = whole.count(self.harmless["settings"]) and not whole.count(self.harmless["earnest"])
        kinds = ("sure",) if playful else ("sure", "likely")
        found: list[set[str]] = [set() for _ in words]
        for name in whole.words:
            for clue, phrase in self._clues.get(name, ()):
                for place in literal.starts(phrase):
                    found[place].add(clue)
        found[0] |= {clue for clue, holds in (("read.idiom", literal is not whole), ("read.setting", playful)) if holds}
        return (literal.count(topic[kind]) for topic in self.topics for kind in kinds), passages(words, found)

    def _respelt(self, words: list[str]) -> list[str]:
        sounds = self.sound(" ".join(map(self._mended, words))).split()
        return [full for word in sounds for full in self._short.get(word, [word])]

    def _mended(self, typed: str) -> str:
        if "*" in typed:
            return next((word for word in self._censored + self._misspelt if _censors(typed, word)), typed)
        if typed in self._misspelt:
            return typed
        return next((word for word in self._misspelt if word[0] == typed[0] and one_slip(typed, word)), typed)

    def _matcher(self, words: list[str]) -> Matcher:
        places: dict[str, int] = defaultdict(int)
        for place, word in enumerate(words):
            places[word] |= 1 << place
        spans: dict[str, Spans] = defaultdict(lambda: defaultdict(int))
        for word, bits in places.items():
            for name, length in self._names(word[:LONGEST_WORD]):
                spans[name][length] |= bits
        return Matcher(spans, len(words), self.vocabularies)

    def _names(self, typed: str) -> Iterator[tuple[str, int]]:
        """What a pattern may call this word, and how many words each name takes up."""
        forms = [typed]
        for word in forms:
            if attached := self._attached.fullmatch(word):  # "pegarme" is also "me pegar"
                forms.append(attached["verb"])
                yield attached["pronoun"], 0
            yield word, 1
            yield "*", 1
            for cut in range(1, len(word) + 1):
                yield f"{word[:cut]}*", 1
                if (word[cut:] or "-") in self._endings:
                    yield f"{word[:cut]}~", 1
        if typed.isdigit():
            yield "0", 1
            yield f"{typed[:-1]}0s", 1  # 34 is one of the "30s"


@cache
def languages() -> tuple[Language, ...]:
    """Spanish first, as it settles a tie."""
    return Language("es"), Language("en")


@lru_cache(maxsize=64)
def distress_language(message: str) -> Language | None:
    """The language to answer in, if the message shows distress."""
    for language, words in readings(message):
        matches, features = language.detector.read(words)
        if max(map(score, features)) > 0 or any(matches):
            return language
    return None


def readings(message: str) -> Iterator[tuple[Language, list[str]]]:
    """Each piece of a message with each language that it may be in, the likeliest first."""
    words = _words(message)
    for start in range(0, max(1, len(words) - OVERLAP), WINDOW - OVERLAP):
        window = words[start : start + WINDOW]
        shares = Counter({language: len(language.common.intersection(window)) for language in languages()})
        for language, share in shares.most_common():
            if share or not shares.total():
                yield language, window


def _plain(text: str) -> str:
    """Lower case, with no accents, quotes or invisible marks, and ordinary letters in place of decorated ones."""
    return _UNSEEN.sub("", unicodedata.normalize("NFKD", text.replace("´", "")).lower())


def _words(message: str) -> list[str]:
    text = _SPELT_OUT.sub(lambda letters: letters[0][::2], _HESITATION.sub(" ", _plain(message)))
    words = [PAUSE]
    for word in _WORDS.findall(text + PAUSE):
        if word:
            words.append(word if _NUMBER.fullmatch(word) else word.translate(_DISGUISES))
        elif words[-1] != PAUSE:
            words.append(PAUSE)
    return words


def _censors(typed: str, word: str) -> bool:
    return len(typed) == len(word) and all(one in ("*", other) for one, other in zip(typed, word, strict=True))
