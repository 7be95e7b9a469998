"""A report's scores: the verdict in a sentence or two, the splits as bars, and a table for each split."""

from rich.cells import cell_len
from rich.text import Text

from dani_model.evaluation import Report
from dani_model.evaluation.card import SplitReport
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, beside, cell, flow, line, note, pick, wrap
from dani_tui.strings import say, t
from dani_tui.strings.names import name
from dani_tui.views.report import wording as words
from dani_tui.views.skills import skill_name

VALUE = 8  # columns, at most


def summary(card: Report, width: int) -> Lines:
    if card.headline is None:
        return wrap((words.headline(card), ink.warning), width)
    comparison, ahead = words.against_baselines(card.headline)
    return wrap((words.headline(card), ink.strong), width) + wrap(
        (comparison, ink.good if ahead else ink.warning), width
    )


def split_bars(card: Report, width: int, current: str | None = None) -> Lines:
    """The main figure on each split, so that the gap between learnt and new examples shows. A click picks one."""
    label = max(cell_len(name(split)) for split in card.splits)
    roomy = width > 64  # else the sentence above has to say which figure this is
    lines: Lines = []
    for split in card.splits.values():
        figure, chosen = words.main_figure(split), split.name == current
        estimate, about = getattr(split.network, figure), f" {say(words.FIGURES[figure])}"
        room = min(48, width - label - VALUE - 4 - len(about) * roomy)
        filled = round(estimate.value * room)
        drawn = line(
            ("▸ " if chosen else "  ", ink.accent),
            cell((name(split.name), ink.key if chosen else ink.muted), label + 1),
            ("▆" * filled, ink.accent if chosen or current is None else ink.faint),
            ("·" * (room - filled), ink.faint),
            cell(words.written(figure, estimate)[0], VALUE, right=True),
            (about if roomy and not lines else "", ink.muted),
        )
        lines.append(pick(drawn, "split", split.name))
    return lines


def skill_table(split: SplitReport, width: int) -> Lines:
    if not split.skills:
        return []
    names = [skill_name(skill) for skill in split.skills]
    label = min(max(map(cell_len, names)) + 1, width - 24)
    room, lines = (
        min(40, width - label - VALUE - 11),
        [heading(line((t("Whole replies right, by skill"), ink.key)), width)],
    )
    for title, estimate in zip(names, split.skills.values(), strict=True):
        value, interval = words.written("exact_reply", estimate)
        filled = round(estimate.value * room)
        drawn = ("▆" * filled, ink.probability(estimate.value)), ("·" * (room - filled), ink.faint)
        lines.append(line(cell(title, label), *drawn, cell(value, VALUE, right=True), (f" {interval}", ink.muted)))
    return lines


def split_table(split: SplitReport, width: int) -> Lines:
    """Each interval stands beside its value, or under it where that does not fit."""
    table = words.score_table(split)
    labels = [say(words.FIGURES[figure]) for figure in table]
    methods = zip((say(words.METHODS[each]) for each in words.methods(split)), *table.values(), strict=True)
    titled = [(title, scores) for title, *scores in methods]
    columns = [[line(label) for label in ("", *labels)], *(_wide_column(*each) for each in titled)]
    if _spare(columns, width) < len(titled):
        stacked = [line(part) for label in ("", *labels) for part in label.partition(" ")[::2]]
        columns = [stacked, *(_narrow_column(*each) for each in titled)]
    gap = max(1, min(4, _spare(columns, width) // len(titled)))
    parts = [columns[0], beside(columns[1:], 10 * width, gap)]
    rows = beside(parts, 10 * width, max(0, min(gap, _spare(parts, width))))  # labels are short beside intervals
    shares = [line((f"{about} ", ink.muted), share) for about, share in words.novelty(split)]
    title = line((name(split.name), ink.key), (f" · {words.split_size(split)}", ink.muted))
    return [heading(title, width), *rows, *flow(shares, width, gap=3)]


def _wide_column(title: str, scores: list[words.Score | None]) -> Lines:
    values = _right([_value(score) for score in scores])
    rows = [line(value, " ", _interval(score)) for value, score in zip(values, scores, strict=True)]
    return [line((f" {title}", ink.muted)), *rows]


def _narrow_column(title: str, scores: list[words.Score | None]) -> Lines:
    head = [line((part, ink.muted)) for part in title.rpartition(" ")[::2]]
    return _right([*head, *(each for score in scores for each in (_value(score), _interval(score)))])


def _right(lines: Lines) -> Lines:
    width = max(each.cell_len for each in lines)
    return [cell(each, width, right=True) for each in lines]


def _spare(columns: list[Lines], width: int) -> int:
    return width - sum(max(each.cell_len for each in column) for column in columns)


def _interval(score: words.Score | None) -> Text:
    return line((score.interval if score else "", ink.muted))


def _value(score: words.Score | None) -> Text:
    if score is None:
        return line(("—", ink.faint))
    return line(("★", ink.good), (score.value, ink.strong)) if score.best else line(score.value)


def heading(title: Text, width: int) -> Text:
    return line(title, (" " + "─" * (width - title.cell_len - 1), ink.faint))


def spaced(blocks: list[Lines]) -> Lines:
    return [each for block in blocks if block for each in (line(), *block)][1:]


def footnotes(card: Report, width: int) -> Lines:
    return [each for caution in words.cautions(card) for each in wrap(caution, width, ("! ", ink.warning))]


def table_key(width: int) -> Lines:
    """It goes before the tables, as their ranges mean nothing without it."""
    return note(words.table_key(), width)
