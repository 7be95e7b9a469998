"""One real step of gradient descent on one token, taken on a copy of the network."""

from dataclasses import dataclass, replace

import numpy as np

from dani_model.arrays import Floats
from dani_model.explain.prediction import Prediction
from dani_model.messages import DaniError
from dani_model.networks.layers import Weights, cross_entropy, dense, softmax
from dani_model.text import clean, fold
from dani_model.tokenizers.vocabulary import Vocabulary

FIRST_RATE = 0.05
WIGGLE = 1e-5


@dataclass(frozen=True)
class WeightChange:
    name: str
    place: tuple[int, ...]
    token: str  # the token that the weight belongs to, if it belongs to one
    before: float
    gradient: float
    after: float


@dataclass(frozen=True)
class LearningStep:
    target: str
    rate: float
    before: float  # the target's probability
    after: float
    loss: float
    errors: list[tuple[str, float]]  # the largest of probability − wanted, which is the gradient of the logits
    gradient_sizes: dict[str, float]  # the length of each weight array's gradient, from the output back
    changes: list[WeightChange]  # the largest first
    measured_gradient: float  # of changes[0], by wiggling that weight and watching the loss


def learning_step(prediction: Prediction, column: int | None = None, count: int = 4) -> LearningStep:
    """Towards the predicted token, or the one in `column`. In float64, so that the wiggle is not lost in rounding."""
    target = prediction.column if column is None else column
    network, vocabulary = prediction.model.network, prediction.model.vocabulary
    weights: Weights = {name: weight.astype(np.float64) for name, weight in network.weights.items()}

    def loss_with(changed: Weights) -> float:
        logits = replace(network, weights=weights | changed).forward(prediction.context).logits[-1:]
        return float(cross_entropy(logits, np.array([target]))[0][0])

    forward = replace(network, weights=weights).forward(prediction.context)
    d_logits = np.zeros_like(forward.logits)
    d_logits[-1] = softmax(forward.logits[-1])
    d_logits[-1, target] -= 1
    errors = [(vocabulary.output_text(i), float(d_logits[-1, i])) for i in _largest(d_logits[-1], count)]
    found = forward.backward(d_logits)
    gradients = {name: dense(found[name], weights[name]) for name in reversed(weights) if name in found}

    loss, rate = loss_with({}), FIRST_RATE
    while (after := loss_with({name: weights[name] - rate * each for name, each in gradients.items()})) > loss + 1e-12:
        rate /= 2  # the step overshot

    def change(name: str, flat: int) -> WeightChange:
        place = tuple(map(int, np.unravel_index(flat, weights[name].shape)))
        before, gradient = float(weights[name][place]), float(gradients[name][place])
        return WeightChange(name, place, _owner(vocabulary, name, place), before, gradient, before - rate * gradient)

    changes = [change(name, flat) for name, each in gradients.items() for flat in _largest(each.ravel(), count)]
    changes = sorted(changes, key=lambda each: -abs(each.gradient))[:count]

    def wiggled(by: float) -> float:
        weight = weights[changes[0].name].copy()
        weight[changes[0].place] += by
        return loss_with({changes[0].name: weight})

    return LearningStep(
        target=vocabulary.output_text(target),
        rate=rate,
        before=float(np.exp(-loss)),
        after=float(np.exp(-after)),
        loss=loss,
        errors=errors,
        gradient_sizes={name: float(np.linalg.norm(each)) for name, each in gradients.items()},
        changes=changes,
        measured_gradient=(wiggled(WIGGLE) - wiggled(-WIGGLE)) / (2 * WIGGLE),
    )


def _largest(values: Floats, count: int) -> list[int]:
    return np.argsort(-np.abs(values), kind="stable")[:count].tolist()  # type: ignore[no-any-return]


def _owner(vocabulary: Vocabulary, name: str, place: tuple[int, ...]) -> str:
    if name in ("output", "output_bias"):
        return vocabulary.output_text(place[-1])
    return vocabulary.text(place[0]) if name == "embedding" else ""


def column_named(vocabulary: Vocabulary, text: str, spaced: bool = False) -> int:
    """The output that a user means: spelt exactly so, or else the same but for case and accents.

    Where a token holds its space, ␣ stands for that. With `spaced`, such a token is the likelier meaning.
    """
    text = clean(text).replace("␣", " ")
    forms = (f" {text}", text) if spaced else (text, f" {text}")
    spellings = [vocabulary.text(id_) for id_ in vocabulary.outputs]
    for alike in (str, fold):
        listed = list(map(alike, spellings))
        if found := [listed.index(form) for form in map(alike, forms) if form in listed]:
            return found[0]
    if len(pieces := vocabulary.tokenizer.split(forms[0])) > 1 and vocabulary.tokenizer.table():
        spelt = " ".join(vocabulary.tokenizer.spell(each).replace(" ", "␣") for each in pieces[:12])
        raise DaniError("“{word}” is several tokens: {pieces}. Choose one.", word=text[:40], pieces=spelt)
    raise DaniError(
        "“{word}” is in no training reply, so Dani cannot say it. Choose one token that is.", word=text[:40]
    )
