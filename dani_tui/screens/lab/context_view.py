"""What the chat shows of the context window."""

from typing import NamedTuple

from rich.style import Style
from rich.text import Text

from dani_model.inference.context import Window, why_one_turn
from dani_model.inference.model import LanguageModel
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, joined, line, note, pick, rule, wrap
from dani_tui.session.chat import Fresh, ReplyEntry
from dani_tui.session.status import Status
from dani_tui.strings import number, say, t
from dani_tui.strings.names import shorten

_THIN = Style(bold=False)
EARLY = 0.5  # of a run's epochs


class Place(NamedTuple):
    number: int | None  # in the conversation under way, if it is part of it
    seen: bool


def seen_mark() -> Text:
    return line(("▎", ink.accent))


def opening_lines(model: LanguageModel | None, width: int) -> Lines:
    if model is None or model.continues:
        return []
    if model.remembers:
        return note(t("The model rereads the marked turns. Ctrl+B: new chat."), width)
    if model.template.remembers:
        return note(say(why_one_turn(model)), width)
    return wrap(pick((t("This model keeps no history. The GPT does: Ctrl+N."), ink.muted), "action", "network"), width)


def readiness(status: Status, in_sight: list[ReplyEntry] | None) -> Text | None:
    """Why the next reply may disappoint: the model is not there yet, or it will read what it said half trained."""
    if status.opening and status.model:
        return line((t("Opening the model…"), ink.warning))
    run = status.run
    if run is None or in_sight is None or run.diverged or len(run.snapshot.plan.stages) > 1:
        return None
    early = EARLY * run.snapshot.plan.epochs
    if run.snapshot.epoch < early:
        return line((t("It is still learning to talk: expect mistakes."), ink.warning))
    if run.finished and any((turn.reply.epoch or 0) < early for turn in in_sight):
        return pick((t("Trained. Ctrl+B leaves its early replies behind."), ink.warning), "action", "new")
    return None


def context_meter(window: Window, width: int) -> Text:
    """For the title of the chat."""
    count = f"{number(window.used)}/{number(window.room)}"
    state = line((" " + t("full"), ink.warning)) if window.dropped else line()
    label = f" · {t('context')} "
    size = max(0, min(12, width - len(label + count) - 8))
    filled = round(size * window.used / window.room)
    bar = line(("■" * filled, ink.accent), ("□" * (size - filled), ink.faint))
    meter = line((label, ink.muted), bar, (f" {count}", ink.muted), state)
    meter.stylize(_THIN)
    return meter


def fresh_lines(fresh: Fresh, width: int) -> Lines:
    prompts = [note(t("System prompt: {text}", text=shorten(turn.text, 300)), width) for turn in fresh.system]
    return [rule(t("new conversation"), width, ink.muted), *(each for prompt in prompts for each in prompt)]


def turn_controls(turn: ReplyEntry, number: int) -> Text:
    """Its number, and what can be done to it."""
    links = [
        pick((t("bring back") if turn.struck else t("strike out"), ink.accent), "action", "strike"),
        pick((t("rewrite"), ink.accent), "action", "rewrite"),
    ]
    return joined([(t("turn {number}", number=number), ink.muted), *links], (" · ", ink.muted))


def with_margin(lines: Lines, place: Place) -> Lines:
    return [line(seen_mark() if place.seen else " ", each) for each in lines]
