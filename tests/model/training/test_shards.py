from dataclasses import replace

import numpy as np
import pytest

from dani_model.data.corpus import Corpus
from dani_model.data.examples import chained
from dani_model.networks.layers import dense
from dani_model.training import shards
from dani_model.training.optimizers import orthogonalised
from dani_model.training.run import new_run
from dani_model.training.threads import side_by_side
from dani_model.training.trainer import Trainer, finish
from tests.pets import PETS
from tests.weights import bytes_of

CORPUS = Corpus("pets", (*PETS, *chained([("soy Ana", "Hola"), ("¿quién soy?", "Ana")])))
SMALL = {"classic": {}, "transformer": {"width": 8}, "gpt": {"width": 8, "layers": 1}}


@pytest.mark.parametrize("model", SMALL)
def test_the_shards_add_up_to_the_whole_batch(model):
    start = new_run(CORPUS, {"model": model, "shards": 1, **SMALL[model]}).snapshot
    batch, whole = start.examples, start.network
    importance = (np.arange(len(batch)) % 3).astype(np.float32)
    cut = replace(whole, settings=replace(whole.settings, shards=3))
    (loss, gradients), (its_loss, its) = (
        shards.sharded_gradients(net, batch, importance, None) for net in (whole, cut)
    )
    assert its_loss == pytest.approx(loss)
    for name, weight in whole.weights.items():
        np.testing.assert_allclose(dense(its[name], weight), dense(gradients[name], weight), rtol=1e-3, atol=1e-5)


@pytest.mark.parametrize("model", SMALL)
def test_the_weights_are_the_same_on_one_core_as_on_several(model, monkeypatch):
    choices = {"model": model, "shards": 3, "epochs": 2, "batch": 6, "dropout": 0.2, **SMALL[model]}
    threaded = finish(Trainer(new_run(CORPUS, choices)))
    monkeypatch.setattr(shards, "side_by_side", lambda work, jobs: [*map(work, jobs[::-1])][::-1])
    assert bytes_of(finish(Trainer(new_run(CORPUS, choices)))) == bytes_of(threaded)


def test_an_error_on_a_helper_thread_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        side_by_side(lambda number: 1 / number, [1, 0])
    assert side_by_side(lambda number: 1 / number, [1, 2, 4]) == [1, 0.5, 0.25]


def test_muon_evens_out_a_matrix_and_keeps_its_directions():
    rng = np.random.default_rng(0)
    left, _, right = np.linalg.svd(rng.normal(size=(4, 9)), full_matrices=False)
    evened = left.T @ orthogonalised((left * [9, 3, 1, 0.2] @ right)[None])[0] @ right.T
    np.testing.assert_allclose(evened, np.diag(np.diag(evened)), atol=1e-9)
    np.testing.assert_allclose(np.diag(evened), 1, atol=0.35)
