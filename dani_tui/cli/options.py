"""The options that several commands share, and the objects that they name."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import click

from dani_model.data.readers import FORMATS, ReadOptions
from dani_model.messages import DaniError
from dani_model.registry import NETWORKS
from dani_model.settings import RULES, owners
from dani_tui.strings import LANGUAGES, say, t

if TYPE_CHECKING:
    from dani_model.inference.sampling import Sampling
    from dani_model.storage.library import Library

type Given = Mapping[str, Any]
FILE = click.Path(path_type=Path, readable=False)  # the readers explain what is wrong with a file
READING = tuple(field.name for field in fields(ReadOptions))
SAMPLING = ("temperature", "top_k", "top_p", "max_tokens")
_OPTION = re.compile(r"--|--?[a-z][a-z-]*(=.*)?", re.IGNORECASE | re.DOTALL)


class Option(Protocol):
    def __call__[Command: Callable[..., Any]](self, command: Command, /) -> Command: ...


class TakesText(click.Command):
    """A command whose arguments may begin with a dash, as "-5 + 3" and "- Hola" do."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        valued = {name for each in self.params if not getattr(each, "is_flag", True) for name in each.opts}
        # A leading space hides the dash from the parser, and cleaning the text takes it off again.
        guarded = [
            f" {word}" if word.startswith("-") and not _OPTION.fullmatch(word) and before not in valued else word
            for before, word in zip(["", *args], args, strict=False)
        ]
        return super().parse_args(ctx, guarded)


def unguarded(word: str) -> str:
    """For text that is not cleaned: without the space that `TakesText` put before its dash."""
    return word[1:] if word.startswith(" -") else word


def refuse(context: click.Context, names: Collection[str], command: str) -> None:
    """An option that would have no effect is a mistake."""
    for parameter in context.command.params:
        if parameter.name in names and is_given(context.params.get(parameter.name)):
            raise DaniError("{option} does not go with {command}.", option=parameter.opts[0], command=command)


def is_given(value: object) -> bool:
    return value is not None and value is not False and value != ()


def group(*options: Option) -> Option:
    def apply[Command: Callable[..., Any]](command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def file_option(name: str, meaning: str) -> Option:
    def only(_: click.Context, __: click.Parameter, files: tuple[Path, ...]) -> Path | None:
        if len(set(files)) > 1:  # click would keep the last, and say nothing
            raise DaniError("{option} takes one file.", option=name)
        return files[0] if files else None

    return click.option(name, type=FILE, metavar="FILE", multiple=True, callback=only, help=meaning)


language: Option = click.option(
    "--lang", type=click.Choice(LANGUAGES), expose_value=False, help=t("The interface's language.")
)
as_json: Option = click.option("--json", "as_json", is_flag=True, help=t("Print JSON."))
force: Option = click.option("--force", is_flag=True, help=t("Replace the output file if it exists."))
neural_only: Option = click.option("--neural-only", is_flag=True, help=t("Turn the catalog off."))
out: Option = group(
    file_option("--out", t("Also save the model here, with all its exchanges.")),
    click.option("--history", is_flag=True, help=t("Put its whole history in the --out file, however large.")),
    click.option("--force", is_flag=True, help=t("Replace the --out file even if Dani has no copy of it.")),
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
    click.option(
        "--answer-column", metavar="NAME", help=t("Its header or number; in a chat, the name of who replies.")
    ),
    click.option("--sheet", metavar="NAME", help=t("A sheet, a list in a JSON file, or a file in a zip.")),
    click.option("--encoding", metavar="NAME", help=t("The text's encoding, such as mac-roman.")),
    click.option(
        "--first-option",
        type=click.IntRange(0, 1),
        metavar="N",
        help=t("The number that a quiz gives its first option."),
    ),
    click.option(
        "--data-language", "language", metavar="CODE", help=t("For an OpenAssistant export: a code such as es or en.")
    ),
    click.option(
        "--max-words", type=click.IntRange(min=1), metavar="N", help=t("Longer exchanges are skipped, and reported.")
    ),
)
naming: Option = group(
    click.option(
        "--data", multiple=True, metavar="PATH", help=t("A file, a folder, or the word bundled or stages. Repeatable.")
    ),
    click.option("--model", type=click.Choice(list(NETWORKS)), help=say(RULES["model"].meaning)),
    file_option("--load", t("A saved model. It is never written to.")),
    reading,
    language,
)
pretrained: Option = click.option(
    "--pretrained", metavar="NAME|FOLDER", help=t("A published model, such as HuggingFaceTB/SmolLM2-135M-Instruct.")
)
system: Option = click.option(
    "--system", metavar="TEXT", help=t("A published model's system prompt, in place of its own.")
)
after: Option = click.option(
    "--after", multiple=True, metavar="MESSAGE", help=t("An earlier message of the same conversation. Repeatable.")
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
replying: Option = group(
    neural_only,
    sampling,
    click.option("--seed", type=int, metavar="N", help=t("Makes the random draws repeatable.")),
    naming,
    pretrained,
    system,
    as_json,
)


def _setting(name: str) -> Option:
    rule = RULES[name]
    least = rule.allowed[0]
    kind: Any = click.Choice(rule.allowed) if isinstance(least, str) else type(least)
    meaning = say(rule.meaning) + (f" ({', '.join(owners(name))})" if owners(name) else "")
    return click.option(
        f"--{name.replace('_', '-')}", type=kind, metavar=None if isinstance(least, str) else "N", help=meaning
    )


training: Option = group(
    file_option("--validation", t("Exchanges for the validation curve.")),
    test,
    *(_setting(name) for name in RULES if name != "model"),
)


staging: Option = group(
    file_option("--from", t("A saved GPT to go on from, with --data or --preferences. It is never written to.")),
    file_option("--preferences", t("Prompts, each with a chosen and a rejected reply.")),
)


def read_options(given: Given) -> ReadOptions:
    return ReadOptions(**{name: given.get(name) for name in READING})


def library_of(given: Given) -> "Library":
    from dani_model.storage.library import library_for

    files = {name: given.get(name) for name in ("data", "model", "load", "validation", "test")}
    root = click.get_current_context().find_root()
    if "data" in given:  # some may come before the command, and some after it
        files["data"] = (*root.params["data"], *given["data"])
    return library_for(
        **files, options=read_options(given), parent=given.get("from"), preferences=given.get("preferences")
    )


def out_of(given: Given, library: "Library") -> Path | None:
    """The --out file, checked before any work is done. It may replace a copy of a kept run; all else takes --force."""
    from dani_model.storage.files import full_path
    from dani_model.storage.sharing import is_copy

    if not given["out"]:
        for option in ("force", "history"):
            if given[option]:
                raise DaniError("{option} goes only with --out.", option=f"--{option}")
        return None
    out = full_path(given["out"])
    library.require_writable(out, given["force"] or is_copy(out, library.store))
    return out


def choices_of(given: Given) -> dict[str, Any]:
    """The training settings that were given, but for --model, which names a model as much as it sets one."""
    return {name: given[name] for name in RULES if name != "model" and given.get(name) is not None}


def sampling_of(given: Given) -> "Sampling":
    from dani_model.inference.sampling import Sampling

    return Sampling.chosen(**{name: given[name] for name in SAMPLING})


def number_in(argument: str | None, count: int) -> int | None:
    """The number of an item in a list of so many, if the argument is one."""
    return next((number for number in range(1, count + 1) if str(number) == argument), None)
