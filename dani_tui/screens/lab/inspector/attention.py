"""Where each head looked: the whole context, shaded by one head's weights."""

import time
from dataclasses import replace

import numpy as np
from rich.text import Text

from dani_model.arrays import Floats
from dani_model.explain.heads import DecisiveHead, decisive_head, heads_by_contribution
from dani_model.explain.prediction import Prediction
from dani_model.messages import Note
from dani_tui.drawing.contents import Drawing, Key, direction
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, beside, cell, joined, line, pick, row, window, wrap
from dani_tui.drawing.marks import signed
from dani_tui.screens.lab.inspector.context import START, shaded_context, token_labels
from dani_tui.screens.lab.inspector.tab import UnitListTab
from dani_tui.session.background import Background, Progress
from dani_tui.session.needs import ATTENTION
from dani_tui.session.selection import Inspection
from dani_tui.session.session import Session
from dani_tui.strings import number, percent, t
from dani_tui.strings.names import quoted, shorten, token_name
from dani_tui.views.waiting import waiting

NAMED = 16  # columns for a head's name and what it adds
HEAD_START = 0.04  # seconds in which the new token is drawn, before the search for its head competes with that


class HeadTab(UnitListTab):
    """The tabs of this kind share their cursor. It starts on the head that mattered most."""

    NEEDS = (ATTENTION,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._decisive: Background[DecisiveHead | None] = Background(session.post)

    def order(self, seen: Inspection) -> list[int]:
        return list(seen.source.network.heads)

    def first_choice(self, seen: Inspection) -> int:
        found = self._decisive.value if self._decisive.result.key is seen else None
        return found.unit if found else heads_by_contribution(seen.unsilenced)[0]

    @property
    def chosen(self) -> int | None:
        return self.session.selection.head

    def choose(self, item: int) -> None:
        self.session.selection.head = item

    def update(self, seen: Inspection) -> None:
        def search(progress: Progress[DecisiveHead | None]) -> DecisiveHead | None:
            time.sleep(HEAD_START)
            progress(0)
            return decisive_head(seen.unsilenced, progress)

        self._decisive.want(seen, search)

    def turn(self, heads: int = 0, layers: int = 0) -> None:
        def turn(seen: Inspection) -> None:
            order = self.order(seen)
            step = heads + layers * len(order) // len(seen.prediction.trace.layers)
            self.choose(order[(order.index(self.unit(seen)) + step) % len(order)])

        self.session.selection.then(turn)

    def layer_key(self) -> Key:
        cap = t("PgUp")
        return Key("pageup pagedown", cap, t("layer"), lambda key: self.turn(layers=direction(key[4:])), minor=True)


class AttentionTab(HeadTab):
    TITLE = Note("Attention")
    SUMMARY = Note("Where each head looked")
    ABOUT = Note(
        "Each head shares out its attention among the tokens so far, and brings back what it finds. All that the "
        "network read is shaded by the chosen head's shares: the brighter, the larger, and those of a tenth or more "
        "are underlined. “Adds” is the head's part of the score. A head with nothing to look for often rests on the "
        "first token (an attention sink)."
    )

    def state(self, seen: Inspection) -> object:
        return self.unit(seen), self._decisive.result

    def draw(self, seen: Inspection, width: int, height: int) -> Drawing:
        head, found = self.order(seen).index(self.unit(seen)), self._decisive.value
        opening = head_headline(seen.prediction, found, width) if found else waiting(self._decisive.result, width)
        return Drawing(opening + attention_view(seen.prediction, head, width, height - len(opening)))

    def shortcuts(self) -> list[Key]:
        moving, silencing = super().shortcuts()
        return [replace(moving, hint=t("head")), silencing, self.layer_key()]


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


def attention_view(prediction: Prediction, current: int, width: int, height: int) -> Lines:
    """`current` counts the heads through all layers. A context short enough to fit each head's row stands there."""
    attention, network = prediction.trace.attention, prediction.model.network
    assert attention is not None
    patterns, heads, labels = attention.reshape(-1, attention.shape[-1]), network.heads, token_labels(prediction)
    words = [shorten(token_name(label), 12) for label in labels]
    looked = int(patterns[current].argmax())
    sentence = t(
        "To choose {token}, head {head} gives {share} of its attention to {word}.",
        token=quoted(prediction.text),
        head=network.units[heads[current]],
        share=percent(float(patterns[current][looked])),
        word=t("the start of the reply") if labels[looked] == START else quoted(labels[looked]),
    )
    opening = wrap(sentence, width)
    rows, short = max(4, height - len(opening)), sum(len(word) + 1 for word in words) + 6 <= width - NAMED - 1
    room = width if short or width < 60 else max(33, width * 2 // 5)
    looks = t("Where it looks (▹ starts the reply)") if START in labels and room > 52 else t("Where it looks")
    table = [cell((cell(f"  {t('Head')}", 9).plain + t("adds").rjust(6) + " " + looks, ink.accent), room)]
    beneath, adding = room == width, prediction.contributions
    size = (width, max(3, rows - 3)) if beneath else (width - room - 3, rows)
    context = [] if short else shaded_context(prediction, patterns[current], *size)
    for head in window(len(heads), current, rows - 1 - len(context) * beneath):
        unit = heads[head]
        adds = cell(("×", ink.bad), 6, right=True) if unit in prediction.reply.silenced else signed(adding[unit], 6)
        label = row(line(cell(network.units[unit], 7), adds), head == current, NAMED - 1)
        table.append(pick(line(label, " ", _pattern(words, patterns[head], room - NAMED)), "head", unit))
    return opening + beside([table, context], width, between_rows=0)


def _pattern(words: list[str], weights: Floats, width: int) -> Text:
    """The words in order, with the most attended given its share. Of too many, the least attended give way."""
    order = np.argsort(-weights, kind="stable")
    lengths = np.array([len(word) + 1 for word in words])
    if lengths.sum() > width - 6:
        fitting = int(np.searchsorted((lengths[order] + 2).cumsum(), width - 8))
        order = order[: max(1, min(fitting, int((weights >= 0.03).sum())))]
    parts, previous = [], -1 if len(order) == len(words) else int(order.min()) - 1
    for place in sorted(order.tolist()):
        parts += [line(("…", ink.faint))] * (place > previous + 1)
        parts.append(line((words[place], ink.glow(float(weights[place]), strongest=place == order[0]))))
        previous = place
    share = cell((number(float(weights[order[0]]), ".0%"), ink.muted), 6, right=True)
    return line(cell(joined(parts, " "), min(width - 6, int(lengths.sum()))), share)
