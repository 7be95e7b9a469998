"""When the network says 80 %, is it right 80 % of the time?"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dani_model.arrays import Floats
from dani_model.messages import Note

BINS = 10
TOLERANCE = 0.03  # a mean gap under three points is not worth a warning
ENOUGH_PREDICTIONS = 50
DOUBT, DOUBT_TOLERANCE = 0.9, 0.1  # most predictions are surer than this, and would hide the others in a mean


@dataclass(frozen=True)
class Bin:
    """The predictions whose confidence was from `low` to `high`."""

    low: float
    high: float
    confidence: float
    accuracy: float
    count: int


@dataclass(frozen=True)
class Calibration:
    bins: tuple[Bin, ...]  # the empty ones are left out
    confidence: float
    accuracy: float
    error: float  # the gap between confidence and accuracy in a prediction's bin, on average
    reading: Note


def calibrate(confidence: Floats, right: NDArray[np.bool_]) -> Calibration:
    """From the probability of each top prediction, and whether it was right."""
    confidence = np.nan_to_num(confidence.astype(float)).clip(0, 1)
    places = np.minimum((confidence * BINS).astype(int), BINS - 1)
    bins = []
    for place in np.unique(places).tolist():
        inside = places == place
        said, was = float(confidence[inside].mean()), float(right[inside].mean())
        bins.append(Bin(place / BINS, (place + 1) / BINS, said, was, int(inside.sum())))
    error = sum(each.count * abs(each.confidence - each.accuracy) for each in bins) / len(right)
    said, was = float(confidence.mean()), float(right.mean())
    return Calibration(tuple(bins), said, was, error, _reading(confidence, right, error))


def _reading(confidences: Floats, right: NDArray[np.bool_], error: float) -> Note:
    confidence, accuracy, count = float(confidences.mean()), float(right.mean()), len(right)
    said = {"confidence": 100 * confidence, "accuracy": 100 * accuracy}
    if count < ENOUGH_PREDICTIONS:
        return Note("Too few predictions to judge its confidence: {count}.", count=count)
    if confidence - accuracy > TOLERANCE:
        return Note(
            "Too sure: it says {confidence:.1f} % on average and is right {accuracy:.1f} % of the time.", **said
        )
    if accuracy - confidence > TOLERANCE:
        return Note("Too shy: it says {confidence:.1f} % on average and is right {accuracy:.1f} % of the time.", **said)
    if error > 2 * TOLERANCE:
        return Note("Right on average, but each level of confidence is off by about {gap:.0f} points.", gap=100 * error)
    doubted = confidences < DOUBT
    if doubted.sum() >= ENOUGH_PREDICTIONS:
        confidence, accuracy = float(confidences[doubted].mean()), float(right[doubted].mean())
        if abs(confidence - accuracy) > DOUBT_TOLERANCE:
            return Note(
                "Accurate when sure. In doubt, it says {confidence:.0f} % and is right {accuracy:.0f} % of the time.",
                confidence=100 * confidence,
                accuracy=100 * accuracy,
            )
    return Note(
        "Well calibrated: it says {confidence:.1f} % on average and is right {accuracy:.1f} % of the time.", **said
    )
