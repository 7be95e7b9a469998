"""The window of recent reply tokens through which the classic network sees what it has said."""

from collections.abc import Callable

import numpy as np

from dani_model.arrays import Floats, Ints, Ragged
from dani_model.tokenizers.vocabulary import START

EMPTY = START  # before the reply starts there is nothing: this row of the table stays at zero


def windows_before(replies: Ragged, size: int) -> Ints:
    """(N, W) the ids before each reply token, nearest first."""
    back = np.arange(1, size + 1)
    earlier = replies.ids.take(np.arange(len(replies.ids))[:, None] - back, mode="clip")
    return np.where(replies.places()[:, None] >= back, earlier, EMPTY)


class SlidingWindow:
    """A decoder. `predict` gives the logits for B questions, each with its window."""

    def __init__(self, predict: Callable[[Ragged, Ints], Floats], questions: Ragged, size: int) -> None:
        self._predict, self._questions = predict, questions
        self._windows: Ints = np.full((len(questions), size), EMPTY)

    def step(self, previous: Ints | None) -> Floats:
        if previous is not None:
            self._windows = np.column_stack([previous, self._windows[:, :-1]])
        return self._predict(self._questions, self._windows)

    def keep(self, rows: Ints) -> None:
        self._questions, self._windows = self._questions.take(rows), self._windows[rows]
