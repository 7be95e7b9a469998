"""A prediction layer by layer: how it stood after each (the logit lens), and the neurons that fired in one."""

from dataclasses import dataclass

import numpy as np

from dani_model.explain.prediction import Prediction
from dani_model.networks.layers import softmax

STRONG = 0.1  # of the strongest neuron's activation


@dataclass(frozen=True)
class Stop:
    """The prediction if the network stopped here."""

    probability: float  # of the token explained
    rank: int  # from 1
    favourite: str
    favourite_probability: float


@dataclass(frozen=True)
class Neuron:
    number: int  # from 1
    activation: float
    contribution: float  # to the logit
    pushes: tuple[str, ...]  # the tokens whose logits it raises most


@dataclass(frozen=True)
class Firing:
    layer: int  # from 0
    neurons: list[Neuron]  # those that move the logit most
    total: float  # what all of them add to it
    strong: int
    count: int


def logit_lens(prediction: Prediction) -> list[Stop]:
    """At the embedding, and after each layer."""
    lens, column, text = prediction.trace.logit_lens(), prediction.column, prediction.model.vocabulary.output_text
    if lens is None:
        return []
    return [
        Stop(float(each[column]), int((logits > logits[column]).sum()) + 1, text(int(each.argmax())), float(each.max()))
        for logits, each in zip(lens, softmax(lens), strict=True)
    ]


def firing(prediction: Prediction, layer: int, count: int = 24) -> Firing:
    trace, text = prediction.trace, prediction.model.vocabulary.output_text
    activations, adds = trace.layers[layer].neurons, trace.neuron_contributions(layer, prediction.column)
    chosen = np.argsort(-np.abs(adds), kind="stable")[:count]
    pushes = (activations[chosen, None] * trace.layers[layer].contract[chosen] * trace.scale) @ trace.output
    neurons = [
        Neuron(each + 1, float(activations[each]), float(adds[each]), tuple(map(text, np.argsort(-push)[:4].tolist())))
        for each, push in zip(chosen.tolist(), pushes, strict=True)
        if activations[each]
    ]
    strong = int((np.abs(activations) > STRONG * np.abs(activations).max()).sum())
    return Firing(layer, neurons, float(adds.sum()), strong, len(activations))
