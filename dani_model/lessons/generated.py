"""Data that is written for a lesson when it is needed, cut down so that a GPT learns it in seconds."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain

from dani_model.data.assistant_data import running_text
from dani_model.data.corpus import GENERATED, OF_A_LESSON, Corpus
from dani_model.data.generators import short_skills
from dani_model.data.generators.short_stages import Encyclopedia
from dani_model.lessons.fields import Field
from dani_model.messages import Note
from dani_model.settings import Choices, Settings

MOST_SHARE = 100
SIZES = {"lands": 100, "entries": 1000, "questions": 100_000, "rare": 100_000}  # the most of each


@dataclass(frozen=True)
class Skills:
    shares: tuple[tuple[str, int], ...]


type Generated = Skills | Encyclopedia


def read_generated(recipe: Field) -> Generated | None:
    skills, encyclopedia = recipe["skills"], recipe["encyclopedia"]
    if skills:
        skills.require(not encyclopedia, Note("A recipe has only one of these: {names}.", names="skills, encyclopedia"))
        shares = tuple((name, each.whole(MOST_SHARE)) for name, each in skills.table(short_skills.SHORT_SKILLS).items())
        skills.require(shares, Note("It must be one of these: {names}.", names=", ".join(short_skills.SHORT_SKILLS)))
        return Skills(shares)
    if encyclopedia:
        sizes = Encyclopedia(**{name: each.whole(SIZES[name]) for name, each in encyclopedia.table(SIZES).items()})
        encyclopedia["lands"].require(sizes.lands >= 10, Note("The encyclopedia has at least {least} lands.", least=10))
        return sizes
    return None


def first_corpus(data: Generated, choices: Choices) -> Corpus:
    """What a network of noise starts on."""
    if isinstance(data, Skills):
        return _conversations(data, choices.get("conversations", Settings.conversations))
    return _articles(data)


def questions(encyclopedia: Encyclopedia) -> Corpus:
    return Corpus(OF_A_LESSON, tuple(encyclopedia.exchanges()), tuple(encyclopedia.cases()))


@lru_cache(maxsize=1)
def _conversations(skills: Skills, count: int) -> Corpus:
    """A held-out case has its skill's name as its origin, which gives each skill a curve."""
    mix = dict(skills.shares)
    train = (replace(each, origin=GENERATED) for each in chain(*short_skills.conversations(count, mix)))
    held_out = (replace(each, origin=skill) for skill in mix for each in short_skills.cases(skill, "validation"))
    return Corpus(OF_A_LESSON, tuple(train), tuple(held_out), tells_apart=False)


@lru_cache(maxsize=1)
def _articles(encyclopedia: Encyclopedia) -> Corpus:
    return running_text(OF_A_LESSON, encyclopedia.text())
