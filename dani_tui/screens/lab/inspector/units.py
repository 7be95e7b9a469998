"""The units behind a token, and a card for one of them."""

import numpy as np
from rich.style import Style
from rich.text import Text

from dani_model.explain.prediction import Prediction
from dani_model.explain.units import Context, UnitCard, unit_card
from dani_model.messages import Note
from dani_tui.drawing.contents import Drawing
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, beside, cell, flow, line, note, pick, row, window, wrap
from dani_tui.drawing.marks import signed
from dani_tui.screens.lab.inspector.features import feature_label
from dani_tui.screens.lab.inspector.tab import UnitListTab
from dani_tui.screens.lab.inspector.terms import term, total
from dani_tui.session.background import Background
from dani_tui.session.needs import CORPUS
from dani_tui.session.selection import Inspection
from dani_tui.session.session import Session
from dani_tui.strings import number, percent, say, t
from dani_tui.strings.names import ending, quoted, token_name

INPUTS = 21


class UnitsTab(UnitListTab):
    TITLE = Note("Units")
    SUMMARY = Note("What each unit adds, and silencing one")
    ABOUT = Note(
        "The units, by how much each adds to this token's score; with the bias, they add up to it. A unit's card shows "
        "the tokens that it pushes here, and the places in the training data where it reacts most. Silence one to see "
        "the bars and the reply change. That is only an experiment: it never reaches the saved model."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._card: Background[UnitCard] = Background(session.post)

    def order(self, seen: Inspection) -> list[int]:
        return ranked_units(seen.unsilenced)

    def update(self, seen: Inspection) -> None:
        unit = self.unit(seen)
        self._card.want((seen, unit), lambda _: unit_card(seen.unsilenced, unit))

    def state(self, seen: Inspection) -> object:
        return self.unit(seen), self._card.value

    def draw(self, seen: Inspection, width: int, height: int) -> Drawing:
        return Drawing(units_view(seen.prediction, seen.unsilenced, self.unit(seen), self._card.value, width, height))


def ranked_units(prediction: Prediction) -> list[int]:
    return [int(unit) for unit in np.argsort(-np.abs(prediction.contributions), kind="stable")]


def units_view(
    prediction: Prediction, unsilenced: Prediction, unit: int, card: UnitCard | None, width: int, height: int
) -> Lines:
    """The list keeps its order while units are silenced, and the card shows the unit as it is when it speaks."""
    name, token = prediction.model.network.units[unit], quoted(prediction.text)
    if prediction is unsilenced:
        sentence = t(
            "{unit} adds {value:+.2f} to the score of {token}. Press Enter to silence it.",
            unit=name,
            value=float(prediction.contributions[unit]),
            token=token,
        )
    else:
        sentence = t(
            "With {count} silenced, {token} goes from {before} to {after}. Esc undoes it.",
            count=len(prediction.reply.silenced),
            token=token,
            before=percent(unsilenced.probability),
            after=percent(prediction.probability),
        )
    opening = wrap(sentence, width)
    listed = _list(prediction, ranked_units(unsilenced), unit, max(3, height - len(opening) - 3))
    inputs = _inputs(unsilenced, unit)
    room = width - listed[0].cell_len - 3
    if room - INPUTS - 3 >= 40:
        room -= (INPUTS + 3) * bool(inputs)
        return opening + beside([listed, inputs, _card(card, room)], width)
    return opening + beside([listed, _card(card, room if room >= 34 else width), inputs], width)


def _list(prediction: Prediction, order: list[int], current: int, rows: int) -> Lines:
    names, activations = prediction.model.network.units, prediction.trace.activations
    label = max(8, *map(len, names))
    titles = (cell((title, ink.accent), 7, right=True) for title in (t("activ."), t("adds")))
    lines = [line(cell((f"  {t('Unit')}", ink.accent), label + 2), *titles)]
    shown = window(len(order), order.index(current), rows)
    for place in shown:
        unit = order[place]
        values = line(signed(activations[unit]), signed(prediction.contributions[unit]))
        text = line(
            cell(names[unit], label),
            cell((t("× silenced"), ink.bad), 14, right=True) if unit in prediction.reply.silenced else values,
        )
        lines.append(pick(row(text, unit == current, label + 16), "unit", unit))
    rest = prediction.logit - float(sum(prediction.contributions[order[place]] for place in shown))
    left = len(order) - len(shown)
    with_bias = t("{count} more, bias", count=left) if left else t("bias")
    others = with_bias if prediction.bias else t("other {count:,}", count=left)
    return [
        *lines,
        *[term((f"  {others}", ink.muted), rest, 1, 0, label + 9)] * bool(left or prediction.bias),
        total(t("score"), prediction.logit, label + 9),
    ]


def _inputs(prediction: Prediction, unit: int) -> Lines:
    parts = prediction.trace.unit_inputs
    if parts is None:
        return []
    features = prediction.trace.features
    terms = [
        (feature_label(prediction, each), float(parts[i, unit]))
        for i, each in enumerate(features)
        if each.origin != "empty"
    ]
    if empty := [i for i, each in enumerate(features) if each.origin == "empty"]:
        terms.append((t("{count} empty", count=len(empty)), float(parts[empty, unit].sum())))
    terms.append((t("bias"), float(parts[-1, unit])))
    summed, activation = float(parts[:, unit].sum()), float(prediction.trace.activations[unit])
    heading = f"tanh({number(summed, '+.2f')}) = {number(activation, '+.2f')}"
    return [line((heading, ink.accent)), *(term(label, value, 1, 0, INPUTS - 7) for label, value in terms)]


def _card(card: UnitCard | None, width: int) -> Lines:
    if card is None:
        return [line((t("Reading the training data…"), ink.muted))]
    lines = []
    for title, pushes in ((t("Pushes up"), card.raises), (t("Pushes down"), card.lowers)):
        tokens = [line(token_name(text), " ", (number(value, "+.1f"), ink.signed(value))) for text, value in pushes]
        for index, some in enumerate(flow(tokens, width - 12)):
            lines.append(line(cell(("" if index else title, ink.accent), 12), some))
    if not card.highest:
        return [*lines, line(), *note(say(CORPUS.why_not), width)]
    for title, contexts in ((t("Highest in training"), card.highest), (t("Lowest in training"), card.lowest)):
        lines += [line((title, ink.accent)), *(_context(each, width) for each in contexts)]
    return lines


def _context(context: Context, width: int) -> Text:
    following = token_name(context.following)
    room = max(4, min(28, width // 2 - len(following)))
    before = ending(context.before, room)
    said = line(before, " " * bool(before), (following, ink.strong + Style(underline=True)))
    return cell(line(signed(context.activation, 5), " ", said, (f"  {context.question}", ink.muted)), width)
