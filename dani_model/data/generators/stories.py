"""Short stories whose character, friend, object and place stay the same from the first line to the last."""

import re

from dani_model.data.generators.draws import Draws
from dani_model.data.generators.knowledge import contracted
from dani_model.data.generators.wordings import listed, parts, text_of, word

_WORD = re.compile(r"\w+")


def story(draws: Draws, name: str) -> str:
    table = parts("stages/stories")
    hero = friend = draws.pick(listed(table["heroes"]))
    while _noun(friend)[:3] == _noun(hero)[:3]:  # nor "un gato" with "una gata"
        friend = draws.pick(listed(table["heroes"]))
    thing = draws.pick(listed(table["things"]))
    steps = (table["openings"], *draws.pick(list(table["plots"].values())), table["endings"])
    text = " ".join(word(draws, step) for step in steps).format(
        name=name,
        a_hero=hero,
        a_friend=friend,
        friend=_definite(friend),
        a_thing=thing,
        thing=_definite(thing),
        bare_thing=_noun(thing),
        it="la" if thing.startswith("una ") else "lo",
        place=draws.pick(listed(table["places"])),
    )
    return contracted(text)


def keeps_character(text: str, name: str) -> bool:
    """Whether a story reaches its end, with that name in its first and last sentences and no other name in any."""
    body, end, _ = text.partition(" Fin.")
    sentences = [set(_WORD.findall(sentence)) for sentence in body.split(". ")]
    unfamiliar = set(_WORD.findall(body)) - set(_WORD.findall(text_of(parts("stages/stories")))) - {name}
    whole = bool(end) and len(sentences) > 2
    return whole and name in sentences[0] & sentences[-1] and not any(each[0].isupper() for each in unfamiliar)


def is_new(text: str, name: str, trained_on: str) -> bool:
    """Whether the story is nowhere in that text, under this name or any other."""
    pieces = text.partition(" Fin.")[0].split(name)
    return not re.search(r"\w+".join(map(re.escape, pieces)), trained_on)


def _noun(phrase: str) -> str:
    return phrase.partition(" ")[2]


def _definite(phrase: str) -> str:
    return ("la " if phrase.startswith("una ") else "el ") + _noun(phrase)
