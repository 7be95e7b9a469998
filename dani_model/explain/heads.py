"""Which attention head a prediction rests on most, found by silencing each in turn."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from dani_model.arrays import Floats
from dani_model.explain.prediction import Prediction
from dani_model.networks.forks import Fork, Prefix
from dani_model.networks.gpt import GPT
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
    column, heads = prediction.column, heads_by_contribution(prediction)
    tried = heads if len(heads) <= MOST_TRIED else heads[:FEW_TRIED]
    logits: dict[int, Floats] = {}
    for unit, without in zip(tried, _without_each(prediction, tried), strict=True):
        logits[unit] = without
        progress(len(logits) / len(tried))
    if not logits:
        return None
    unit = min(logits, key=lambda each: _log_odds(logits[each], column))
    return DecisiveHead(unit, prediction.probability, float(softmax(logits[unit])[column]), len(tried))


def _without_each(prediction: Prediction, heads: list[int]) -> Iterator[Floats]:
    """The logits. In a GPT, the layers before a head's own are run only once."""
    model, network = prediction.model, prediction.model.network
    silencing = (model.silencing(network.silenced | {unit}).network for unit in heads)
    if not isinstance(network, GPT):
        yield from (each.forward(prediction.context).logits[-1] for each in silencing)
        return
    whole = [Fork(0, prediction.context.sequences()[0].ids.tolist())]
    layers = [network.heads.index(unit) // network.config.heads for unit in heads]
    passes = islice(Prefix().passes(network, whole), max(layers))
    starts = {after: (after, passed.stream) for after, passed in enumerate(passes, 1) if after in layers}
    for layer, silenced in zip(layers, silencing, strict=True):
        assert isinstance(silenced, GPT)
        yield Prefix().logits(silenced, whole, starts.get(layer))[0]


def _log_odds(logits: Floats, column: int) -> float:
    """They rank as probabilities do, and still differ where those all round to 1."""
    return float(logits[column] - np.logaddexp.reduce(np.delete(logits, column)))
