"""A few of the GPT's skills with no other talk around them, so that a small network learns them in seconds."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice

from dani_model.data.examples import Exchange, chained
from dani_model.data.generators import lexicon, questions
from dani_model.data.generators.dialogue import Dialogue
from dani_model.data.generators.draws import Draws
from dani_model.data.generators.wordings import parts

LONGEST = 120  # characters. A conversation that overflowed the context would teach it to invent what had dropped out.

type Writer = Callable[[Dialogue], None]


def conversations(count: int, mix: Mapping[str, int]) -> list[list[Exchange]]:
    """`mix` gives each skill its share. A smaller count gives the first of a larger one."""
    writers = [SHORT_SKILLS[name] for name, share in mix.items() for _ in range(share)]
    return list(islice(_written(writers, "train"), count))


def cases(skill: str, split: str, count: int = 100) -> list[Exchange]:
    """In trained wordings: what is new is the name, the word or the sum."""
    drawn = (each[-1] for each in islice(_written([SHORT_SKILLS[skill]], split), 2 * count))
    return list(dict.fromkeys(drawn))[:count]


def _written(writers: list[Writer], split: str) -> Iterator[list[Exchange]]:
    draws = Draws("short skills", split)
    while True:
        dialogue = Dialogue(draws, split, new_wordings=False)
        draws.pick(writers)(dialogue)
        if sum(len(question) + len(reply) for question, reply in dialogue.turns) <= LONGEST:
            yield chained(dialogue.turns)


def _greeting(dialogue: Dialogue) -> None:
    _asides(dialogue, (0, 0, 0, 1))
    name = dialogue.name()
    dialogue.told["name"] = {"name": name}
    _say(dialogue, "greeting", name=name)


def _recall(dialogue: Dialogue) -> None:
    _greeting(dialogue)
    _asides(dialogue, (0, 0, 1, 1, 2))
    _say(dialogue, "recall", **dialogue.told["name"])
    if dialogue.split == "train":
        _asides(dialogue, (0, 0, 1))


def _not_told(dialogue: Dialogue) -> None:
    _asides(dialogue, (0, 1, 2, 3, 3))
    _say(dialogue, "not_told")


def _repeat(dialogue: Dialogue) -> None:
    _asides(dialogue, (1, 2, 3))


def _asides(dialogue: Dialogue, counts: tuple[int, ...]) -> None:
    for _ in range(dialogue.draws.pick(counts)):
        _say(dialogue, "repeat", word=dialogue.habits.spelt(lexicon.common_word(dialogue.draws, dialogue.split)))


def _say(dialogue: Dialogue, skill: str, **slots: str) -> None:
    table = parts("lessons/corpora/skills")[skill]
    dialogue.say(dialogue.wording(table["say"]), table["reply"].format_map(slots), slots, fillers=0)


def _sums(dialogue: Dialogue) -> None:
    """Bare, since a wording would take more tokens than the sum."""
    while True:
        a, b = dialogue.draws.between(10, 99), dialogue.draws.between(10, 99)
        if questions.sum_split(a, b) == dialogue.split:
            return dialogue.add(f"{a}+{b}", str(a + b))


SHORT_SKILLS: dict[str, Writer] = {
    "greeting": _greeting,
    "recall": _recall,
    "not_told": _not_told,
    "repeat": _repeat,
    "sums": _sums,
}
