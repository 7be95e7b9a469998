"""Turns about anything but the user: facts and their follow-ups, sums, repeating, and the bundled corpus."""

from functools import cache
from typing import Any

from dani_model.data.examples import Exchange
from dani_model.data.generators import habits, lexicon
from dani_model.data.generators.dialogue import Dialogue
from dani_model.data.generators.draws import split_of
from dani_model.data.generators.knowledge import Topic, bundled, facts, follow_up_splits, topics_by_reply
from dani_model.data.generators.wordings import listed, parts


def ask_fact(dialogue: Dialogue, topic: Topic) -> None:
    _about(dialogue, topic, _kind(topic.kind)["attributes"][topic.attribute]["ask"])


def follow_up(dialogue: Dialogue, topic: Topic) -> None:
    """Names only what differs from the topic in hand: the subject, or else the attribute."""
    kind = _kind(topic.kind)
    same_subject = dialogue.topic is not None and dialogue.topic.subject == topic.subject
    patterns = kind["attributes"][topic.attribute]["follow_up"] if same_subject else _table("follow_up")
    if not same_subject and "follow_up" in kind and dialogue.draws.chance(0.5):
        patterns = kind["follow_up"]
    _about(dialogue, topic, patterns, fillers=0.12)


def neighbour(dialogue: Dialogue, topic: Topic, split: str | None) -> Topic:
    """A fact one follow-up away. Training takes only those of its `split`; None takes any."""
    other_subjects, other_attributes = _neighbours(topic, split)
    return dialogue.draws.pick(other_attributes if other_attributes and dialogue.draws.chance(0.5) else other_subjects)


def unknown_topic(dialogue: Dialogue, like: Topic) -> Topic:
    """The same question, of a subject that the bundled corpus says nothing about."""
    draws, kind = dialogue.draws, _kind(like.kind)
    if dialogue.split == "train" and draws.chance(0.55):
        noun = draws.pick(lexicon.never_explained()) if draws.chance(0.4) else lexicon.made_up(draws)
        if draws.chance(0.3):  # it begins as a known one does, so that all of a subject has to be read
            noun = like.subject.split()[-1].lower()[: draws.between(1, 3)] + noun[-draws.between(3, 5) :]
        subject = draws.pick(kind["articles"]) + noun
        return like._replace(subject=subject if " " in subject else subject.capitalize())
    return like._replace(subject=draws.pick(_unknown_subjects(like.kind, dialogue.split)))


def ask_beyond(dialogue: Dialogue) -> None:
    """A kind of question that it has no answers to at all."""
    draws = dialogue.draws
    slots = {
        "name": dialogue.name(),
        "country": draws.pick(_unknown_subjects("countries", dialogue.split)),
        "thing": draws.pick(_unknown_subjects("ideas", dialogue.split)),
    }
    dialogue.say(dialogue.wording(_table("beyond")), _table("not_known"), slots)


def add_up(dialogue: Dialogue) -> None:
    draws, table = dialogue.draws, _table("sums")
    while True:
        a, b = (draws.between(0, top) for top in draws.pick(((99, 99),) * 9 + ((20, 20), (9, 99), (99, 9))))
        if sum_split(a, b) == dialogue.split:
            break
    numbers = listed(table["numbers"])
    in_words = max(a, b) < len(numbers) and draws.chance(0.25)
    first, second = (numbers[a], numbers[b]) if in_words else (str(a), str(b))
    plus = " más " if in_words else draws.pick((" + ", " + ", " + ", "+", "+", " más ", " más "))
    slots = {"a": first, "b": second, "sum": first + plus + second}
    dialogue.say(dialogue.wording(table["ask"]), f"{a} + {b} = {a + b}", slots, fillers=0.15)


def sum_split(a: int, b: int) -> str:
    """A sum is held out in both orders. Those of one digit are the table that the rest are worked from."""
    return "train" if max(a, b) < 10 else split_of(f"{min(a, b)}+{max(a, b)}", one_in=25)


def ask_harder_arithmetic(dialogue: Dialogue) -> None:
    draws, table = dialogue.draws, _table("sums")
    sign = draws.pick(table["other_signs"])
    a, b = draws.between(0, 99), draws.between(0, draws.pick((9, 99)))
    if sign.strip() in ("+", "más"):
        a, b = draws.shuffled((draws.between(100, draws.pick((999, 999, 9999))), draws.pick((a, a * 10 + b % 10))))
    dialogue.say(dialogue.wording(table["ask_other"]), table["too_hard"], {"sum": f"{a}{sign}{b}"}, fillers=0.15)


def repeat(dialogue: Dialogue) -> None:
    draws, table = dialogue.draws, _table("repeat")
    word = dialogue.habits.spelt(lexicon.common_word(draws, dialogue.split))
    for _ in range(draws.pick((0,) * 12 + (1, 2, 3)) if dialogue.split == "train" else 0):
        word += " " + dialogue.habits.spelt(lexicon.common_word(draws, "train"))
    if dialogue.habits.capital_names and draws.chance(0.1):
        word = word.capitalize()
    quoted = draws.chance(0.35 if dialogue.split == "train" else 0.2)  # a quote changes the word's first token
    shown = draws.pick(table["quoted"]).format(word) if quoted else word
    dialogue.say(dialogue.wording(table["ask"]), table["reply"].format(word=word), {"word": shown}, fillers=0.2)


def chat(dialogue: Dialogue) -> None:
    """An exchange of the bundled corpus: held out as it was written, and in training mostly roughed up."""
    draws, table = dialogue.draws, _table("bundled")
    question, reply = draws.pick(_chat_rows(dialogue.split))
    while table["only_until_told"].get(reply) in dialogue.told:
        question, reply = draws.pick(_chat_rows(dialogue.split))
    if dialogue.split != "train" or draws.chance(0.1):
        dialogue.add(question, reply)
        return
    if draws.chance(0.25):
        question = habits.without_a_word(draws, question, _needed_words())
    if draws.chance(0.2):
        question = habits.misspelt(draws, question)
    if draws.chance(0.35):
        stray = draws.pick(listed(parts("conversations/habits")["strays"]))
        question = habits.with_word(draws, question, stray if draws.chance(0.7) else lexicon.made_up(draws))
    first = 2 if question[0] in "¿¡" else 1
    dialogue.say(question[:first].lower() + question[first:], reply)


def small_talk(dialogue: Dialogue) -> None:
    """The greetings and thanks that real conversations have far more of than the corpus does."""
    reply, patterns = dialogue.draws.favour_first(list(_table("small_talk").items()))
    dialogue.say(dialogue.wording(patterns), reply, fillers=0)


def _about(dialogue: Dialogue, topic: Topic, patterns: str, fillers: float = 0.25) -> None:
    subject = topic.subject
    if forms := _kind(topic.kind).get("other_names", {}).get(subject):
        subject = dialogue.draws.pick(listed(forms)) if dialogue.draws.chance(0.25) else subject
    article, _, noun = subject.partition(" ")
    if article in ("el", "la") and topic.kind != "countries" and dialogue.draws.chance(0.2):
        subject = dialogue.draws.pick(("un " if article == "el" else "una ",) * 3 + ("",)) + noun
    slots = {"subject": subject, "n": "n" if article in ("los", "las") else ""}
    dialogue.say(dialogue.wording(patterns), facts().get(topic, _table("not_known")), slots, fillers=fillers)
    dialogue.topic = topic


@cache
def _chat_rows(split: str) -> tuple[Exchange, ...]:
    """Follow-ups teach the facts as well, so in training the other exchanges come twice."""
    others = (each for each in bundled(split) if split == "train" and each.answer not in topics_by_reply())
    return (*bundled(split), *others)


@cache
def _neighbours(topic: Topic, split: str | None) -> tuple[list[Topic], list[Topic]]:
    """Those with another subject, and those with another attribute."""
    others = [each for each, its in follow_up_splits().items() if each != topic and split in (None, its)]
    return (
        [each for each in others if each.attribute == topic.attribute],
        [each for each in others if each.subject == topic.subject],
    )


@cache
def _unknown_subjects(kind: str, split: str) -> list[str]:
    return [subject for subject in listed(_kind(kind)["unknown"]) if split_of(subject, one_in=10) == split]


@cache
def _needed_words() -> frozenset[str]:
    """Words whose loss would change what a question means."""
    subjects = (word for topic in facts() for word in topic.subject.lower().split() if len(word) > 3)
    return frozenset((*listed(parts("conversations/habits")["never_dropped"]), *subjects))


def _kind(name: str) -> Any:
    return _table("kinds")[name]


def _table(name: str) -> Any:
    return parts("conversations/questions")[name]
