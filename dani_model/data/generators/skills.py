"""What the GPT is taught in conversation. Each skill writes a conversation whose last reply shows it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import islice

from dani_model.data.examples import Exchange, chained
from dani_model.data.generators import lexicon, personal, questions
from dani_model.data.generators.dialogue import Dialogue
from dani_model.data.generators.draws import Draws
from dani_model.data.generators.knowledge import Topic, facts, follow_up_splits, reserved_questions
from dani_model.data.generators.personal import ANYTHING, DETAILS
from dani_model.messages import Note
from dani_model.tokenizers.words import question_key


@dataclass(frozen=True)
class Skill:
    title: Note
    write: Callable[[Dialogue], None]
    share: int  # of the training conversations, in per cent


def conversations(count: int, seed: int = 0, mix: Mapping[str, int] | None = None) -> list[list[Exchange]]:
    """For training. `mix` gives the skills other shares, and leaves out those that it does not name."""
    shares = {name: skill.share for name, skill in SKILLS.items()} if mix is None else mix
    writers = [SKILLS[name].write for name, share in shares.items() for _ in range(share)]
    written = _written(writers, Draws("conversations", seed), "train")
    return [chained(turns) for turns in islice(filter(_is_fair, written), count)]


def _is_fair(turns: list[tuple[str, str]]) -> bool:
    """A slip or a made-up word can happen to spell something that is held out."""
    keys = [question_key(asked) for asked, _ in turns]
    return reserved_questions().isdisjoint(keys) and lexicon.held_out().keys().isdisjoint(" ".join(keys).split())


def cases(split: str, count: int = 100, *, new_wordings: bool = True) -> dict[str, list[Exchange]]:
    """For each skill, up to `count` different "validation" or "test" exchanges, whose reply is to be scored.

    Without `new_wordings` only the names, words, pairs and sums are new, which tells a skill from its phrasing.
    """
    written = {name: _written([skill.write], Draws(name, split), split, new_wordings) for name, skill in SKILLS.items()}
    drawn = {name: (chained(turns)[-1] for turns in islice(each, 2 * count)) for name, each in written.items()}
    return {name: list(dict.fromkeys(exchanges))[:count] for name, exchanges in drawn.items()}


def _written(
    writers: list[Callable[[Dialogue], None]], draws: Draws, split: str, new_wordings: bool = True
) -> Iterator[list[tuple[str, str]]]:
    while True:
        dialogue = Dialogue(draws, split, new_wordings=new_wordings)
        draws.pick(writers)(dialogue)
        yield dialogue.turns


def _greeting(dialogue: Dialogue) -> None:
    _other_talk(dialogue, (0, 0, 1))
    _tell(dialogue, "name")
    if dialogue.split == "train":  # a name typed in lower case is the hardest to copy
        dialogue.habits = dialogue.habits._replace(capital_names=False)
        for _ in range(dialogue.draws.between(0, 3)):
            personal.tell(dialogue, "name")


def _recall(dialogue: Dialogue, fact: str = "name") -> None:
    _other_talk(dialogue, (0, 0, 0, 0, 1))
    _tell(dialogue, fact)
    if dialogue.draws.chance(0.07):  # "me llamo Sara, ¿cuál es la capital de Chile?"
        dialogue.draws.pick((_any_fact, _any_fact, questions.add_up))(dialogue)
        dialogue.join_last_two()
    _other_talk(dialogue, (0, 0, 1, 1, 2), but=fact)
    if dialogue.draws.chance(0.04):
        personal.ask_everything(dialogue)
        return
    others = [each for each in dialogue.told if each != fact]
    if others and dialogue.draws.chance(0.15):
        personal.ask(dialogue, *dialogue.draws.shuffled((fact, dialogue.draws.pick(others))))
        return
    if others and dialogue.draws.chance(0.4):
        personal.ask(dialogue, dialogue.draws.pick(others))
    personal.ask(dialogue, fact)


def _details(dialogue: Dialogue) -> None:
    _recall(dialogue, dialogue.draws.pick(DETAILS))


def _correction(dialogue: Dialogue) -> None:
    draws = dialogue.draws
    fact = draws.pick(DETAILS) if dialogue.split == "train" and draws.chance(0.45) else "name"
    _tell(dialogue, fact)
    if draws.chance(0.1):
        personal.ask(dialogue, fact)
    _other_talk(dialogue, (0, 0, 0, 0, 1), but=fact)
    personal.correct(dialogue, fact)
    _other_talk(dialogue, (0, 0, 0, 1), but=fact)
    personal.ask(
        dialogue, draws.pick(list(dialogue.told)) if dialogue.split == "train" and draws.chance(0.15) else fact
    )


def _not_told(dialogue: Dialogue) -> None:
    fact = dialogue.draws.pick(ANYTHING)
    if dialogue.draws.chance(0.5):
        personal.tell(dialogue, _another(dialogue, fact))
    _other_talk(dialogue, (0, 0, 1), but=fact)
    personal.ask(dialogue, fact)
    if dialogue.split == "train" and dialogue.draws.chance(0.25):
        personal.tell(dialogue, fact)
        personal.ask(dialogue, fact)


def _follow_up(dialogue: Dialogue) -> None:
    """Written backwards, from the fact that the last follow-up asks for."""
    draws, training = dialogue.draws, dialogue.split == "train"
    chain = [draws.pick(_topics(dialogue.split))]
    for _ in range(draws.pick((0, 0, 1, 1, 2))):
        chain.append(questions.neighbour(dialogue, chain[-1], "train"))
    _other_talk(dialogue, (0, 0, 0, 1))
    questions.ask_fact(dialogue, questions.neighbour(dialogue, chain[-1], None))
    for topic in reversed(chain):
        if draws.chance(0.08):  # a word of thanks, say, does not change the subject
            in_hand = dialogue.topic
            questions.small_talk(dialogue)
            dialogue.topic = in_hand
        questions.follow_up(dialogue, topic)
    if training and draws.chance(0.1):
        questions.follow_up(dialogue, questions.unknown_topic(dialogue, chain[0]))


def _sums(dialogue: Dialogue) -> None:
    _other_talk(dialogue, (0, 0, 0, 0, 1))
    for _ in range(dialogue.draws.between(1, 3) if dialogue.split == "train" else 0):
        (questions.ask_harder_arithmetic if dialogue.draws.chance(0.08) else questions.add_up)(dialogue)
    questions.add_up(dialogue)


def _repeat(dialogue: Dialogue) -> None:
    _other_talk(dialogue, (0, 0, 0, 1))
    for _ in range(dialogue.draws.between(1, 3) if dialogue.split == "train" else 1):
        questions.repeat(dialogue)


def _unknown(dialogue: Dialogue) -> None:
    draws = dialogue.draws
    _other_talk(dialogue, (0, 0, 1))
    if draws.chance(0.3):
        questions.ask_beyond(dialogue)
        return
    questions.ask_fact(dialogue, questions.unknown_topic(dialogue, draws.pick(list(facts()))))
    if dialogue.split == "train" and dialogue.topic and draws.chance(0.3):
        questions.follow_up(dialogue, questions.neighbour(dialogue, dialogue.topic, "train"))


def _bundled_later(dialogue: Dialogue) -> None:
    _other_talk(dialogue, (0, 1) if dialogue.split == "train" else (1, 2))
    for _ in range(dialogue.draws.between(2, 3) if dialogue.split == "train" else 1):
        questions.chat(dialogue)


def _long(dialogue: Dialogue) -> None:
    fact = dialogue.draws.pick(ANYTHING)
    _other_talk(dialogue, (0, 0, 1))
    _tell(dialogue, fact)
    _other_talk(dialogue, (3, 3, 4), but=fact)
    personal.ask(dialogue, fact)


def _tell(dialogue: Dialogue, fact: str) -> None:
    """Now and then with something else in the same message. A name mostly comes first."""
    draws = dialogue.draws
    if fact == "pet_name" and draws.chance(0.2):
        personal.tell(dialogue, "pet")
        personal.name_the_pet(dialogue)
        return
    told = [fact, *(_another(dialogue, fact) for _ in range(draws.pick((0,) * 11 + (1,) * 4 + (2,))))]
    personal.tell(dialogue, *sorted(draws.shuffled(told), key=lambda each: each != "name" or draws.chance(0.15)))


def _another(dialogue: Dialogue, fact: str) -> str:
    """Something to tell that has no bearing on that fact."""
    while (other := dialogue.draws.pick(ANYTHING)) == fact or {other, fact} == {"pet", "pet_name"}:
        pass
    return other


def _other_talk(dialogue: Dialogue, lengths: tuple[int, ...], but: str = "") -> None:
    """Some turns of any sort, which leave the fact `but` as it is."""
    draws = dialogue.draws
    for _ in range(draws.pick(lengths)):
        if dialogue.topic and draws.chance(0.5):
            questions.follow_up(dialogue, questions.neighbour(dialogue, dialogue.topic, "train"))
        elif draws.chance(0.22):
            personal.tell(dialogue, _another(dialogue, but))
        elif draws.chance(0.08):
            personal.ask(dialogue, _another(dialogue, but))
        elif draws.chance(0.04):
            personal.dislike(dialogue)
        elif draws.chance(0.2):
            _any_fact(dialogue)
        else:
            draws.pick(_ASIDES)(dialogue)


def _any_fact(dialogue: Dialogue) -> None:
    questions.ask_fact(dialogue, dialogue.draws.pick(_topics(None)))


@cache
def _topics(split: str | None) -> list[Topic]:
    """Animals come three times over, since only they have follow-ups of both sorts."""
    topics = [topic for topic, its in follow_up_splits().items() if split in (None, its)]
    return topics + 2 * [topic for topic in topics if topic.kind == "animals"]


_ASIDES = (*(questions.chat,) * 4, questions.small_talk, questions.add_up, questions.add_up, questions.repeat)

SKILLS = {
    "greeting": Skill(Note("Greets a new name"), _greeting, 4),
    "recall": Skill(Note("Recalls a name"), _recall, 7),
    "details": Skill(Note("Recalls other details"), _details, 8),
    "correction": Skill(Note("Takes a correction"), _correction, 5),
    "not_told": Skill(Note("Says it was not told"), _not_told, 5),
    "follow_up": Skill(Note("Follows up"), _follow_up, 7),
    "sums": Skill(Note("Adds up"), _sums, 11),
    "repeat": Skill(Note("Repeats a word"), _repeat, 8),
    "unknown": Skill(Note("Says it does not know"), _unknown, 7),
    "bundled": Skill(Note("Answers a question"), questions.chat, 12),
    "bundled_later": Skill(Note("Answers after other talk"), _bundled_later, 23),
    "long": Skill(Note("Recalls much later"), _long, 3),
}
