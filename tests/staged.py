"""A text, and a GPT that goes through the three stages on it in about a second."""

from functools import cache
from random import Random

from dani_model.data.examples import Exchange
from dani_model.data.generators.stages import Sizes
from dani_model.training.assistant import three_stages
from dani_model.training.trainer import Trainer, finish
from tests.pets import FOODS, PETS, SOUNDS

TINY = {"layers": 1, "width": 16, "heads": 2, "context": 32, "epochs": 2}
FEW = Sizes(lands=10, entries=4, stories=8, questions=24, story_requests=0, small_talk=8)
PREFERENCES = tuple(Exchange(each.question, each.answer, rejected="No sé.") for each in PETS[:4])


def book(sentences=330, seed=0):
    """Sentences that run on over line breaks, in paragraphs."""
    random, said = Random(seed), []
    for place in range(sentences):
        pet = random.choice(list(SOUNDS))
        said.append(f"El {pet} hace {SOUNDS[pet]} y\ncome {FOODS[pet]}." + ("\n\n" if place % 5 == 4 else " "))
    return "".join(said)


def quickly(monkeypatch):
    """The bundled stages, with little data and few steps."""
    monkeypatch.setattr("dani_model.data.generators.stages.FULL", FEW)
    monkeypatch.setattr("dani_model.training.stage_presets.ENOUGH_STEPS", 12)


@cache
def _assistant():
    return finish(Trainer(three_stages(TINY)))


def assistant(monkeypatch):
    quickly(monkeypatch)
    return _assistant()
