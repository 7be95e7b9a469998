"""How wrong a network is about the reply tokens of a batch."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dani_model.arrays import Floats, Ints
from dani_model.data.sequences import Batch
from dani_model.networks.layers import Gradients, cross_entropy
from dani_model.networks.protocol import Network


def loss_and_gradients(
    network: Network, batch: Batch, importance: Floats, rng: np.random.Generator | None = None
) -> tuple[float, Gradients]:
    """The mean loss per reply token, and the gradient of that mean with each of the N tokens scaled by its importance.

    Nothing changes here: every gradient is computed before the optimizer touches a weight.
    """
    targets = network.vocabulary.columns[batch.targets.ids]
    sayable = targets >= 0
    count = max(1, int(sayable.sum()))
    forward = network.forward(batch, rng)
    losses, backward = cross_entropy(forward.logits, targets)
    shares = (importance * sayable / count).astype(losses.dtype)
    return float(losses[sayable].sum()) / count, forward.backward(backward(shares))


@dataclass(frozen=True)
class Forced:
    """Teacher forcing: each of N reply tokens predicted from the right ones before it."""

    sayable: NDArray[np.bool_]  # (N,) false for a token outside the output vocabulary, which has no loss
    losses: Floats  # (N,)
    right: NDArray[np.bool_]  # (N,) whether it ranked first; an unknown token never does
    confidence: Floats  # (N,) the probability of the token that did rank first
    owners: Ints  # (N,) the exchange that each is in

    @property
    def loss(self) -> float:
        return float(self.losses[self.sayable].mean(dtype=np.float64))

    @property
    def flawless(self) -> NDArray[np.bool_]:
        """(B,) true where every token ranked first: just the references that a greedy writer arrives at."""
        whole: NDArray[np.bool_] = np.bincount(self.owners, ~self.right) == 0
        return whole

    def loss_by_exchange(self) -> Floats:
        losses: Floats = np.bincount(self.owners, self.losses) / np.bincount(self.owners, self.sayable)
        return losses


def teacher_force(network: Network, batch: Batch) -> Forced:
    """The batch may be of any size, but not empty."""
    parts = []
    for _, chunk in batch.chunks():
        targets = network.vocabulary.columns[chunk.targets.ids]
        logits = network.forward(chunk).logits
        rows, best = np.arange(len(targets)), logits.argmax(axis=1)
        lead = logits[rows, best] - logits[rows, targets]
        losses, _ = cross_entropy(logits, targets)
        parts.append((targets >= 0, np.where(targets >= 0, losses, 0), best == targets, np.exp(lead - losses)))
    sayable, losses, right, confidence = map(np.concatenate, zip(*parts, strict=True))
    return Forced(sayable, losses, right, confidence, batch.targets.owners())
