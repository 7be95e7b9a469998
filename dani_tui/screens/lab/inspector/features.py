"""The path of one prediction: the numbers that went in, the units' activations, and the score that came out."""

from itertools import batched

import numpy as np

from dani_model.explain.prediction import Prediction
from dani_model.messages import Note
from dani_model.networks.trace import Feature
from dani_tui.drawing.contents import Drawing
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, beside, cell, line, note, pick, wrap
from dani_tui.drawing.marks import heat, heat_legend
from dani_tui.screens.lab.inspector.tab import Tab
from dani_tui.screens.lab.inspector.terms import term, total, unit_sum
from dani_tui.session.selection import Inspection
from dani_tui.strings import percent, t
from dani_tui.strings.names import quoted, shorten, token_name

MOST_FEATURES = 32
WIDE, SAMPLE = 256, 20  # of a vector with more numbers than the first, only the second are drawn
SHOWN_PIECES = 6
GRID_FROM = 17  # with fewer units than this, the list of their contributions already names them all


class FeaturesTab(Tab):
    TITLE = Note("Features")
    SUMMARY = Note("From the numbers that go in to the score")
    ABOUT = Note(
        "A network sees only numbers. Each row of features is the vector of a token, or of several; an empty slot "
        "is zeros. The units react to them, and each adds something to the token's score. Softmax then turns all the "
        "scores into probabilities. Surprise is that probability in bits: 0 is certainty, and 1 is a coin toss."
    )

    def draw(self, seen: Inspection, width: int, height: int) -> Drawing:
        return Drawing(features_view(seen.prediction, width, height))


def feature_label(prediction: Prediction, feature: Feature) -> str:
    text = prediction.feature_text(feature)
    match feature.origin:
        case "question mean":
            return t("question mean")
        case "question":
            return token_name(text)
        case "pieces":
            return t("{word}: pieces", word=shorten(text, 6))
        case "gist":
            return t("gist")
        case "start":
            return t("‹start›")
        case _:
            return f"−{feature.place} {t('(empty)') if feature.origin == 'empty' else token_name(text)}"


def features_view(prediction: Prediction, width: int, height: int) -> Lines:
    trace = prediction.trace
    inputs = sum(feature.values.size for feature in trace.inputs)
    details = {
        "token": quoted(prediction.text),
        "logit": prediction.logit,
        "share": percent(prediction.probability),
        "bits": prediction.surprise,
    }
    sentence = t(
        "{inputs:,} numbers go in, {units} units react, and {token} scores {logit:.2f}: "
        "{share}, or {bits:.2f} bits of surprise.",
        inputs=inputs,
        units=len(trace.activations),
        **details,
    )
    if len(sentence) > width:
        sentence = t("{token} scores {logit:.2f}: {share}, or {bits:.2f} bits of surprise.", **details)
    opening = wrap(sentence, width)
    size = 2 if width >= 104 else 1
    wide, later = trace.inputs[0].values.size > WIDE, []
    columns = [
        _sampled_inputs(prediction, max(3, height - len(opening) - 2))
        if wide
        else _inputs(prediction, width, size, height - len(opening))
    ]
    if wide and size == 1:  # there is room beside the inputs for only one, and the contributions say more
        later.append(_activations(prediction, width, size))
    elif len(trace.activations) >= GRID_FROM:
        columns.append(_activations(prediction, width, size))
    room = width - sum(max(each.cell_len for each in column) + 3 for column in columns)
    rows = max(5, min(height - len(opening) - 2, 24))
    summed = unit_sum(
        prediction.model.network.units, prediction.contributions, prediction.bias, rows, room if room > 18 else width
    )
    columns.append([line(("→ " + t("Contributions"), ink.accent)), *summed, total(t("score"), prediction.logit)])
    return opening + beside(columns + later, width) + _pieces(prediction, width)


def _pieces(prediction: Prediction, width: int) -> Lines:
    pieces = prediction.piece_contributions()
    if not pieces:
        return []
    heading = t(
        "The gist is the sum of the question's {count} pieces: runs of letters (< and > are a word's ends) and pairs "
        "of words. It joins every reply token before any attention. These add most to the score:",
        count=len(pieces),
    )
    scale = abs(pieces[0][1]) or 1.0
    terms = [term(text, value, scale, min(21, width - 26), 18) for text, value in pieces[:SHOWN_PIECES]]
    return [line(), *wrap(heading, width), *terms]


def _inputs(prediction: Prediction, width: int, size: int, height: int) -> Lines:
    features = prediction.trace.inputs
    shown = (
        features if len(features) <= MOST_FEATURES else features[: MOST_FEATURES // 2] + features[-MOST_FEATURES // 2 :]
    )
    if newest := prediction.model.network.causal and len(features) >= height:  # the last one makes the prediction
        shown = features[-max(4, min(MOST_FEATURES, height - 2)) :]
    scale = max(float(np.abs(feature.values).max()) for feature in shown)
    size = size if shown[0].values.size <= 16 else 1
    spare = width - size * shown[0].values.size - 1
    named = spare if 8 <= spare < 14 else 14  # shorter labels, where that keeps each vector on one line
    across = max(1, (width - named - 1) // size)
    lines = [line(cell((t("Features"), ink.accent), named + 1), heat_legend(scale))]
    if newest and len(shown) < len(features):
        lines += note(t("⋯ {count:,} earlier tokens", count=len(features) - len(shown)), width)
    for feature in shown:
        label = feature_label(prediction, feature)
        style = ink.muted if feature.origin in ("empty", "start") else ink.strong if feature.origin != "reply" else None
        for first in range(0, feature.values.size, across):
            name = "" if first else (label, style) if style else label
            lines.append(
                line(cell(name, named), " ", heat(feature.values[first : first + across].tolist(), scale, size))
            )
    if not newest and len(shown) < len(features):
        lines += note(t("{count} tokens in the middle are not drawn.", count=len(features) - len(shown)), width)
    return lines


def _sampled_inputs(prediction: Prediction, rows: int) -> Lines:
    features = prediction.trace.inputs[-rows:]
    scale = max(float(np.abs(feature.values[:SAMPLE]).max()) for feature in features)
    drawn = [
        line(
            cell(feature_label(prediction, each), 13), " ", heat(each.values[:SAMPLE].tolist(), scale), ("…", ink.muted)
        )
        for each in features
    ]
    part = t(
        "Last {rows} tokens, {some} of {all} numbers", rows=len(features), some=SAMPLE, all=features[0].values.size
    )
    return [line(cell((t("Features"), ink.accent), 14), heat_legend(scale)), *drawn, line((part, ink.muted))]


def _activations(prediction: Prediction, width: int, size: int) -> Lines:
    activations, silenced = prediction.trace.activations.tolist(), prediction.reply.silenced
    scale = max(1.0, *map(abs, activations))
    size, across = (size + 1, 8) if len(activations) <= 96 else (1, min(32, width))
    cells = [
        pick(("×".center(size), ink.bad) if unit in silenced else heat([value], scale, size), "unit", unit)
        for unit, value in enumerate(activations)
    ]
    grid = [line(*row) for row in batched(cells, across)]
    layers = len(prediction.trace.layers)
    if len(cells) > 96 and 0 < layers <= width - 4:  # a column for each layer; the embedding is left out
        names = [name.partition(".")[2] for name in prediction.model.network.units if name.startswith("L1.")]
        in_layers = cells[-layers * len(names) :]
        grid = [line(cell((name, ink.muted), 4), *in_layers[row :: len(names)]) for row, name in enumerate(names)]
        return [line(("→ " + t("Activations, by layer"), ink.accent)), *grid, heat_legend(scale)]
    return [line(("→ " + t("Activations"), ink.accent)), *grid, line(), heat_legend(scale)]
