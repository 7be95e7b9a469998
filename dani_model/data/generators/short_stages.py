"""The encyclopedia alone, as a text to pre-train on and questions to fine-tune on. A small GPT learns it in seconds."""

from dataclasses import dataclass

from dani_model.data.examples import Exchange
from dani_model.data.generators import lexicon, stages
from dani_model.data.generators.draws import HELD_OUT, Draws
from dani_model.data.generators.encyclopedia import Fact, entry, facts_of, lands

THANKS = " Gracias por preguntar."  # a coin decides whether a reply ends with it, which leaves a manner to prefer


@dataclass(frozen=True)
class Encyclopedia:
    lands: int = 50
    entries: int = 60  # about each land
    questions: int = 3000  # about five lands in seven
    rare: int = 0  # more lands, each read about once and asked about once. Only copying gets their names right.

    def text(self) -> str:
        draws = Draws("short text")
        passages = [entry(draws, land) for land in lands(self.lands) for _ in range(self.entries)]
        passages += [" ".join(fact.sentence for fact in facts) for facts in self._rare_lands()]
        return "\n\n".join(draws.shuffled(passages)) + "\n"

    def exchanges(self) -> list[Exchange]:
        draws, asked = Draws("short questions"), self._facts("train")
        facts = [draws.pick(asked) for _ in range(self.questions)] + list(map(draws.pick, self._rare_lands()))
        plain = (stages.asking(draws, fact) for fact in draws.shuffled(facts))
        return [Exchange(question, reply + THANKS * draws.chance(0.5)) for question, reply in plain]

    def cases(self) -> list[Exchange]:
        """About the lands that were only read. Either manner is right."""
        draws = Draws("short cases")
        plain = [stages.asking(draws, fact, tidy=True) for split in HELD_OUT for fact in self._facts(split)]
        return [Exchange(question, reply + ending) for question, reply in plain for ending in ("", THANKS)]

    def _facts(self, split: str) -> list[Fact]:
        return [fact for land in lands(self.lands, split) for fact in facts_of(land)]

    def _rare_lands(self) -> list[list[Fact]]:
        draws, known = Draws("rare lands"), lands(self.lands)
        values = list(zip(*map(facts_of, known), strict=True))  # of each attribute
        heads = [lexicon.made_up(draws)[: draws.between(3, 5)].capitalize() for _ in range(self.rare)]
        names = (head + draws.pick(known)[-draws.between(3, 5) :] for head in heads)
        return [draws.shuffled(draws.pick(each)._replace(land=name) for each in values) for name in names]
