"""The bundled data of an assistant's three stages: a text to read, exchanges to imitate, and preferences."""

from dataclasses import dataclass

from dani_model.data.examples import Exchange
from dani_model.data.generators import lexicon
from dani_model.data.generators.dialogue import Dialogue
from dani_model.data.generators.draws import Draws
from dani_model.data.generators.encyclopedia import Fact, entry, facts_of, lands
from dani_model.data.generators.stories import story
from dani_model.data.generators.wordings import listed, parts, word


@dataclass(frozen=True)
class Sizes:
    lands: int = 60  # from 10 to 100, with three facts each
    entries: int = 120  # about each land, in the text
    stories: int = 8000  # in the text
    questions: int = 5000  # about facts, in fine-tuning
    story_requests: int = 2500
    small_talk: int = 500


FULL = Sizes()


def pretraining_text(sizes: Sizes = FULL, seed: int = 0) -> str:
    """Stories under their titles and entries of the encyclopedia, shuffled, with an empty line between them."""
    draws = Draws("text", seed)
    names = [lexicon.name(draws, "train") for _ in range(sizes.stories)]
    passages = [f"{parts('stages/stories')['title'].format(name=name)}\n{story(draws, name)}" for name in names]
    passages += [entry(draws, land) for land in lands(sizes.lands) for _ in range(sizes.entries)]
    return "\n\n".join(draws.shuffled(passages)) + "\n"


def fine_tuning(sizes: Sizes = FULL, seed: int = 0) -> list[Exchange]:
    """Single exchanges, shuffled. A coin decides the manner of each reply, so nothing in a question predicts it."""
    draws = Draws("fine-tuning", seed)
    asked = _facts(sizes, "train")
    exchanges = [asking(draws, draws.pick(asked)) for _ in range(sizes.questions)]
    exchanges += [_story_request(draws) for _ in range(sizes.story_requests)]
    exchanges += [_small_talk(draws) for _ in range(sizes.small_talk)]
    return [
        Exchange(question, warm(reply) if draws.chance(0.5) else reply) for question, reply in draws.shuffled(exchanges)
    ]


def fact_cases(split: str, sizes: Sizes = FULL) -> list[Exchange]:
    """A question for each fact, with its bare reply. Those of "train" were asked in fine-tuning; the rest only read."""
    draws = Draws("facts", split)
    return [asking(draws, fact, tidy=True) for fact in _facts(sizes, split)]


def never_there() -> list[str]:
    """Questions about lands that no stage mentions. Any answer to one is invented."""
    draws, names = Draws("never there"), listed(parts("stages/lands")["never_there"])
    return [asking(draws, fact, tidy=True).question for land in names for fact in facts_of(land)]


def story_cases(split: str) -> list[tuple[str, str]]:
    """A request for a story, and the name in it, for each of the "validation" or "test" names."""
    draws, patterns = Draws("stories", split), parts("stages/assistant")["story_about"]
    names = [name.capitalize() for name in lexicon.real_ones("names", split)]
    return [(_typed(Dialogue(draws, "train", tidy=True), patterns, name=name), name) for name in names]


def preferences(sizes: Sizes = FULL, count: int = 20, seed: int = 0) -> list[tuple[str, str, str]]:
    """(prompt, chosen, rejected): the same reply in both manners, with the warm one chosen."""
    draws = Draws("preferences", seed)
    asked = draws.shuffled(_facts(sizes, "train"))
    exchanges = [asking(draws, asked[place % len(asked)], tidy=True) for place in range(count)]
    for place in range(4, count, 5):  # so that the manner is not learnt for one kind of prompt alone
        exchanges[place] = _small_talk(draws) if place % 2 else _story_request(draws)
    return [(question, warm(reply), reply) for question, reply in exchanges]


def manner_prompts(split: str, sizes: Sizes = FULL) -> list[str]:
    """Prompts that neither fine-tuning nor the preferences hold: facts only read, and some stories."""
    questions = [case.question for case in fact_cases(split, sizes)]
    return questions + [request for request, _ in story_cases(split)[: len(questions) // 4]]


def warm(reply: str) -> str:
    return reply + _closing()


def bare(reply: str) -> str:
    """What a reply says, whatever its manner."""
    return reply.removesuffix(_closing())


def is_warm(reply: str) -> bool:
    return reply.endswith(_closing())


def _closing() -> str:
    return str(parts("stages/assistant")["warm_closing"])


def _facts(sizes: Sizes, split: str) -> list[Fact]:
    return [fact for land in lands(sizes.lands, split) for fact in facts_of(land)]


def asking(draws: Draws, fact: Fact, *, tidy: bool = False) -> Exchange:
    return Exchange(_typed(Dialogue(draws, "train", tidy=tidy), fact.questions, land=fact.land), fact.sentence)


def _story_request(draws: Draws) -> Exchange:
    dialogue, table = Dialogue(draws, "train"), parts("stages/assistant")
    if draws.chance(0.08):
        name = draws.pick(lexicon.real_ones("names", "train")).capitalize()
        return Exchange(_typed(dialogue, table["any_story"]), story(draws, name))
    name = dialogue.habits.spelt(lexicon.name(draws, "train"))
    return Exchange(_typed(dialogue, table["story_about"], name=name), story(draws, name))


def _small_talk(draws: Draws) -> Exchange:
    reply, patterns = draws.pick(list(parts("stages/assistant")["small_talk"].items()))
    return Exchange(_typed(Dialogue(draws, "train"), patterns), reply)


def _typed(dialogue: Dialogue, patterns: str, **slots: str) -> str:
    return dialogue.typed(word(dialogue.draws, patterns), slots, fillers=0.08)
