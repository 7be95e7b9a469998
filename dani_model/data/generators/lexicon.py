"""Names and words to copy: too many to learn by heart, so that copying is the only way to get them right."""

import re
from functools import cache

from dani_model.data.generators.draws import Draws, split_of
from dani_model.data.generators.wordings import listed, parts, text_of
from dani_model.data.resources import DATA
from dani_model.text import fold

_WORD = re.compile(r"[^\W\d_]{3,}")
_WORDINGS = (
    *("conversations/personal", "conversations/questions", "conversations/habits"),
    *("stages/assistant", "stages/lands", "stages/stories"),
)


def name(draws: Draws, split: str) -> str:
    """Held-out names are all real. Most of those trained on are made up."""
    return _drawn(draws, "names", split, real=0.25).capitalize()


def common_word(draws: Draws, split: str) -> str:
    return _drawn(draws, "words", split, real=0.4)


def lookalike(draws: Draws, kind: str) -> str:
    """The head of a common word and the tail of one of the "names" or "words", and never a held-out one.

    Many names begin as a common word does ("teo", "puebla"), whose token has to be spelt out to get a capital.
    """
    head, tail = draws.pick(real_ones("words", "train")), draws.pick(real_ones(kind, "train"))
    new = head[: draws.between(2, 5)] + tail[-draws.between(1, 5) :]
    return lookalike(draws, kind) if fold(new) in held_out() else new


def made_up(draws: Draws) -> str:
    """One to three syllables and an ending, with the rare letters far more often than Spanish has them."""
    sounds = _sounds()
    syllables = range(draws.pick((1, 1, 2, 2, 2, 3)))
    stem = "".join(draws.pick(sounds["onsets"]) + draws.pick(sounds["vowels"]) for _ in syllables)
    return (draws.pick(sounds["beginnings"]) if draws.chance(0.25) else "") + stem + draws.pick(sounds["endings"])


def _drawn(draws: Draws, kind: str, split: str, real: float) -> str:
    known = real_ones(kind, split)
    if split != "train" or draws.chance(real):
        return draws.pick(known)
    while True:
        if draws.chance(0.4):
            new = made_up(draws)
        else:  # the head of one and the tail of another, which is cut into tokens as a real one would be
            new = draws.pick(known)[: draws.between(2, 5)] + draws.pick(known)[-draws.between(2, 5) :]
        if fold(new) not in held_out():
            return new


@cache
def real_ones(kind: str, split: str) -> list[str]:
    """The "names" or "words" of a split, in lower case."""
    written = parts("conversations/lexicon")[kind].lower().split()
    if kind == "words":
        written += _used_elsewhere()
    return [each for each in dict.fromkeys(written) if held_out().get(fold(each), "train") == split]


@cache
def never_explained() -> list[str]:
    """Real words for training, about which the corpus says nothing."""
    used = set(_used_elsewhere())
    return [each for each in real_ones("words", "train") if each not in used]


@cache
def held_out() -> dict[str, str]:
    """The split of each name and word that training never shows, however it is typed."""
    lexicon = parts("conversations/lexicon")
    unused = set(fold(f"{lexicon['names']} {lexicon['words']}").split()) - set(map(fold, _used_elsewhere()))
    splits = {each: split_of(each, one_in=12) for each in unused} | dict.fromkeys(lexicon["always_tested"], "test")
    return {each: split for each, split in splits.items() if split != "train"}


@cache
def _used_elsewhere() -> list[str]:
    """The words of the bundled training split, and of the wordings that all else is made of."""
    text = (DATA / "corpus/train.jsonl").read_text(encoding="utf-8") + text_of(list(map(parts, _WORDINGS)))
    return list(dict.fromkeys(_WORD.findall(text.lower())))


@cache
def _sounds() -> dict[str, list[str]]:
    return {part: listed(text) for part, text in parts("conversations/lexicon")["sounds"].items()}
