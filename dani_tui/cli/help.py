"""How --help is laid out: in the user's language, and with the many options under headings."""

from collections.abc import Iterable

import click

from dani_model.messages import Note
from dani_model.settings import RULES
from dani_tui.cli.options import READING, SAMPLING
from dani_tui.strings import say, t

MOST_UNDIVIDED = 8
_CLICKS_OWN = {each.template: each for each in (Note("Commands"), Note("Options"), Note("Show this message and exit."))}
_SECTIONS = (
    (Note("Reading a file"), {*READING, "data_language"}),
    (Note("Training settings"), RULES.keys() - {"model"}),
    (Note("How tokens are chosen"), set(SAMPLING)),
)
_TRAINING, _DRAWING = 1, 2


def _translated(text: str) -> str:
    return say(_CLICKS_OWN[text]) if text in _CLICKS_OWN else text


def _section(term: str) -> int | None:
    name = term.partition(" ")[0].removeprefix("--").replace("-", "_") if term.startswith("--") else ""
    return next((place for place, (_, names) in enumerate(_SECTIONS) if name in names), None)


class _Formatter(click.HelpFormatter):
    def write_usage(self, prog: str, args: str = "", prefix: str | None = None) -> None:
        super().write_usage(prog, args, t("Usage:") + " ")

    def write_heading(self, heading: str) -> None:
        super().write_heading(_translated(heading))

    def write_dl(self, rows: Iterable[tuple[str, str]], col_max: int = 24, col_spacing: int = 2) -> None:
        rows = list(rows)
        sections: dict[int | None, list[tuple[str, str]]] = {}
        for term, meaning in rows:
            sections.setdefault(_section(term) if len(rows) > MOST_UNDIVIDED else None, []).append(
                (term, _translated(meaning))
            )
        if [term for term, _ in sections.get(_TRAINING, ())] == ["--seed N"]:  # it seeds the draws, not a run
            sections.setdefault(_DRAWING, []).extend(sections.pop(_TRAINING))
        super().write_dl(sections.pop(None), col_max, col_spacing)
        for place, (title, _) in enumerate(_SECTIONS):
            if place in sections:
                self.write(f"\n{say(title)}:\n")
                super().write_dl(sections[place], col_max, col_spacing)


class Overview(click.Group):
    """Its help begins with the commands, and leaves to theirs the options that it shares with them."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.format_commands(ctx, formatter)
        rows = filter(None, (each.get_help_record(ctx) for each in self.get_params(ctx)))
        with formatter.section("Options"):
            formatter.write_dl([row for row in rows if _section(row[0]) is None])
        formatter.write_paragraph()
        formatter.write_text(
            t("More options, for reading, training and drawing tokens: dani train --help, dani ask --help.")
        )


class _Context(click.Context):
    formatter_class = _Formatter


def lay_out(command: click.Command) -> None:
    """Of a command and of all those under it. A summary is its whole first sentence, which click would cut."""
    command.context_class = _Context
    command.short_help = command.get_short_help_str(limit=200)
    for each in command.commands.values() if isinstance(command, click.Group) else ():
        lay_out(each)
