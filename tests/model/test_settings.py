"""The defaults have to work on corpora of very different shapes."""

from random import Random

import pytest

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Exchange
from dani_model.evaluation.scores import evaluate
from dani_model.training.run import new_run
from dani_model.training.trainer import Trainer, finish
from tests.pets import PETS


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_one_word_replies_to_questions_that_are_nearly_alike_do_not_diverge(seed):
    random, rooms = Random(seed), ["sala", "patio", "cocina", "baño", "taller"]
    rows = []
    for _ in range(400):
        first, second, third = random.sample(rooms, 3)
        story = f"la {first} está al norte de la {second} y la {third} está al sur de la {second}"
        rows.append(Exchange(f"{story} qué está al norte de la {second}", first))
    run = finish(Trainer(new_run(Corpus("rooms", tuple(rows)), {"model": "classic", "epochs": 20, "seed": seed})))
    assert not run.diverged and run.history.train_loss < run.history.train[0] / 2


def test_the_classic_network_learns_a_small_faq_by_heart():
    random = Random(0)
    words = [f"palabra{number}" for number in range(120)]
    rows = tuple(Exchange(f"cómo pido el papel {n}", " ".join(random.choices(words, k=30))) for n in range(16))
    run = finish(Trainer(new_run(Corpus("faq", rows), {})))
    assert evaluate(run.snapshot, rows).exact_reply == 1


def test_the_transformer_learns_with_plain_descent_too():
    run = finish(Trainer(new_run(Corpus("pets", PETS), {"model": "transformer", "optimizer": "sgd"})))
    assert evaluate(run.snapshot, PETS).exact_reply == 1


@pytest.mark.parametrize("model", ["classic", "transformer"])
def test_a_network_of_one_turn_can_reply_in_byte_pairs(model):
    run = finish(Trainer(new_run(Corpus("pets", PETS[:1]), {"model": model, "tokens": "bpe", "epochs": 100})))
    assert evaluate(run.snapshot, PETS[:1]).exact_reply == 1
