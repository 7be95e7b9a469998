"""Where each head looked, and the prediction as it stood after each layer."""

import numpy as np
from rich.text import Text

from dani_model.arrays import Floats
from dani_model.explain.heads import DecisiveHead, decisive_head, heads_by_contribution
from dani_model.explain.prediction import Prediction
from dani_model.messages import Note
from dani_tui.drawing.contents import Drawing
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, beside, cell, joined, line, pick, row, wrap
from dani_tui.drawing.marks import probability_bar, signed
from dani_tui.screens.lab.inspector.tab import UnitListTab
from dani_tui.session.background import Background
from dani_tui.session.needs import ATTENTION
from dani_tui.session.selection import Inspection
from dani_tui.session.session import Session
from dani_tui.strings import number, percent, t
from dani_tui.strings.names import quoted, shorten, token_name
from dani_tui.views.waiting import waiting

LAYERS = 34


class AttentionTab(UnitListTab):
    TITLE = Note("Attention")
    SUMMARY = Note("Where each head looked")
    NEEDS = (ATTENTION,)
    ABOUT = Note(
        "Each head shares out its attention among the words so far, and brings back what it finds. The brighter a "
        "word, the larger its share; the largest is underlined and given as a percentage. “Adds” is the head's part of "
        "the score. Beside them is the prediction as it would stand if the network stopped after each layer."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._decisive: Background[DecisiveHead | None] = Background(session.post)

    def order(self, seen: Inspection) -> list[int]:
        return list(seen.source.network.heads)

    def first_choice(self, seen: Inspection) -> int:
        found = self._decisive.value if self._decisive.result.key is seen else None
        return found.unit if found else heads_by_contribution(seen.unsilenced)[0]

    def update(self, seen: Inspection) -> None:
        self._decisive.want(seen, lambda progress: decisive_head(seen.unsilenced, progress))

    def state(self, seen: Inspection) -> object:
        return self.unit(seen), self._decisive.result

    def draw(self, seen: Inspection, width: int, height: int) -> Drawing:
        head, found = self.order(seen).index(self.unit(seen)), self._decisive.value
        opening = head_headline(seen.prediction, found, width) if found else waiting(self._decisive.result, width)
        lines, current = attention_view(seen.prediction, head, width)
        current += len(opening)
        return Drawing(opening + lines, follow=range(current if self._chosen is not None and head else 0, current + 1))


def head_headline(prediction: Prediction, found: DecisiveHead, width: int) -> Lines:
    network = prediction.model.network
    facts = {
        "head": network.units[found.unit],
        "token": quoted(prediction.text),
        "before": percent(found.probability),
        "after": percent(found.silenced),
        "count": found.tried,
    }
    if found.tried < len(network.heads):
        sentence = t(
            "Of the {count} heads that add most, {head} mattered most: silenced, {token} goes from {before} to "
            "{after}.",
            **facts,
        )
    elif found.silenced > 0.99 * found.probability:
        sentence = t("No one head decides {token}: even without {head}, it has {after}.", **facts)
    else:
        sentence = t("Head {head} mattered most: silenced, {token} goes from {before} to {after}.", **facts)
    return wrap(sentence, width)


def attention_view(prediction: Prediction, current: int, width: int) -> tuple[Lines, int]:
    """`current` counts the heads through all layers. Returns the lines, and which of them is that head's."""
    attention, network = prediction.trace.attention, prediction.model.network
    assert attention is not None
    patterns, heads = attention.reshape(-1, attention.shape[-1]), network.heads
    words = [
        "▹" if feature.origin == "start" else shorten(token_name(prediction.feature_text(feature)), 12)
        for feature in prediction.trace.features
    ]
    looked = int(patterns[current].argmax())
    sentence = t(
        "To choose {token}, head {head} gives {share} of its attention to {word}.",
        token=quoted(prediction.text),
        head=network.units[heads[current]],
        share=percent(float(patterns[current][looked])),
        word=t("the start of the reply") if words[looked] == "▹" else quoted(words[looked]),
    )
    opening = wrap(sentence, width)
    room = width - LAYERS - 3 if width > 104 else width
    looks = t("Where it looks (▹ starts the reply)") if room > 52 else t("Where it looks")
    table = [line((cell(f"  {t('Head')}", 8).plain + t("adds").rjust(6) + "  " + looks, ink.accent))]
    for head, (unit, pattern) in enumerate(zip(heads, patterns, strict=True)):
        adds = (
            cell(("×", ink.bad), 6, right=True)
            if unit in prediction.reply.silenced
            else signed(prediction.contributions[unit], 6)
        )
        label = row(line(cell(network.units[unit], 6), adds), head == current, 14)
        table.append(pick(line(label, "  ", _pattern(words, pattern, room - 16)), "head", unit))
        if head == current and room - 22 < len(" ".join(words)) < 2 * room - 16:  # cut short there, yet short
            table += wrap(joined(_lit(words, pattern), " "), room, "  ")
    return opening + beside([table, _by_layer(prediction)], width), len(opening) + 1 + current


def _lit(words: list[str], weights: Floats) -> list[Text]:
    top = weights.argmax()
    return [line((word, ink.glow(float(weights[place]), strongest=place == top))) for place, word in enumerate(words)]


def _pattern(words: list[str], weights: Floats, width: int) -> Text:
    """The words in order, with the most attended given its share. Of too many, the least attended give way."""
    order = np.argsort(-weights, kind="stable")
    lengths = np.array([len(word) + 1 for word in words])
    if lengths.sum() > width - 6:
        order = order[: max(1, int(np.searchsorted((lengths[order] + 2).cumsum(), width - 8)))]
    parts, previous, lit = [], -1, _lit(words, weights)
    for place in sorted(order.tolist()):
        parts += [line(("…", ink.faint))] * (place > previous + 1)
        parts.append(lit[place])
        previous = place
    share = cell((number(float(weights[order[0]]), ".0%"), ink.muted), 6, right=True)
    return line(cell(joined(parts, " "), min(width - 6, int(lengths.sum()))), share)


def _by_layer(prediction: Prediction) -> Lines:
    lines = [cell((t("{token} after each layer", token=quoted(prediction.text)), ink.accent), LAYERS)]
    for layer, (favourite, its_share, share) in enumerate(prediction.by_layer()):
        stage = t("layer {number}", number=layer) if layer else "embedding"
        lines.append(line(cell(stage, 10), probability_bar(share, LAYERS - 10)))
        if favourite != prediction.text:
            leader = t("{token} leads, {share}", token=quoted(favourite), share=percent(its_share))
            lines.append(line(" " * 4, cell((leader, ink.muted), LAYERS - 4)))
    return lines
