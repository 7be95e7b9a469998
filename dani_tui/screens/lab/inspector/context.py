"""All that a network read before one prediction, as running text."""

from itertools import pairwise

import numpy as np
from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from dani_model.arrays import Floats
from dani_model.explain.prediction import Prediction
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, line
from dani_tui.strings import number, t
from dani_tui.strings.names import shorten

START = "▹"
MARKED = 0.1  # a share of attention that is underlined


def token_labels(prediction: Prediction) -> list[str]:
    """One for each row and column of the attention matrix."""
    features = prediction.trace.features
    return [START if each.origin == "start" else prediction.feature_text(each) or "∎" for each in features]


def shaded_context(prediction: Prediction, weights: Floats, width: int, height: int) -> Lines:
    """A line for each turn if there is room. If not even the text fits, the lines with the least attention fold."""
    apart = prediction.model.tokenizer.spaces(["a", "b"])[1]  # whole words, which carry no space of their own
    labels = [shorten(label, width - 1) for label in token_labels(prediction)]
    sizes = [cell_len(label) + apart for label in labels]
    read = prediction.reply.prompt.tokens
    turns = [
        at for at, (before, now) in enumerate(pairwise(read), 1) if (before.turn, before.role) != (now.turn, now.role)
    ]
    exchanges = [at for at in turns if read[at].role < read[at - 1].role]
    layouts = (_rows(sizes, width, set(breaks)) for breaks in (turns, exchanges, ()))
    rows = next((each for each in layouts if len(each) <= height), None) or _rows(sizes, width, set())

    def style(at: int) -> Style:
        share = float(weights[at])
        hidden = at < len(read) and read[at].control and share < 0.01  # the template's tokens step back
        return ink.faint if hidden else ink.glow(share, share >= MARKED)

    def drawn(places: range) -> Text:
        return line(*(part for at in places for part in ((labels[at], style(at)), " " * apart)))

    lines = []
    for places, shown in _folded(rows, weights, height):
        share = number(float(weights[places.start : places.stop].sum()), ".0%")
        folded = t("⋯ {count:,} tokens, with {share} in all ⋯", count=len(places), share=share)
        lines.append(drawn(places) if shown else line((folded, ink.faint)))
    return lines


def _rows(sizes: list[int], width: int, breaks: set[int]) -> list[range]:
    starts, used = [0], 0
    for at, size in enumerate(sizes):
        if used and (at in breaks or used + size > width):
            starts.append(at)
            used = 0
        used += size
    return [range(*ends) for ends in pairwise([*starts, len(sizes)])]


def _folded(rows: list[range], weights: Floats, height: int) -> list[tuple[range, bool]]:
    """Each stretch of tokens, and whether it is shown. The last row always is."""
    if len(rows) <= height:
        return [(each, True) for each in rows]
    kept = {len(rows) - 1}
    for at in np.argsort(-np.add.reduceat(weights, [each.start for each in rows]), kind="stable").tolist()[
        : 4 * height
    ]:
        trial = kept | {at}
        if len(trial) + sum(each > 0 and each - 1 not in trial for each in trial) <= height:
            kept = trial
    stretches, start = [], 0
    for at in sorted(kept):
        stretches += [(range(start, rows[at].start), False)] * (start < rows[at].start) + [(rows[at], True)]
        start = rows[at].stop
    return stretches
