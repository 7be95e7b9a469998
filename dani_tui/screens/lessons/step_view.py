"""How a step of a lesson looks."""

from rich.text import Text

from dani_model.lessons.lesson import Wording
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, Part, line, note, pick, wrap
from dani_tui.drawing.marks import progress_bar
from dani_tui.screens.lessons.guide import Guide
from dani_tui.screens.lessons.listing import SKIPPED
from dani_tui.screens.lessons.wording import filled, plain
from dani_tui.strings import say, t
from dani_tui.strings.names import shorten


def step_lines(guide: Guide, width: int) -> Lines:
    """What there is to read."""
    lesson = guide.lesson
    if guide.catching_up or guide.place < 0:
        return [*wrap((plain(lesson.title), ink.strong), width), line(), *note(plain(lesson.summary), width)]
    step = guide.step
    if step.kind == "quiz" and guide.place in guide.notebook.choices:
        why = wrap(_text(guide, step.why), width) if step.why else []
        return _verdict(guide, guide.place, width) + (why or wrap(_text(guide, step.text), width))
    lines = _verdict(guide, lesson.verdicts.get(guide.place), width) + wrap(_text(guide, step.text), width)
    if problem := guide.problems.get(guide.place) or guide.notebook.problem:
        return [*lines, line(), *wrap((say(problem), ink.bad), width)]
    if not all(claim.holds(guide.values) for claim in step.claims):
        warning = t("Your model did not do quite what this text expects. Trust the figures.")
        return [*lines, line(), *wrap((warning, ink.warning), width)]
    return lines


def _text(guide: Guide, wording: Wording) -> Text:
    return filled(wording, guide.lesson, guide.values)


def _verdict(guide: Guide, asked: int | None, width: int) -> Lines:
    if asked is None or asked in guide.passed:
        return []
    question, chosen = guide.lesson.steps[asked], guide.notebook.choices.get(asked)
    right, quiz = question.right_choices(guide.values), question.kind == "quiz"
    if chosen in right:
        praise = t("That's it!") if quiz else t("You predicted it!")
        return [*wrap((praise, ink.good + ink.strong), width, ("✓ ", ink.good)), line()]
    if right:
        opening = t("It was:") if chosen is None else t("No. It is:") if quiz else t("Surprise! It was:")
        truth = line((opening, ink.strong), " ", _text(guide, question.choices[right[0]].text))
    else:
        truth = line(t("None of the choices came true."))
    truth.stylize_before(ink.warning)
    return [*wrap(truth, width, (f"{SKIPPED if chosen is None else '✗'} ", ink.warning)), line()]


def call_lines(guide: Guide, width: int) -> Lines:
    """What there is to choose, do or wait for."""
    if guide.phase == "strayed":
        sandbox = guide.sandbox
        failed = sandbox.error if sandbox.session.status.run is None else None
        return wrap((say(failed) if failed else t("This is no longer the lesson's model."), ink.warning), width)
    if guide.catching_up or guide.place < 0:
        return []
    skipped = guide.place in guide.notebook.skipped
    if gesture := guide.gestures.get(guide.place):
        if guide.phase != "doing":
            done = (f"{SKIPPED} {t('Dani did it for you.')}", ink.muted) if skipped else (f"✓ {t('Done.')}", ink.good)
            return [line(done)] if guide.phase == "reading" else []
        lines = wrap((gesture.instruction(), ink.warning), width, ("▸ ", ink.warning))
        return lines + (wrap((gesture.typed(), ink.key), width, "  ") if gesture.typed() else [])
    if guide.step.kind == "writing":
        return _written(guide, width)
    if guide.step.why and guide.place in guide.notebook.choices:
        return []
    return _choices(guide, width) + [line((f"{SKIPPED} {t('skipped')}", ink.muted))] * skipped


def _written(guide: Guide, width: int) -> Lines:
    answer = guide.notebook.answer(guide.place)
    if answer and answer.given:
        lines = wrap(shorten(answer.given, 2 * width), width, ("✓ ", ink.good))
    else:
        lines = wrap((t("Type your answer, in your own words."), ink.warning), width, ("▸ ", ink.warning))
    return [pick(each, "write") for each in lines]


def _choices(guide: Guide, width: int) -> Lines:
    chosen = guide.cursor if guide.phase == "choosing" else guide.notebook.choices.get(guide.place)
    lines = []
    for place, choice in enumerate(guide.step.choices):
        lead: Part = (f"▸{place + 1} ", ink.selected) if place == chosen else (f" {place + 1} ", ink.key)
        rows = wrap(_text(guide, choice.text), width, line(lead, " "))
        for row in rows if place == chosen else []:
            row.stylize_before(ink.strong)
        lines += [pick(row, "choice", place) for row in rows]
    return lines


def would_skip(guide: Guide) -> bool:
    """Whether to continue now would leave the step's question or task undone."""
    if guide.phase == "writing":
        answer = guide.notebook.answer(guide.place)
        return not (answer and answer.given)
    return guide.phase == "doing" or (guide.phase == "choosing" and guide.cursor is None)


def forward_name(guide: Guide) -> str:
    """What the key that continues would do now; empty when there is only waiting to do."""
    status = guide.sandbox.session.status
    if would_skip(guide):
        return t("do it for me") if guide.phase == "doing" else t("skip")
    match guide.phase:
        case "waiting":
            return t("resume") if status.unfinished and (status.paused or status.slow) else ""
        case "strayed":
            return t("put it back") if status.run else t("try again")
        case "choosing" if guide.step.kind != "offer":
            return t("I predict this") if guide.step.kind == "prediction" else t("this is my answer")
    return t("finish") if guide.at_end else t("continue")


def waiting_line(guide: Guide, width: int) -> Text:
    status = guide.sandbox.session.status
    if status.run and status.unfinished:
        label, snapshot = t("Training…"), status.run.snapshot
        return line((f"{label} ", ink.muted), progress_bar(snapshot.step / snapshot.plan.steps, width - len(label) - 1))
    return line((t("Working it out…"), ink.muted))
