"""One head's attention, token by token, and the arithmetic behind any one weight."""

from dataclasses import dataclass

import numpy as np

from dani_model.arrays import Floats
from dani_model.explain.prediction import Prediction

MOST_ROWS = 512  # the last ones; the whole matrix of a long context would take hundreds of megabytes


@dataclass(frozen=True)
class Cell:
    q: Floats  # (D,) of the token that looks, normalised and turned as attention met it
    k: Floats  # (D,) of the token looked at
    score: float  # q · k / √D
    masked: bool
    weight: float  # after the mask and the softmax of its row


@dataclass(frozen=True, eq=False, repr=False)
class Matrix:
    """Rows and columns are places among the S tokens read."""

    rows: range
    q: Floats  # (R, D)
    k: Floats  # (S, D)
    scores: Floats  # (R, S)
    masked: np.ndarray  # (R, S)
    weights: Floats  # (R, S)

    def cell(self, row: int, column: int) -> Cell:
        at = row - self.rows.start, column
        return Cell(
            self.q[at[0]], self.k[column], float(self.scores[at]), bool(self.masked[at]), float(self.weights[at])
        )

    def strongest(self, row: int) -> int:
        return int(self.weights[row - self.rows.start].argmax())


def attention_matrix(prediction: Prediction, unit: int) -> Matrix:
    layers = prediction.trace.layers
    number, head = divmod(prediction.model.network.heads.index(unit), len(layers[0].q))
    layer, count = layers[number], len(prediction.trace.features)
    rows = slice(max(0, count - MOST_ROWS), count)
    return Matrix(
        range(count)[rows],
        layer.q[head][rows],
        layer.keys(head),
        layer.scores(head, rows),
        np.isinf(layer.mask[rows]),
        layer.pattern(head, rows),
    )
