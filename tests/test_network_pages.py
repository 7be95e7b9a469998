"""Each network's page holds all that it takes to work out a logit."""

import doctest
from dataclasses import replace

import numpy as np
import pytest

from dani_model.data.sequences import Batch
from tests.chats import chatty_run
from tests.manual import blocks

PAGES = ("classic.md", "gpt.md", "transformer.md")


@pytest.fixture(scope="module")
def written():
    names = {}
    for page in PAGES:
        exec(*blocks(page, "python"), names)
    return names


def shaken(run):
    """Its network in float64, with no weight left at zero or one, so that every constant matters."""
    network, rng = run.snapshot.network, np.random.default_rng(0)
    weights = {name: weight + rng.normal(0, 0.05, weight.shape) for name, weight in network.weights.items()}
    weights["embedding"][0] = network.weights["embedding"][0]
    return replace(network, weights=weights)


def last_logits(network, prompt, said):
    return network.forward(
        Batch.of(network.vocabulary, [prompt], [network.vocabulary.ids_of([*said, "<end>"])])
    ).logits[-1]


@pytest.mark.parametrize("page", PAGES)
def test_the_worked_example_gives_what_is_shown(page, written):
    example = doctest.DocTestParser().get_doctest(*blocks(page, "pycon"), written, page, None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed


@pytest.mark.parametrize("words", [["que", "come", "el", "gato"], ["el", "gatito", "come", "zzz"] * 17])
@pytest.mark.parametrize("said", [[], ["El", "gato", "come"] * 22])
def test_the_pages_of_the_word_networks_give_their_logits(any_run, words, said, written):
    network = shaken(any_run)
    by_hand = written[f"{network.settings.model}_logits"](network, words, said)
    np.testing.assert_allclose(by_hand, last_logits(network, words, said), atol=1e-7)


def test_the_gpts_page_gives_its_logits(written):
    model, network = chatty_run().snapshot, shaken(chatty_run())
    prompt, said = [each.token for each in model.prompt("me llamo Ximena").tokens], model.tokenizer.split("¡Hola,")
    by_hand = written["gpt_logits"](network, network.vocabulary.ids_of(prompt + said))
    np.testing.assert_allclose(by_hand, last_logits(network, prompt, said), atol=1e-7)
