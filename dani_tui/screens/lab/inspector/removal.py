"""Which words mattered."""

from collections.abc import Sequence
from itertools import accumulate

from dani_model.explain.prediction import Prediction
from dani_model.explain.removal import WordEffect, word_effects
from dani_model.inference.generation import Reply
from dani_model.messages import Note
from dani_model.tokenizers.roles import Role, Turn
from dani_tui.drawing.contents import Drawing
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, beside, cell, line, wrap
from dani_tui.drawing.marks import signed, signed_bar
from dani_tui.screens.lab.inspector.tab import Tab
from dani_tui.session.background import Background
from dani_tui.session.selection import Inspection
from dani_tui.session.session import Session
from dani_tui.strings import percent, t
from dani_tui.strings.names import quoted, token_name
from dani_tui.views.waiting import waiting

MOST_IN_ORDER = 12  # of the question's tokens; more are listed by how much they matter


class RemovalTab(Tab):
    TITLE = Note("Words")
    SUMMARY = Note("Which words mattered")
    ABOUT = Note(
        "The network is run again without each word of the question, and with each recent reply token blanked. "
        "“Lost” is how many percentage points of probability the token loses: the more, the more that word mattered. "
        "A negative figure means that the word was working against it. A question mark follows an unknown word."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._effects: Background[list[WordEffect]] = Background(session.post)

    def update(self, seen: Inspection) -> None:
        self._effects.want(seen, lambda progress: word_effects(seen.prediction, progress))

    def state(self, seen: Inspection) -> object:
        return self._effects.result

    def draw(self, seen: Inspection, width: int, height: int) -> Drawing:
        result = self._effects.result
        if result.value is None:
            return Drawing(waiting(result, width))
        lines = removal_view(seen.prediction, result.value, width)
        return Drawing(lines, footer=[] if result.progress is None else waiting(result, width))


def removal_view(prediction: Prediction, effects: list[WordEffect], width: int) -> Lines:
    token, share = quoted(prediction.text), percent(prediction.probability)
    if not effects:
        return wrap(t("Nothing came before {token}, so there is no word to take away.", token=token), width)
    top = max(effects, key=lambda each: each.effect)
    if top.effect < 0.01:
        sentence = t(
            "No one word is needed: {token} keeps about {share} whichever is taken away.", token=token, share=share
        )
    else:
        sentence = t(
            "{word} matters most: without it, {token} falls from {share} to {without}.",
            word=quoted(top.text),
            token=token,
            share=share,
            without=percent(top.without),
        )
    scale = max(0.05, *(abs(each.effect) for each in effects))
    column = min(width, 60) if width < 72 else min(60, (width - 3) // 2)
    asked, said = ([each for each in effects if bool(each.back) == in_reply] for in_reply in (False, True))
    if len(asked) > MOST_IN_ORDER:
        asked.sort(key=lambda each: -abs(each.effect))
    reply = prediction.reply
    title = t("Context") if len(asked) > len(reply.words) else t("Question")
    speakers = _speakers(reply) if reply.history else []
    tables = [_table(title, asked, scale, column, speakers), _table(t("Reply so far"), said[::-1], scale, column)]
    return wrap(sentence, width) + beside(tables, width)


def _speakers(reply: Reply) -> list[str]:
    """Who said each token of the prompt, and in which turn."""
    turns = list(accumulate(turn.role == Role.USER for turn in (*reply.history, Turn(Role.USER, ""))))
    names = {Role.USER: t("You"), Role.ASSISTANT: "Dani"}
    return [f"{names[each.role]} {turns[each.turn]:d}" if each.role in names else "" for each in reply.prompt.tokens]


def _table(title: str, effects: list[WordEffect], scale: float, width: int, speakers: Sequence[str] = ()) -> Lines:
    if not effects:
        return []
    label = max(len(title), 14 if width > 44 else 11) + 5 * bool(speakers)
    titles = cell((t("without"), ink.accent), 8, right=True), cell((t("lost"), ink.accent), 8, right=True)
    lines = [line(cell((title, ink.accent), label), *titles)]
    for each in effects:
        text = f"−{each.back} {token_name(each.text)}" if each.back else token_name(each.text)
        said_by = cell((speakers[each.place], ink.muted), 8) if speakers else ""
        name = cell(line(said_by, text if each.known else (f"{text} ?", ink.warning)), label)
        lost = signed(100 * each.effect, 8, "+.1f")
        lines.append(
            line(
                name,
                cell(percent(each.without), 8, right=True),
                lost,
                " ",
                signed_bar(each.effect, scale, width - label - 17),
            )
        )
    return lines
