"""The tokens of a batch laid end to end, with no padding: each question, then its reply, shortest exchange first."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from dani_model.arrays import Floats, Ints
from dani_model.data.sequences import Batch


@dataclass(frozen=True)
class Group:
    """G exchanges of L tokens each. Being equally long, they go through attention as one array."""

    members: Ints  # (G,) which exchanges
    rows: slice  # where their G × L tokens lie
    mask: Floats | None = None  # (L, 1, G × L) −∞ where the token of the last axis may not see that of the first


@dataclass(frozen=True)
class Packing:
    question_rows: Ints  # (Q,) where each question token lies
    reply_rows: Ints  # (N,) where each reply token is predicted
    groups: list[Group]


def pack(batch: Batch) -> Packing:
    asked, said = batch.questions.lengths, batch.targets.lengths
    order = np.argsort(asked + said, kind="stable")
    lengths = (asked + said)[order]
    starts = np.empty_like(lengths)
    starts[order] = lengths.cumsum() - lengths
    question_rows = starts.repeat(asked) + batch.questions.places()
    reply_rows = (starts + asked).repeat(said) + batch.targets.places()

    # The last place that each token sees: a question word sees the whole question, a reply token up to itself.
    horizon = np.empty(lengths.sum(), np.intp)
    horizon[question_rows] = asked.repeat(asked) - 1
    horizon[reply_rows] = asked.repeat(said) + batch.targets.places()

    groups, first, row = [], 0, 0
    for length, count in Counter(lengths.tolist()).items():
        rows = slice(row, row + count * length)
        mask = np.where(np.arange(length)[:, None, None] > horizon[rows], np.float32(-np.inf), np.float32(0))
        if length:
            groups.append(Group(order[first : first + count], rows, mask))
        first, row = first + count, rows.stop
    return Packing(question_rows, reply_rows, groups)
