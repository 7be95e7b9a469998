"""Which attention head a prediction rests on most, found by silencing each in turn."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dani_model.arrays import Floats
from dani_model.explain.prediction import Prediction
from dani_model.networks.layers import softmax

MOST_TRIED = 32  # with more heads, a pass for each is too slow
FEW_TRIED = 6


@dataclass(frozen=True)
class DecisiveHead:
    unit: int
    probability: float  # of the token
    silenced: float  # the same, without this head
    tried: int  # fewer than all, in a large network: those that add most to the logit


def heads_by_contribution(prediction: Prediction) -> list[int]:
    """This costs no pass, but misses a head that works through later layers."""
    contributions = prediction.contributions
    return sorted(prediction.model.network.heads, key=lambda unit: -contributions[unit])


def decisive_head(prediction: Prediction, progress: Callable[[float], None] = lambda _: None) -> DecisiveHead | None:
    """None for a network with no attention."""
    model, column, heads = prediction.model, prediction.column, heads_by_contribution(prediction)
    tried = heads if len(heads) <= MOST_TRIED else heads[:FEW_TRIED]
    logits: dict[int, Floats] = {}
    for unit in tried:
        progress(len(logits) / len(tried))
        logits[unit] = model.silencing(model.network.silenced | {unit}).network.forward(prediction.context).logits[-1]
    if not logits:
        return None
    unit = min(logits, key=lambda each: _log_odds(logits[each], column))
    return DecisiveHead(unit, prediction.probability, float(softmax(logits[unit])[column]), len(tried))


def _log_odds(logits: Floats, column: int) -> float:
    """They rank as probabilities do, and still differ where those all round to 1."""
    return float(logits[column] - np.logaddexp.reduce(np.delete(logits, column)))
