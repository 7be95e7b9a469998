"""Two replies to choose between, and what the choice did."""

from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, cell, joined, line, pick, wrap
from dani_tui.screens.lab.chat_view import INDENT
from dani_tui.session.chat import Choice
from dani_tui.strings import number, percent, t
from dani_tui.views.replies import question_text, reply_text
from dani_tui.views.stages import others_lines


def _chance(probability: float) -> str:
    """A long reply is so improbable that a percentage would show no change."""
    return number(probability, ".1e") if 0 < probability < 0.0005 else percent(probability)


def choice_lines(entry: Choice, width: int) -> Lines:
    effects, picked = entry.effects, entry.picked
    shift = next((each for each in effects.shifts if each.preference == entry.preference), None) if effects else None
    lines = wrap(question_text(entry.replies[0]), width, cell((t("You"), ink.muted), len(INDENT)))
    for place, reply in enumerate(entry.replies):
        mark, style = ("", ink.key) if picked is None else ("✓", ink.good) if place == picked else ("✗", ink.bad)
        drawn = wrap(reply_text(reply), width, cell((f" {place + 1} {mark}", style), len(INDENT)))
        lines += [pick(each, "choice", place + 1) for each in drawn] if picked is None else drawn
        which = int(place != picked)
        before = _chance(shift.before[which] if shift else reply.probability)
        after = [(" → ", ink.muted), (_chance(shift.after[which]), ink.strong)] if shift else []
        lines.append(line(INDENT, (f"{t('probability')} {before}", ink.muted), *after))
    if picked is None:
        return lines + wrap((t("Which do you prefer? Click it, or send 1 or 2."), ink.accent), width, INDENT)
    if effects is None:
        return [*lines, line(INDENT, (t("Learning from your choice…"), ink.muted))]
    if shift:
        first, last = map(percent, shift.shares)
        share = t("Between the two, yours went from {before} to {after}.", before=first, after=last)
        lines += wrap(share, width, INDENT)
    lines += others_lines(effects, width, INDENT, examples=1)
    ways = (t("Another pair"), "choose"), (t("Overdo it"), "overdo"), (t("Ctrl+Z undoes it."), "undo")
    return lines + wrap(joined([pick((text, ink.accent), "action", action) for text, action in ways]), width, INDENT)
