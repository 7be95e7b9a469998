"""Softmax worked with the real numbers, the random draw, and why a token beat its rival."""

import math

from rich.text import Text

from dani_model.explain.prediction import Candidate, Prediction
from dani_model.messages import Note
from dani_tui.drawing.contents import Drawing, Key, direction
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, Part, beside, cell, line, note, pick, wrap
from dani_tui.screens.lab.inspector.tab import Tab
from dani_tui.screens.lab.inspector.terms import total, unit_sum
from dani_tui.session.selection import Inspection
from dani_tui.strings import number, percent, t
from dani_tui.strings.names import quoted, token_name
from dani_tui.views.bars import sampling_name

TABLE = 46


class SumsTab(Tab):
    TITLE = Note("Sums")
    SUMMARY = Note("Softmax, worked out with the real numbers")
    ABOUT = Note(
        "Softmax, with the real numbers: subtract the highest score so that nothing overflows, take exp, and divide by "
        "the sum. When sampling, a random number from 0 to 1 picks the token whose stretch it falls in. Choose a rival "
        "to see which units made the difference between the two."
    )

    def state(self, seen: Inspection) -> object:
        return self.session.selection.rival

    def draw(self, seen: Inspection, width: int, height: int) -> Drawing:
        return Drawing(sums_view(seen.prediction, self.session.selection.rival, width, height))

    def shortcuts(self) -> list[Key]:
        return [
            Key("up down", "↑↓", t("rival"), lambda key: self.session.selection.move_rival(direction(key))),
            Key("enter", "Enter", t("name a rival"), "rival"),
        ]


def default_rival(prediction: Prediction) -> int | None:
    return next((each.column for each in prediction.candidates(2) if each.column != prediction.column), None)


def sums_view(prediction: Prediction, rival: int | None, width: int, height: int) -> Lines:
    rival = default_rival(prediction) if rival in (None, prediction.column) else rival
    token, table = quoted(prediction.text), min(width, TABLE)
    if rival is None:
        return wrap(t("{token} is the only token that this model can say.", token=token), width)
    comparison = prediction.versus(rival)
    details = {
        "token": token,
        "rival": quoted(comparison.rival),
        "lead": abs(comparison.lead),
        "times": _times(abs(comparison.lead)),
    }
    if comparison.lead >= 0:
        sentence = t(
            "{token} scores {lead:.2f} more than {rival}, which makes it {times} times as probable.", **details
        )
    else:
        sentence = t("{token} scores {lead:.2f} less than {rival}, which is {times} times as probable.", **details)
    opening = wrap(sentence, width)
    rows = max(6, min(height - len(opening), 20))
    candidates = prediction.candidates(
        max(2, rows - (4 if prediction.reply.tokens[prediction.index].draw is None else 7)), also=rival
    )
    room = width - table - 3 if width - table > 22 else width
    leads = unit_sum(prediction.model.network.units, comparison.unit_leads, comparison.bias_lead, rows - 2, room)
    heading = cell((t("Lead over {rival}", rival=quoted(comparison.rival)), ink.accent), min(room, 40))
    left = _softmax(prediction, candidates, rival, table) + _draw(prediction, candidates, table)
    return opening + beside([left, [heading, *leads, total(t("lead"), comparison.lead)]], width)


def _times(lead: float) -> str:
    ratio = math.exp(min(lead, 700))
    return number(ratio, ".1f" if ratio < 100 else ",.0f" if ratio < 1e7 else ".0e")


def _softmax(prediction: Prediction, candidates: list[Candidate], rival: int, width: int) -> Lines:
    def table_row(label: Part, *values: Part) -> Text:
        return line(
            cell(label, width - 34),
            *(cell(value, size, right=True) for value, size in zip(values, (8, 9, 8, 9), strict=True)),
        )

    highest, divisor = prediction.highest_logit, prediction.total_weight
    titles = (t("score"), t("− max"), "exp", t("÷ sum"))
    rows = [table_row(("Softmax", ink.accent), *((title, ink.accent) for title in titles))]
    for each in candidates:
        mark = "● " if each.column == prediction.column else "▸ " if each.column == rival else "  "
        values = number(each.logit, ".2f"), number(each.logit - highest, ".2f"), number(each.weight, ".4f")
        label = line((mark, ink.accent), token_name(each.text))
        rows.append(pick(table_row(label, *values, (percent(each.probability), ink.strong)), "candidate", each.column))
    if others := len(prediction.probabilities) - len(candidates):
        rest = max(0.0, divisor - sum(each.weight for each in candidates))
        label = line(("  " + t("other {count:,}", count=others), ink.muted))
        figures = table_row("", "", "", number(rest, ".4f"), percent(rest / divisor))
        rows.append(line(label, figures[label.cell_len :]))  # the label may run into the empty columns
    maximum = (t("max {value:.2f}", value=highest), ink.muted)
    rows.append(
        line(
            cell(line("  ", maximum), width - 26),
            cell((t("sum {value:.4f}", value=divisor), ink.strong), 17, right=True),
        )
    )
    return [line(each) for each in rows]


def _draw(prediction: Prediction, candidates: list[Candidate], width: int) -> Lines:
    token = prediction.reply.tokens[prediction.index]
    if token.given:
        return note(t("No draw: you chose this token."), width)
    if token.draw is None:
        return note(t("No draw: at temperature 0 the top score wins."), width)
    own = next(each for each in candidates if each.column == prediction.column)
    start, stop = own.chances_before, own.chances_before + own.chance
    ruler = line(*(("█", ink.accent) if start <= (x + 0.5) / width < stop else ("░", ink.faint) for x in range(width)))
    sentence = t(
        "Drew {draw:.3f} at {sampling}; {token} has {start:.3f} to {stop:.3f}.",
        draw=token.draw,
        sampling=sampling_name(prediction.reply.sampling),
        token=quoted(prediction.text),
        start=start,
        stop=stop,
    )
    return [ruler, line((" " * int(token.draw * width) + "▲", ink.warning)), *note(sentence, width)]
