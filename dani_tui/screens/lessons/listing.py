"""Lessons in lists: their progress, and what a check found."""

from rich.text import Text

from dani_model.lessons.checking import Finding
from dani_model.lessons.course import PARTS, number_of
from dani_model.lessons.lesson import Lesson
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, cell, line, spread, wrap
from dani_tui.screens.lessons.progress import Progress
from dani_tui.screens.lessons.wording import plain, value_text
from dani_tui.strings import t
from dani_tui.strings.names import name

SKIPPED = "»"


def numbered_title(lesson: Lesson) -> str:
    number = number_of(lesson.file)
    return f"{number}. {plain(lesson.title)}" if number else plain(lesson.title)


def part_heading(lesson: Lesson) -> Lines:
    """Empty unless the lesson begins a part of the course."""
    first = number_of(lesson.file)
    if first not in PARTS:
        return []
    title = t("Part {number} · {title}", number=list(PARTS).index(first) + 1, title=PARTS[first])
    return [line()] * (first > 1) + [line((title, ink.accent))]


def lesson_row(lesson: Lesson, progress: Progress, width: int) -> Text:
    """The tick is for reaching the end with nothing skipped."""
    skipped = progress.skipped(lesson)
    if progress.finished:
        mark = (SKIPPED, ink.warning) if skipped else ("✓", ink.good)
    else:
        mark = ("◐", ink.warning) if progress.step else ("○", ink.faint)
    state = [t("optional")] * lesson.optional + [t("skipped: {count}", count=skipped)] * bool(skipped)
    if progress.step:
        state.append(t("step {number} of {count}", number=progress.step + 1, count=len(lesson.steps)))
    else:
        state.append(f"{lesson.minutes} min")
    number = (f" {number_of(lesson.file) or '+':>2}  ", ink.muted)
    return spread(line(mark, number, (plain(lesson.title), ink.strong)), (f"{' · '.join(state)} ", ink.muted), width)


def finding_lines(lesson: Lesson, seed: int, findings: list[Finding], width: int) -> Lines:
    lines = [line((numbered_title(lesson), ink.strong), (f" · {name('seed')} {seed}", ink.muted))]
    for finding in findings:
        values = (f"{each}: {value_text(value, lesson.measures[each].kind)}" for each, value in finding.values.items())
        mark = (" ✓ ", ink.good) if finding.holds else (" ✗ ", ink.bad)
        lead = line(mark, cell((t("step {number}", number=finding.step), ink.muted), 9))
        claim = finding.claim or t("exactly one choice is right")
        lines += wrap(line(claim, (f"  {' · '.join(values)}", ink.muted)), width, lead)
    return [*lines, line()]
