"""The bundled corpus for a network that remembers: generated conversations, with its exchanges among them."""

__lazy_modules__ = ["dani_model.data.generators.skills"]

from dataclasses import replace
from functools import lru_cache
from itertools import chain

from dani_model.data.corpus import GENERATED, Corpus
from dani_model.data.examples import Example, Exchange
from dani_model.data.generators.skills import cases, conversations
from dani_model.data.source import Source


def suited(corpus: Corpus, conversations: int) -> Corpus:
    """The bundled corpus with that many conversations, or with 0 as its plain exchanges. Any other stays as it is."""
    if not corpus.bundled or corpus.generated == bool(conversations):
        return corpus
    plain = Source().read()
    if not conversations:
        return plain.with_taught(corpus.taught)
    return replace(
        corpus,
        train=_generated(conversations),
        validation=skill_cases("validation") if corpus.validation == plain.validation else corpus.validation,
        test=skill_cases("test") if corpus.test == plain.test else corpus.test,
    )


@lru_cache(maxsize=1)
def _generated(count: int) -> tuple[Example, ...]:
    return tuple(
        Exchange(each.question, each.answer, each.history, GENERATED)
        for each in chain.from_iterable(conversations(count))
    )


@lru_cache(maxsize=2)
def skill_cases(split: str) -> tuple[Example, ...]:
    """Each has its skill's name as its origin."""
    return tuple(replace(each, origin=skill) for skill, exchanges in cases(split).items() for each in exchanges)
