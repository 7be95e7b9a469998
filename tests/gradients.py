import numpy as np
import pytest

from dani_model.networks.layers import dense
from dani_model.networks.loss import loss_and_gradients


def assert_gradients_match_finite_differences(network, batch, dropout=False):
    def measure():
        rng = np.random.default_rng(1) if dropout else None
        return loss_and_gradients(network, batch, np.ones(len(batch.targets.ids)), rng)

    gradients, rng = measure()[1], np.random.default_rng(2)
    assert gradients.keys() == network.weights.keys()
    for name, weight in network.weights.items():
        for _ in range(2):  # a random direction moves every number of the weight at once
            direction = rng.normal(0, 1e-7, weight.shape)
            weight += direction
            above = measure()[0]
            weight -= 2 * direction
            below = measure()[0]
            weight += direction
            expected = np.sum(dense(gradients[name], weight) * direction)
            assert (above - below) / 2 == pytest.approx(expected, rel=1e-4, abs=1e-14), name
