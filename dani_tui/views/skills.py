"""A small curve for each skill, on the time axis of the loss."""

__lazy_modules__ = ["dani_model.data.generators.skills"]

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from dani_model.data.generators.skills import SKILLS
from dani_model.messages import Note
from dani_model.training.run import Run
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, beside, cell, line
from dani_tui.strings import number, say
from dani_tui.views.curves import span_of

_HEIGHTS = "▁▂▃▄▅▆▇"  # never a whole cell, so that the rows stay apart
SHORT_NAMES = {
    "greeting": Note("greeting"),
    "recall": Note("your name"),
    "details": Note("details"),
    "correction": Note("correction"),
    "not_told": Note("not told"),
    "follow_up": Note("follow-up"),
    "sums": Note("sums"),
    "repeat": Note("repeating"),
    "unknown": Note("not known"),
    "bundled": Note("questions"),
    "bundled_later": Note("mid-chat"),
    "long": Note("far back"),
}
GAP = 2  # columns


def skill_name(skill: str, whole: bool = True) -> str:
    if whole:
        return say(SKILLS[skill].title) if skill in SKILLS else skill
    return say(SHORT_NAMES[skill]) if skill in SHORT_NAMES else skill


def skills_view(run: Run, width: int, height: int, cursor: int | None, whole: bool) -> Lines:
    """In as many columns as it takes to fit the height. The figure is the newest, or that at the cursor."""
    skills = run.history.skills
    columns = -(-len(skills) // max(1, height))
    rows, each_width = -(-len(skills) // columns), (width + GAP) // columns - GAP
    names = [skill_name(skill, whole and each_width > 44) for skill in skills]
    label = min(max(map(cell_len, names)) + 1, max(6, each_width - _share_width() - 6))
    steps = np.array([step for step, _ in run.history.validation])
    lines = [
        line(
            cell(name, label - 1), " ", _curve(steps, shares, span_of(run), each_width - label - _share_width(), cursor)
        )
        for name, shares in zip(names, skills.values(), strict=True)
    ]
    return beside([lines[first : first + rows] for first in range(0, len(lines), rows)], width, GAP)


def _share_width() -> int:
    return len(number(1, ".0%")) + 1


def _curve(steps: np.ndarray, shares: tuple[float, ...], span: int, width: int, cursor: int | None) -> Text:
    """A skill that joined the corpus in a later stage has only the last points."""
    steps, width = steps[-len(shares) :], max(1, width)
    marked = None if cursor is None else min(width - 1, int(cursor / span * width))
    ends = (np.arange(width) + 1) * span / width
    curve = line()
    for place, share in enumerate(np.interp(ends, steps, shares).tolist()):
        if place * span / width > steps[-1]:
            curve.append(" ")
        elif share < 0.02:
            curve.append("_", ink.warning if place == marked else ink.faint)
        else:
            glyph = _HEIGHTS[min(len(_HEIGHTS) - 1, int(share * len(_HEIGHTS)))]
            curve.append(glyph, ink.warning if place == marked else ink.probability(share))
    now = shares[-1 if cursor is None else max(0, int(np.searchsorted(steps, cursor, "right")) - 1)]
    return line(
        curve, cell((number(now, ".0%"), ink.strong if cursor is None else ink.warning), _share_width(), right=True)
    )
