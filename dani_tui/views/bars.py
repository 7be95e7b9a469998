"""The candidates for one token, as bars."""

from collections.abc import Sequence

import numpy as np
from rich.cells import cell_len

from dani_model.explain.prediction import Candidate, Prediction
from dani_model.inference.sampling import Sampling
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, Part, cell, line, pick, row
from dani_tui.drawing.marks import probability_bar
from dani_tui.strings import number, percent, t
from dani_tui.strings.names import token_name


def bars(
    candidates: Sequence[Candidate],
    chosen: int | None,
    width: int,
    *,
    sampled: bool = False,
    current: int | None = None,
) -> Lines:
    """`chosen` and `current` are columns. When `sampled`, each bar has beside it the token's chance in the draw."""
    label = min(max(6, *(cell_len(token_name(each.text)) for each in candidates)), width // 4)
    room = width - label - 5
    lines = []
    for each in candidates:
        text = cell((token_name(each.text), ink.strong) if each.column == chosen else token_name(each.text), label)
        parts: list[Part] = [("● " if each.column == chosen else "  ", ink.accent), text, " "]
        if sampled:
            half = (room - 3) // 2
            chance = (
                probability_bar(each.chance, half) if each.chance else cell((t("cut"), ink.muted), half, right=True)
            )
            drawn = line(probability_bar(each.probability, half), (" → ", ink.faint), chance)
        else:
            drawn = probability_bar(each.probability, room)
        lines.append(pick(row(line(*parts, drawn), each.column == current, width), "candidate", each.column))
    return lines


def remainder(prediction: Prediction, candidates: Sequence[Candidate]) -> str:
    columns = [each.column for each in candidates]
    others = len(prediction.probabilities) - len(columns)
    mass = float(np.delete(prediction.probabilities, columns).sum())
    return t("the other {count:,}: {share}", count=others, share=percent(min(1.0, mass))) if others else ""


def sampling_name(sampling: Sampling) -> str:
    if sampling.greedy:
        return t("greedy")
    limits = [f"k {sampling.top_k}"] * bool(sampling.top_k) + [f"p {number(sampling.top_p, 'g')}"] * (
        sampling.top_p < 1
    )
    return " ".join([f"T {number(sampling.temperature, 'g')}", *limits])
