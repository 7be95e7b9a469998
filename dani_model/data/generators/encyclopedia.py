"""Facts about invented lands. They are the same for every seed and size: a smaller encyclopedia is the first lands."""

from functools import cache
from itertools import cycle, product
from typing import Any, NamedTuple

from dani_model.data.generators.draws import Draws
from dani_model.data.generators.habits import capitalised
from dani_model.data.generators.wordings import listed, parts, word

# Fine-tuning asks about five lands in seven. The other two are only read.
_SPLITS = ("train", "train", "test", "train", "validation", "train", "train")


class Fact(NamedTuple):
    land: str
    attribute: str
    value: str

    @property
    def sentence(self) -> str:
        """As the encyclopedia most often puts it, and as a reply does."""
        return self.worded(_attributes()[self.attribute]["reply"])

    @property
    def questions(self) -> str:
        """The patterns that ask for it."""
        return str(_attributes()[self.attribute]["ask"])

    def worded(self, wording: str) -> str:
        return capitalised(wording.format(land=self.land, value=self.value))


def lands(count: int, split: str | None = None) -> list[str]:
    """Of the first `count` lands: all, or those of a split."""
    names = listed(parts("stages/lands")["names"])
    if not 10 <= count <= len(names):
        raise ValueError(f"The encyclopedia has from 10 to {len(names)} lands, not {count}.")
    return [land for land, its in zip(names[:count], cycle(_SPLITS)) if split in (None, its)]


def facts_of(land: str) -> list[Fact]:
    """A land that is not in the encyclopedia has its values empty."""
    return [Fact(land, attribute, _values(attribute).get(land, "")) for attribute in _attributes()]


def entry(draws: Draws, land: str) -> str:
    """Its facts in a new order and wording, so that each is tied to the land and not to the sentence before."""
    sentences = [word(draws, parts("stages/lands")["introductions"]).format(land=land)] if draws.chance(0.3) else []
    for fact in draws.shuffled(facts_of(land)):
        reworded = fact.worded(word(draws, _attributes()[fact.attribute]["read"]))
        sentences.append(fact.sentence if draws.chance(0.4) else reworded)
    return " ".join(sentences)


@cache
def _values(attribute: str) -> dict[str, str]:
    """Dealt like cards, so that no value is a good guess."""
    table, names = _attributes()[attribute], listed(parts("stages/lands")["names"])
    if "values" in table:
        values = listed(table["values"])
    else:
        values = list(map(" ".join, product(listed(table["first_words"]), listed(table["second_words"]))))
    draws = Draws("lands", attribute)
    dealt = [value for _ in range(-(-len(names) // len(values))) for value in draws.shuffled(values)]
    return dict(zip(names, dealt, strict=False))


def _attributes() -> dict[str, Any]:
    return dict(parts("stages/lands")["attributes"])
