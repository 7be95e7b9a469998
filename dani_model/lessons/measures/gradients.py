"""Measures of training, and of one step of gradient descent towards a token."""

from dataclasses import replace

import numpy as np

from dani_model.arrays import Floats
from dani_model.evaluation.curve import read_curve
from dani_model.explain.gradient_step import learning_step
from dani_model.explain.prediction import Prediction, probability_then
from dani_model.lessons.asking import Position, Question
from dani_model.lessons.measures.registry import measure
from dani_model.lessons.measures.scores import prediction_of
from dani_model.networks.layers import dense
from dani_model.networks.protocol import Forward, Network
from dani_model.training.optimizers import GradientDescent
from dani_model.training.run import Run


@measure("count")
def epochs(run: Run) -> int:
    return round(run.snapshot.epoch)


@measure("count")
def steps(run: Run) -> int:
    """Including those after the last sound weights, in a run that diverged."""
    return len(run.history.train)


@measure("number")
def highest_loss(run: Run) -> float:
    return float(run.history.train.max(initial=0))


@measure("text")
def curve(run: Run) -> str:
    return read_curve(run).verdict


@measure("share")
def stepped_probability(run: Run, question: Question, token: Position, word: str = "") -> float:
    return learning_step(prediction_of(run.snapshot, question, token, word)).after


@measure("number")
def gradient(run: Run, question: Question, token: Position, word: str = "") -> float:
    return learning_step(prediction_of(run.snapshot, question, token, word)).changes[0].gradient


@measure("number")
def nudged_gradient(run: Run, question: Question, token: Position, word: str = "") -> float:
    return learning_step(prediction_of(run.snapshot, question, token, word)).measured_gradient


@measure("number")
def hasty_gradient(run: Run, question: Question, token: Position, word: str = "") -> float:
    """The same weight's gradient, done wrong: the output layer takes its step before the error has gone through it."""
    prediction = prediction_of(run.snapshot, question, token, word)
    watched = learning_step(prediction).changes[0]
    network, forward, d_logits = _on_a_copy(prediction)
    network.weights["output"] -= run.snapshot.settings.rate * forward.hidden.T @ d_logits  # in place: backward sees it
    return float(dense(forward.backward(d_logits)[watched.name], network.weights[watched.name])[watched.place])


@measure("share")
def displaced_probability(run: Run, question: Question, token: Position, word: str) -> float:
    """What is left to the token that was written, after a step towards another."""
    prediction = prediction_of(run.snapshot, question, token, word)
    network, forward, d_logits = _on_a_copy(prediction)
    GradientDescent(network.weights, 0).update(
        network.weights, forward.backward(d_logits), learning_step(prediction).rate, 1
    )
    return probability_then(replace(run.snapshot, network=network), prediction_of(run.snapshot, question, token))


def _on_a_copy(prediction: Prediction) -> tuple[Network, Forward, Floats]:
    """A network that may be changed, its forward pass, and the gradient of this token's loss for its logits."""
    network = prediction.model.network.copy(writeable=True)
    forward = network.forward(prediction.context)
    d_logits = np.zeros_like(forward.logits)
    d_logits[-1] = prediction.probabilities
    d_logits[-1, prediction.column] -= 1
    return network, forward, d_logits
