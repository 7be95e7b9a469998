"""How a step of a lesson looks."""

from rich.text import Text

from dani_model.lessons.lesson import Wording
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, Part, line, note, pick, wrap
from dani_tui.drawing.marks import progress_bar
from dani_tui.screens.lessons.guide import Guide
from dani_tui.screens.lessons.wording import filled, plain
from dani_tui.strings import say, t


def step_lines(guide: Guide, width: int) -> Lines:
    """What there is to read."""
    lesson = guide.lesson
    if guide.catching_up or guide.place < 0:
        return [*wrap((plain(lesson.title), ink.strong), width), line(), *note(plain(lesson.summary), width)]
    step = lesson.steps[guide.place]
    lines = _verdict(guide, width) + wrap(_text(guide, step.text), width)
    if problem := guide.problems.get(guide.place):
        return [*lines, line(), *wrap((say(problem), ink.bad), width)]
    if failed := [claim.text for claim in step.claims if not claim.holds(guide.values)]:
        warning = t("Trust the figures: on this model, “{claim}” does not hold.", claim=failed[0])
        return [*lines, line(), *wrap((warning, ink.warning), width)]
    return lines


def _text(guide: Guide, wording: Wording) -> Text:
    return filled(wording, guide.lesson, guide.values)


def _verdict(guide: Guide, width: int) -> Lines:
    asked = guide.lesson.verdicts.get(guide.place)
    if asked is None:
        return []
    question, chosen = guide.lesson.steps[asked], guide.predictions[asked]
    right = question.right_choices(guide.values)
    if chosen in right:
        return [*wrap((t("You predicted it!"), ink.good + ink.strong), width, ("✓ ", ink.good)), line()]
    if right:
        truth = line((t("Surprise! It was:"), ink.strong), " ", _text(guide, question.choices[right[0]].text))
    else:
        truth = line(t("None of the choices came true."))
    truth.stylize_before(ink.warning)
    return [*wrap(truth, width, ("✗ ", ink.warning)), line()]


def call_lines(guide: Guide, width: int) -> Lines:
    """What there is to choose, do or wait for."""
    if guide.phase == "strayed":
        sandbox = guide.sandbox
        failed = sandbox.error if sandbox.session.status.run is None else None
        return wrap((say(failed) if failed else t("This is no longer the lesson's model."), ink.warning), width)
    if guide.catching_up or guide.place < 0:
        return []
    if gesture := guide.gestures.get(guide.place):
        if guide.phase != "doing":
            return [line((f"✓ {t('Done.')}", ink.good))] if guide.phase == "reading" else []
        lines = wrap((gesture.instruction(), ink.warning), width, ("▸ ", ink.warning))
        return lines + (wrap((gesture.typed(), ink.key), width, "  ") if gesture.typed() else [])
    chosen = guide.predictions.get(guide.place, guide.cursor)
    lines = []
    for place, choice in enumerate(guide.lesson.steps[guide.place].choices):
        lead: Part = (f"▸{place + 1} ", ink.selected) if place == chosen else (f" {place + 1} ", ink.key)
        rows = wrap(_text(guide, choice.text), width, line(lead, " "))
        for row in rows if place == chosen else []:
            row.stylize_before(ink.strong)
        lines += [pick(row, "choice", place) for row in rows]
    return lines


def forward_name(guide: Guide) -> str:
    """What the key that continues would do now; empty when there is only waiting to do."""
    status = guide.sandbox.session.status
    match guide.phase:
        case "waiting":
            return t("resume") if status.unfinished and (status.paused or status.slow) else ""
        case "strayed":
            return t("put it back") if status.run else t("try again")
        case "choosing":
            return t("choose") if guide.cursor is None else t("I predict this")
        case "doing":
            return t("do it for me")
    return t("finish") if guide.at_end else t("continue")


def waiting_line(guide: Guide, width: int) -> Text:
    status = guide.sandbox.session.status
    if status.run and status.unfinished:
        label, snapshot = t("Training…"), status.run.snapshot
        return line((f"{label} ", ink.muted), progress_bar(snapshot.step / snapshot.plan.steps, width - len(label) - 1))
    return line((t("Working it out…"), ink.muted))
