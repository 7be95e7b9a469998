from dataclasses import replace

import numpy as np
import pytest

from dani_model.data.examples import Document, Exchange
from dani_model.networks.classic import EMPTY, Classic
from dani_model.networks.layers import dense
from dani_model.networks.loss import loss_and_gradients
from dani_model.settings import Settings
from tests.ids import encode, vocabulary_of

EXCHANGES = (Exchange("el gato ve el pez", "el gato come y come."), Exchange("hola", "Hola."), Document("Di."))
VOCABULARY = vocabulary_of(EXCHANGES)
BATCH = encode([*EXCHANGES, Exchange("zzz gato", "come zzz y")], VOCABULARY, 128)
EVERY_TOKEN = np.ones(len(BATCH.targets.ids))


def network(dtype=np.float64, **settings):
    chosen, rng = Settings(**{"embedding": 2, "window": 3, "hidden": 4, **settings}), np.random.default_rng(0)
    shapes = Classic.shapes(chosen, VOCABULARY)
    weights = {name: rng.normal(0, 0.5, shape).astype(dtype) for name, shape in shapes.items()}
    weights["embedding"][EMPTY] = 0
    return Classic(chosen, VOCABULARY, weights)


def logits(net, question):
    return net.forward(encode([Exchange(question, "Hola.")], VOCABULARY, 128)).logits


@pytest.mark.parametrize("dropout", [0, 0.5])
def test_every_gradient_matches_finite_differences(dropout):
    net = network(dropout=dropout)

    def measure():
        return loss_and_gradients(net, BATCH, EVERY_TOKEN, np.random.default_rng(1))

    gradients = measure()[1]
    assert gradients.keys() == net.weights.keys()
    for name, weight in net.weights.items():
        slopes = np.zeros_like(weight)
        for place in np.ndindex(weight.shape):
            weight[place] += 1e-6
            above = measure()[0]
            weight[place] -= 2e-6
            slopes[place] = (above - measure()[0]) / 2e-6
            weight[place] += 1e-6
        if name == "embedding":
            slopes[EMPTY] = 0  # an empty slot is no weight
        assert dense(gradients[name], weight) == pytest.approx(slopes, abs=1e-7), name


def test_single_precision_gives_the_same_gradients_and_changes_no_weight():
    single = network(np.float32).copy(writeable=False)
    rough, exact = (loss_and_gradients(net, BATCH, EVERY_TOKEN)[1] for net in (single, network()))
    for name, weight in single.weights.items():
        assert dense(rough[name], weight) == pytest.approx(dense(exact[name], weight), abs=1e-5)


def test_a_question_is_the_mean_of_its_known_words():
    net = network()
    assert logits(net, "el gato") == pytest.approx(logits(net, "gato zzz el el gato"))
    assert logits(net, "zzz") == pytest.approx(logits(net, ""))


def test_with_every_unit_silenced_only_the_bias_is_left():
    net = replace(network(), silenced=frozenset(range(4)))
    assert logits(net, "hola")[0] == pytest.approx(net.weights["output_bias"])


def test_the_default_sizes_are_the_articles():
    shapes = Classic.shapes(Settings(), VOCABULARY)
    assert (shapes["embedding"][1], shapes["hidden"]) == (12, (108, 48))
