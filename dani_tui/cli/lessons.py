"""`dani lessons`."""

import math
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from dani_model.messages import DaniError
from dani_model.settings import RULES
from dani_tui.cli import options
from dani_tui.cli.output import print_json, remark, show
from dani_tui.strings import t

if TYPE_CHECKING:
    from dani_model.lessons.checking import Finding, Runs
    from dani_model.lessons.lesson import Lesson


@click.command(help=t("List the lessons, or check their claims on freshly trained models."))
@click.argument("names", metavar="[N|FILE]...", nargs=-1)
@click.option("--check", is_flag=True, help=t("Train each lesson's models and test every claim."))
@click.option(
    "--seed", "seeds", type=int, multiple=True, metavar="N", help=t("Check with this seed. It can be repeated.")
)
@options.language
@options.as_json
def lessons(names: Sequence[str], check: bool, seeds: Sequence[int | None], as_json: bool) -> None:
    from dani_model.lessons.course import course, find_lesson

    if seeds and not check:
        raise DaniError("--seed goes with --check.")
    for seed in seeds:
        RULES["seed"].check("--seed", seed)
    chosen = [find_lesson(name) for name in names] or course()
    if not check:
        return _list(chosen, as_json)
    shared: Runs = []
    findings = [
        each for lesson in chosen for seed in seeds or (None,) for each in _check(lesson, seed, shared, as_json)
    ]
    if failed := sum(not each.holds for each in findings):
        raise DaniError("Claims that do not hold: {failed} of {count}.", failed=failed, count=len(findings))
    return remark(t("Claims that hold: {count} of {count}.", count=len(findings)))


def _about(lesson: "Lesson") -> dict[str, Any]:
    from dani_model.lessons.course import number_of
    from dani_tui.screens.lessons.wording import plain

    return {"number": number_of(lesson.file), "title": plain(lesson.title), "file": str(lesson.file)}


def _list(chosen: Sequence["Lesson"], as_json: bool) -> None:
    from dani_tui.drawing.ink import ink
    from dani_tui.drawing.layout import Lines, wrap
    from dani_tui.screens.lessons.listing import lesson_row, part_heading
    from dani_tui.screens.lessons.progress import Progress, progress_in
    from dani_tui.screens.lessons.wording import plain

    def described(lesson: "Lesson", progress: Progress, _: int) -> Lines:
        summary = wrap((plain(lesson.summary), ink.muted), 78, " " * 6)
        return [*part_heading(lesson), lesson_row(lesson, progress, 78), *summary]

    for lesson in chosen:
        progress, summary = progress_in(lesson), plain(lesson.summary)
        if as_json:
            facts = {"summary": summary, "minutes": lesson.minutes, "steps": len(lesson.steps)}
            reached = {"step": progress.step + 1, "finished": progress.finished, "skipped": progress.skipped(lesson)}
            print_json({**_about(lesson), **facts, "optional": lesson.optional, **reached})
        else:
            show(partial(described, lesson, progress))
    if not as_json:
        remark(t("To take one, use: dani --lesson N"))


def _check(lesson: "Lesson", seed: int | None, shared: "Runs", as_json: bool) -> list["Finding"]:
    from dani_model.lessons.checking import absent_model, check
    from dani_model.settings import Settings

    findings = list(check(lesson, seed, shared))
    seed = lesson.steps[0].before.choices.get("seed", Settings.seed) if seed is None else seed
    if as_json:
        claims = [{**vars(each), "values": {name: _finite(v) for name, v in each.values.items()}} for each in findings]
        print_json({**_about(lesson), "seed": seed, "holds": all(each.holds for each in findings), "claims": claims})
    else:
        from dani_tui.screens.lessons.listing import finding_lines

        show(lambda width: finding_lines(lesson, seed, findings, width))
    if absent := absent_model(lesson):
        remark(t("{name} is not on this computer, so the claims about it were not checked.", name=absent))
    return findings


def _finite(value: float | str) -> float | str:
    """JSON has no infinity and no NaN."""
    return value if isinstance(value, str) or math.isfinite(value) else str(value)
