"""Two replies to one question, and what each model makes of its words in another order."""

from collections.abc import Sequence

from rich.text import Text

from dani_model.evaluation.comparison import Outcome
from dani_model.explain.order import Readings
from dani_model.inference.generation import Reply
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, beside, cell, line, note, pick, row, spread, window, wrap
from dani_tui.drawing.marks import heat
from dani_tui.screens.compare.comparison import Answers
from dani_tui.screens.compare.results_view import badge
from dani_tui.strings import number, t
from dani_tui.strings.names import caveats, epoch_name, shorten
from dani_tui.views.bars import bars
from dani_tui.views.replies import asked_in, earlier_questions, question_text, reply_text

GAP = 3


def replies_view(answers: Answers, names: list[str], width: int, height: int) -> Lines:
    """In two columns whose bars are level. A long reply shows the part around its selected token."""
    half = (width - GAP) // 2
    written = [wrap(reply_text(each.reply, each.index, link=("token",)), half) for each in answers.predictions]
    rows = min(max(map(len, written)), max(1, height // 2 - 1))
    columns = []
    for side, (lines, prediction) in enumerate(zip(written, answers.predictions, strict=True)):
        marked = next((y for y, text in enumerate(lines) if any(s.style is ink.selected for s in text.spans)), 0)
        shown = [lines[y] for y in window(len(lines), marked, rows)]
        title, when = badge(side, names[side]), epoch_name(prediction.reply.epoch)
        heading = spread(title, (when, ink.muted), half) if title.cell_len + len(when) < half else cell(title, half)
        chosen = None if prediction.stand_in else prediction.column
        candidates = bars(prediction.candidates(max(2, height - rows - 1)), chosen, half)
        columns.append([heading, *shown, *[line()] * (rows - len(shown)), *candidates])
    return beside(columns, width, GAP)


def earlier_line(replies: Sequence[Reply], width: int) -> Lines:
    """What was asked before, and which of the two read it."""
    readers = [side for side, reply in enumerate(replies) if reply.history]
    if not readers:
        return []
    lead = line(badge(readers[0]), " ") if len(readers) == 1 else line()
    lead.append(t("Read before: "), ink.muted)
    afresh = pick((t("Ctrl+B forgets"), ink.accent), "action", "new")
    asked = earlier_questions(replies[readers[0]].history, width - lead.cell_len - afresh.cell_len - 1)
    return [spread(line(lead, (asked, ink.muted)), afresh, width)]


def asked_line(answers: Answers, width: int) -> Text:
    reply = answers.replies[0]
    cut = [(f" {each}", ink.warning) for each in caveats(reply)[: bool(reply.cut)]]  # unknown words are underlined
    asked = line((t("Both read: "), ink.muted), question_text(reply))
    return spread(asked, line(*cut), width)


def outcome_row(outcome: Outcome, place: int, current: bool, width: int) -> Text:
    marks = [line(("✓ ", ink.good) if right else ("✗ ", ink.bad)) for right in outcome.right]
    return pick(row(line(*marks, " ", shorten(asked_in(outcome.exchange), width)), current, width), "case", place)


def order_view(answers: Answers, names: list[str], width: int) -> Lines:
    if answers.reordered is None:
        return note(
            t("Ask both a short question of two or more different words, to see what their order changes."), width
        )
    lines = [
        *wrap(t("The same words in two orders: can each tell them apart?"), width),
        cell(line(("1 ", ink.muted), shorten(answers.question, width)), width),
        pick(
            cell(line(("2 ", ink.muted), shorten(answers.reordered, width)), width), "action", "both", answers.reordered
        ),
    ]
    for side, read in enumerate(answers.readings):
        what = t("question vector") if read.is_mean else t("last layer")
        verdict = line((f" {what}: ", ink.muted), _likeness(read))
        lines += wrap(line(badge(side, names[side], width - verdict.cell_len), verdict), width)
        lines += _vectors(read, width)
    return lines


def _likeness(read: Readings) -> Text:
    gap = t("gap {gap}", gap=number(read.difference, ".2g"))
    verdict = (t("identical"), ink.warning + ink.strong) if read.identical else (t("different"), ink.good + ink.strong)
    return line(verdict, (f" · {gap}", ink.muted))


def _vectors(read: Readings, width: int) -> Lines:
    count = len(read.vectors[0])
    size = max(1, min(4, (width - 2) // count))
    shown = count if count <= width - 2 else width - 3
    return [
        line(
            (f"{order} ", ink.muted),
            heat(vector[:shown].tolist(), read.scale, size),
            ("…" * (shown < count), ink.muted),
        )
        for order, vector in enumerate(read.vectors, 1)
    ]
