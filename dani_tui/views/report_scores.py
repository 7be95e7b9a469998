"""A report's scores: the verdict in a sentence or two, the splits as bars, and a table for each split."""

from rich.cells import cell_len
from rich.text import Text

from dani_model.report import Report, SplitReport
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, cell, flow, line, note, pick, wrap
from dani_tui.drawing.marks import bar
from dani_tui.strings import say
from dani_tui.strings.names import name
from dani_tui.views import report_words as words

VALUE, INTERVAL = 8, 11  # the columns that each takes, at most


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
    lines: Lines = []
    for split in card.splits.values():
        figure, chosen = words.main_figure(split), split.name == current
        estimate, about = getattr(split.network, figure), f" {say(words.FIGURES[figure])}"
        room = min(48, width - label - VALUE - 3 - len(about))
        drawn = line(
            ("▸ " if chosen else "  ", ink.accent),
            cell((name(split.name), ink.key if chosen else ink.muted), label + 1),
            bar(estimate.value, room, ink.accent if chosen or current is None else ink.faint),
            cell(words.written(figure, estimate)[0], VALUE, right=True),
            (about if not lines else "", ink.muted),
        )
        lines.append(pick(drawn, "split", split.name))
    return lines


def split_table(split: SplitReport, width: int) -> Lines:
    """Each interval stands beside its value, or under it where that does not fit."""
    table, titles = words.score_table(split), [say(words.METHODS[method]) for method in words.methods(split)]
    label = 1 + max(cell_len(say(title)) for title in words.FIGURES.values())
    column = min(VALUE + INTERVAL + 5, (width - label) // len(titles))
    stacked = column < VALUE + INTERVAL + 1

    def across(first: Text, cells: list[Text]) -> Text:
        return line(cell(first, label), *(cell(each, column, right=stacked) for each in cells))

    heads = [wrap((title, ink.muted), column - 1, "" if stacked else "  ") for title in titles]
    lines = [heading(line((name(split.name), ink.key), (f" · {words.split_size(split)}", ink.muted)), width)]
    for row in range(-max(map(len, heads)), 0):
        lines.append(across(line(), [_trimmed(head[row]) if -row <= len(head) else line() for head in heads]))
    for figure, scores in table.items():
        values = [_value(score) for score in scores]
        intervals = [line((score.interval if score else "", ink.muted)) for score in scores]
        title = line(say(words.FIGURES[figure]))
        if stacked:
            lines += [across(title, values), across(line(), intervals)]
        else:
            pairs = zip(values, intervals, strict=True)
            lines.append(across(title, [line(cell(value, VALUE, right=True), " ", ends) for value, ends in pairs]))
    return lines + flow([line((f"{about} ", ink.muted), share) for about, share in words.novelty(split)], width, gap=3)


def _trimmed(text: Text) -> Text:
    return text[: len(text.plain.rstrip())]


def _value(score: words.Score | None) -> Text:
    if score is None:
        return line(("—", ink.faint))
    return line(("★", ink.good), (score.value, ink.strong)) if score.best else line(score.value)


def heading(title: Text, width: int) -> Text:
    return line(title, (" " + "─" * (width - title.cell_len - 1), ink.faint))


def footnotes(card: Report, width: int) -> Lines:
    cautions = [each for caution in words.cautions(card) for each in wrap(caution, width, ("! ", ink.warning))]
    return cautions + note(words.table_key(), width)
