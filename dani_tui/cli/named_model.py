"""The model that a command names: a published one if --pretrained is given, and else a run's."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dani_model.messages import DaniError
from dani_model.pretrained import require_libraries
from dani_tui.cli import options
from dani_tui.cli.output import remark
from dani_tui.strings import t

if TYPE_CHECKING:
    from dani_model.inference.model import LanguageModel
    from dani_model.pretrained.hub import Quote


def model_of(given: options.Given) -> "LanguageModel":
    if given.get("pretrained") is None:
        from dani_tui.cli.training import ready

        if given.get("system") is not None:
            raise DaniError("--system goes only with --pretrained.")
        return ready(options.library_of(given)).snapshot
    source = source_of(given)
    from dani_model.pretrained import hub
    from dani_model.pretrained.model import read_model

    model = read_model(hub.folder_of(source) or _download(hub.quote(source)), source)
    return model if given.get("system") is None else model.with_system(given["system"])


def for_a_gpt(given: options.Given) -> options.Given:
    """For a command that no other network can serve, --model gpt need not be said."""
    return given if given["load"] or given["model"] or given.get("pretrained") else {**given, "model": "gpt"}


def source_of(given: options.Given) -> str:
    """Nothing that names or trains another model goes with it."""
    context = click.get_current_context()
    reading = () if given.get("test") else options.READING
    options.refuse(
        context,
        ("data", "model", "load", "validation", *reading, *options.choices_of(given).keys() - {"seed"}),
        "--pretrained",
    )
    require_libraries()
    from dani_model.pretrained import hub

    return hub.source_of(given["pretrained"])


def _download(quoted: "Quote") -> Path:
    """With nobody at the keyboard, to have named the model is to have agreed."""
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress

    from dani_model.pretrained.hub import download
    from dani_model.pretrained.offers import WARNING

    remark(quoted.note)
    remark(WARNING)
    if sys.stdin.isatty() and sys.stderr.isatty():
        agreed = click.prompt(t("Download it? (y/n)"), default="", show_default=False, err=True)
        if agreed.strip().lower() not in ("y", "yes", "s", "si", "sí"):
            raise click.Abort
    console = Console(stderr=True)
    with Progress(
        BarColumn(), DownloadColumn(), console=console, transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task("", total=quoted.total)
        return download(quoted, lambda done: bar.update(task, completed=done))
