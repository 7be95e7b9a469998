"""The options that several commands share, and the objects that they name."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import click

from dani_model.corpus.readers import FORMATS, ReadOptions
from dani_model.settings import MODELS, RULES
from dani_tui.strings import LANGUAGES, say, t

if TYPE_CHECKING:
    from dani_model.library import Library
    from dani_model.sampling import Sampling

Given = Mapping[str, Any]
Command = TypeVar("Command", bound=Callable[..., Any])
FILE = click.Path(path_type=Path, readable=False)  # the readers explain what is wrong with a file


class Option(Protocol):
    def __call__(self, command: Command, /) -> Command: ...


def group(*options: Option) -> Option:
    def apply(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def file_option(name: str, meaning: str) -> Option:
    return click.option(name, type=FILE, metavar="FILE", help=meaning)


language: Option = click.option(
    "--lang", type=click.Choice(LANGUAGES), expose_value=False, help=t("The interface's language.")
)
as_json: Option = click.option("--json", "as_json", is_flag=True, help=t("Print JSON."))
force: Option = click.option("--force", is_flag=True, help=t("Replace the output file if it exists."))
neural_only: Option = click.option("--neural-only", is_flag=True, help=t("Turn the catalog off."))
out: Option = group(
    file_option("--out", t("Also save the model here, with all its exchanges.")),
    click.option("--force", is_flag=True, help=t("Replace the --out file even if it is not a Dani model.")),
)
test = file_option("--test", t("Exchanges to score the model on."))
reading: Option = group(
    click.option(
        "--format",
        type=click.Choice(FORMATS),
        metavar="FORMAT",
        help=t("How to read the data: {formats}.", formats=", ".join(FORMATS)),
    ),
    click.option("--question-column", metavar="NAME", help=t("Its header, or its number from 1.")),
    click.option("--answer-column", metavar="NAME", help=t("Its header, or its number from 1.")),
    click.option("--sheet", metavar="NAME", help=t("The sheet of a workbook.")),
    click.option(
        "--data-language", "language", metavar="CODE", help=t("For an OpenAssistant export: a code such as es or en.")
    ),
    click.option(
        "--max-words", type=click.IntRange(min=1), metavar="N", help=t("Longer exchanges are skipped, and reported.")
    ),
)
naming: Option = group(
    file_option("--data", t("Your own data, instead of the bundled corpus.")),
    click.option("--model", type=click.Choice(MODELS), help=say(RULES["model"].meaning)),
    file_option("--load", t("A saved model. It is never written to.")),
    reading,
    language,
)
sampling: Option = group(
    click.option(
        "--temperature",
        type=float,
        metavar="T",
        help=t("At 0 the most probable token always wins. Above 1, rarer ones gain."),
    ),
    click.option("--top-k", type=int, metavar="K", help=t("Draw only among this many of the most probable tokens.")),
    click.option(
        "--top-p", type=float, metavar="P", help=t("Draw only among the fewest tokens whose probabilities reach this.")
    ),
    click.option("--max-tokens", type=int, metavar="N", help=t("The most tokens in a reply.")),
)


def _setting(name: str) -> Option:
    rule = RULES[name]
    least = rule.allowed[0]
    kind: Any = click.Choice(rule.allowed) if isinstance(least, str) else type(least)
    meaning = say(rule.meaning) + (f" ({rule.model})" if rule.model else "")
    return click.option(
        f"--{name.replace('_', '-')}", type=kind, metavar=None if isinstance(least, str) else "N", help=meaning
    )


training: Option = group(
    file_option("--validation", t("Exchanges for the validation curve.")),
    test,
    *(_setting(name) for name in RULES if name != "model"),
)


def read_options(given: Given) -> ReadOptions:
    return ReadOptions(**{field.name: given.get(field.name) for field in fields(ReadOptions)})


def library_of(given: Given) -> "Library":
    from dani_model.library import library_for

    files = {name: given.get(name) for name in ("data", "model", "load", "validation", "test")}
    return library_for(**files, options=read_options(given))


def choices_of(given: Given) -> dict[str, Any]:
    """The training settings that were given, but for --model, which names a model as much as it sets one."""
    return {name: given[name] for name in RULES if name != "model" and given.get(name) is not None}


def sampling_of(given: Given) -> "Sampling":
    from dani_model.sampling import Sampling

    return Sampling.chosen(**{name: given[name] for name in ("temperature", "top_k", "top_p", "max_tokens")})
