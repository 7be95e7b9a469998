"""The replies that the network got wrong: expected against generated, with the first wrong token marked."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from dani_model.evaluation.card import Failure, SplitReport
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, cell, line, pick, row, wrap
from dani_tui.drawing.rows import Rows
from dani_tui.strings import t
from dani_tui.strings.names import name, shorten
from dani_tui.views.replies import END_MARK, earlier_questions

ROWS = 3  # of each failure in a list
LONGEST = 300  # characters shown of a text


def failures_sentence(split: SplitReport) -> str:
    if split.seen_questions is None:
        return t("Plain text has no questions, so there are no replies to get wrong.")
    facts = {"wrong": len(split.failures), "count": split.scored, "split": name(split.name)}
    if not split.failures:
        return t("It got every {split} reply right.", **facts)
    return t("It got {wrong:,} of {count:,} {split} replies wrong.", **facts)


def around(text: str, span: tuple[int, int], lead: int = LONGEST) -> tuple[str, str, str]:
    """At most `lead` columns before the token, the token, and what follows. The end of a reply is a token too."""
    start, stop = span
    before = text[max(0, start - lead) : start]
    while cell_len(before) > lead:
        before = before[1:]
    before = before if len(before) == start else "…" + before[1:]
    if start == stop:
        return before + " " * bool(before), END_MARK, ""
    token = shorten(text[start:stop], LONGEST)
    return before, token if token.strip() else token.replace(" ", "␣"), shorten(text[stop:], LONGEST)


def failure_lines(failure: Failure, width: int, current: bool = False) -> Lines:
    """ROWS lines; but the current one is wrapped, so that it can be read whole."""
    label = 2 + max(len(t("expected")), len(t("said")))
    lead = LONGEST if current else max(8, width - label - 20)

    def reply(title: str, text: str, span: tuple[int, int], style: Style) -> Lines:
        before, token, after = around(text, span, lead)
        marked = line(before, (token, style + Style(reverse=True, bold=True)), (after, ink.muted))
        margin = line("  ", cell((title, style), label))
        return wrap(marked, width, margin) if current else [cell(line(margin, marked), width)]

    question = line((shorten(failure.question, LONGEST), ink.strong))
    room = 2 * width if current else width - question.cell_len - 6
    if room > 8 and (earlier := earlier_questions(failure.history, room)):
        question = line((f"{earlier} › ", ink.muted), question)
    first, *rest = wrap(question, width - 2) if current else [question]
    return [
        row(first, current, width),
        *(row(each, False, width) for each in rest),
        *reply(t("expected"), failure.expected, failure.expected_span, ink.good),
        *reply(t("said"), failure.generated, failure.generated_span, ink.bad),
    ]


def failure_list(failures: Sequence[Failure], current: int, width: int) -> tuple[Rows, range]:
    """The lines, and which are the current failure's. A click picks ("failure", index)."""
    opened = failure_lines(failures[current], width, current=True)
    own, extra = range(ROWS * current, ROWS * current + len(opened)), len(opened) - ROWS

    def make(y: int) -> Text:
        if y in own:
            return pick(opened[y - own.start], "failure", current)
        index, part = divmod(y if y < own.start else y - extra, ROWS)
        return pick(failure_lines(failures[index], width)[part], "failure", index)

    return Rows(ROWS * len(failures) + extra, make), own
