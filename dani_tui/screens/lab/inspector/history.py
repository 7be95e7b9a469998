"""The tab that follows the selected token through training."""

import numpy as np

from dani_model.explain.token_history import Moment, token_history
from dani_model.messages import Note
from dani_tui.drawing.chart import Curve
from dani_tui.drawing.contents import Drawing, Key
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, beside, cell, line, pick, row, window, wrap
from dani_tui.screens.lab.inspector.tab import Tab
from dani_tui.session.background import Background
from dani_tui.session.needs import TIMELINE
from dani_tui.session.selection import Inspection
from dani_tui.session.session import Session
from dani_tui.strings import percent, t
from dani_tui.strings.names import epoch_name, epoch_number, quoted
from dani_tui.views.curves import over_training
from dani_tui.views.replies import reply_text
from dani_tui.views.waiting import waiting


class HistoryTab(Tab):
    TITLE = Note("History")
    SUMMARY = Note("The token through training")
    NEEDS = (TIMELINE,)
    ABOUT = Note(
        "The probability of this token, after these same words, at each moment of training that was kept, beside the "
        "reply that the question got then. Go back to one, and the chat, the bars and the other tabs show it as it was."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._moments: Background[list[Moment]] = Background(session.post)
        self._known: tuple[object, dict[int, Moment]] = (None, {})

    def update(self, seen: Inspection) -> None:
        session = self.session
        reply = session.chat.turn.reply if session.chat.turn else seen.prediction.reply
        index, timeline = min(session.chat.index, len(reply.tokens) - 1), session.run.timeline
        subject = reply, index, session.status.serial
        same = subject == self._known[0]
        _, known = self._known = self._known if same else (subject, {})
        self._moments.want(
            (subject, timeline), lambda progress: token_history(timeline, reply, index, known, progress), keep=same
        )

    def state(self, seen: Inspection) -> object:
        return self._moments.result, self.session.selection.moment

    def draw(self, seen: Inspection, width: int, height: int) -> Drawing:
        session, result = self.session, self._moments.result
        moments, cursor, turn = result.value, session.selection.moment, session.chat.turn
        if not moments or not turn:
            return Drawing(waiting(result, width))
        token = quoted(turn.reply.tokens[min(session.chat.index, len(turn.reply.tokens) - 1)].text)
        details = {"token": token, "first": percent(moments[0].probability), "last": percent(moments[-1].probability)}
        if even := next((each for each in moments if each.probability >= 0.5), None):
            sentence = t(
                "{token} went from {first} to {last}, and had passed one half by {epoch}.",
                epoch=epoch_name(even.epoch),
                **details,
            )
        else:
            sentence = t("{token} went from {first} to {last}, and never reached one half.", **details)
        opening = wrap(sentence, width)
        rows, half = max(4, height - len(opening)), (width - 3) // 2 if width >= 70 else width
        curve = Curve(
            np.array([each.step for each in moments]),
            np.array([each.probability for each in moments]),
            ink.probability(1),
        )
        plot = over_training(session.run, [curve], half, rows, cursor.step if cursor else None, shares=True)
        current = next((i for i, each in enumerate(moments) if cursor and each.step >= cursor.step), len(moments) - 1)
        return Drawing(opening + beside([plot, _replies(moments, current, half, rows)], width))

    def choose(self, item: int) -> None:
        run = self.session.run
        self.session.selection.moment = next(
            (each for each in run.timeline if item == each.step < run.snapshot.step), None
        )

    def shortcuts(self) -> list[Key]:
        return [Key("up down", "↑↓", t("time travel"), "earlier later")]


def _replies(moments: list[Moment], current: int, width: int, rows: int) -> Lines:
    lines = [line((t("epoch").rjust(7) + "  " + t("reply then"), ink.accent))]
    for place in window(len(moments), current, rows - 1):
        moment = moments[place]
        text = line(cell(epoch_number(moment.epoch), 5, right=True), "  ", reply_text(moment.reply))
        lines.append(pick(row(text, place == current, width), "moment", moment.step))
    return lines
