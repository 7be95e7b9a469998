"""A GPT that learns, in about a second, to recall one of a few names."""

from functools import cache

from dani_model.data.corpus import Corpus
from dani_model.data.examples import chained
from dani_model.training.run import new_run
from dani_model.training.trainer import Trainer, finish

NAMES = ("Ana", "Luis", "Eva")
WHO, NOT_TOLD = "¿cómo me llamo?", "No lo sé."


def telling(name):
    return f"me llamo {name}", f"¡Hola, {name}!"


def _conversations():
    sound, untold = ("¿y el gato?", "Miau."), (WHO, NOT_TOLD)
    for name in NAMES:
        recall = (WHO, f"Te llamas {name}.")
        yield from ([telling(name), recall], [telling(name), sound, recall])
    yield from ([untold], [sound, untold])


def untrained_run():
    exchanges = tuple(each for pairs in _conversations() for each in chained(pairs))
    held_out = (chained([telling("Ana"), (WHO, "Eres Ana.")])[-1],)
    choices = {"model": "gpt", "layers": 2, "width": 32, "heads": 2, "context": 48, "epochs": 260, "batch": 16}
    return new_run(Corpus("chats", exchanges, held_out), choices)


@cache
def chatty_run():
    return finish(Trainer(untrained_run()))
