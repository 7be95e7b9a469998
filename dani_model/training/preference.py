"""Direct preference optimisation (DPO): make a chosen reply likelier than a rejected one.

    gain   = log p(reply) − log p_reference(reply)        the reference is the model before it saw any preference
    margin = β × (gain of the chosen − gain of the rejected)
    loss   = −log sigmoid(margin)

The loss fades once the margin is a few units, so a larger β keeps the model closer to the reference.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dani_model.arrays import Floats
from dani_model.data.examples import Exchange
from dani_model.data.sequences import Batch
from dani_model.networks.layers import Gradients, cross_entropy
from dani_model.networks.loss import teacher_force
from dani_model.networks.protocol import Network
from dani_model.training.preparation import encode


def encode_pairs(preferences: Sequence[Exchange], network: Network) -> Batch:
    """Two rows for each: the chosen reply, then the rejected one."""
    return encode([row for each in preferences for row in (each, replace(each, answer=each.rejected))], network)


def log_probabilities(network: Network, pairs: Batch) -> Floats:
    """(P, 2) of each whole reply."""
    forced = teacher_force(network, pairs)
    return -np.bincount(forced.owners, forced.losses).astype(np.float64).reshape(-1, 2)


def preference_gradients(
    network: Network, pairs: Batch, reference: Floats, beta: float, shares: Floats
) -> tuple[float, Gradients]:
    """The sum of the P pairs' losses, each times its share, and the gradient of that sum."""
    forward, owners = network.forward(pairs), pairs.targets.owners()
    losses, backward = cross_entropy(forward.logits, network.vocabulary.columns[pairs.targets.ids])
    gains = -np.bincount(owners, losses).reshape(-1, 2) - reference
    margins = beta * (gains[:, 0] - gains[:, 1])
    pulls = shares * beta * np.exp(-np.logaddexp(0, margins))  # β × sigmoid(−margin)
    # The gradient is that of ordinary training on the chosen reply, less that of training on the rejected one.
    token_shares = np.stack([pulls, -pulls], axis=1).ravel()[owners].astype(losses.dtype)
    return float(shares @ np.logaddexp(0, -margins)), forward.backward(backward(token_shares))
