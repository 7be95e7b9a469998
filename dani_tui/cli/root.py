"""`dani` itself: it opens the app, and holds the other commands."""

import sys
from pathlib import Path
from typing import Any

import click

from dani_model.messages import DaniError
from dani_tui.cli import options
from dani_tui.cli.ask import ask
from dani_tui.cli.chat import chat
from dani_tui.cli.classroom import classroom
from dani_tui.cli.conflicts import conflicts
from dani_tui.cli.data import data
from dani_tui.cli.evaluate import evaluate, print_report, run_and_test
from dani_tui.cli.explain import explain
from dani_tui.cli.export import export
from dani_tui.cli.help import Overview, lay_out
from dani_tui.cli.lessons import lessons
from dani_tui.cli.named_model import source_of
from dani_tui.cli.output import remark
from dani_tui.cli.patch import patch
from dani_tui.cli.runs import runs
from dani_tui.cli.taught import taught
from dani_tui.cli.teach import teach
from dani_tui.cli.tokens import tokens
from dani_tui.cli.train import train, train_model
from dani_tui.strings import t
from dani_tui.strings.remedies import advising, in_app


@click.group(
    cls=Overview,
    invoke_without_command=True,
    subcommand_metavar="[COMMAND]",
    commands=[
        train,
        evaluate,
        ask,
        chat,
        tokens,
        explain,
        patch,
        teach,
        taught,
        data,
        conflicts,
        runs,
        export,
        lessons,
        classroom,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    help=t("Chat with a tiny language model, watch it train, and see why it says each word. Alone, opens the app."),
)
@options.naming
@options.pretrained
@options.neural_only
@click.option("--lesson", metavar="N|FILE", help=t("Open the app in a lesson."))
@click.option("--train", "then_train", is_flag=True, help=t("Train without opening the app."))
@click.option("--evaluate", "then_evaluate", is_flag=True, help=t("Evaluate without opening the app."))
@options.training
@options.out
@options.sampling
@options.as_json
@click.version_option(package_name="dani", message="Dani %(version)s", help=t("Show the version."))
@click.pass_context
def dani(context: click.Context, /, **given: Any) -> None:
    if context.invoked_subcommand:
        _hand_down(context, given)
    elif given["then_train"] or given["then_evaluate"]:
        _without_screen(context, given)
    else:
        _open_app(context, given)


lay_out(dani)


def _hand_down(context: click.Context, given: options.Given) -> None:
    """An option means the same before the command as after it."""
    command = str(context.invoked_subcommand)
    accepted = {each.name: each for each in dani.commands[command].params}
    options.refuse(context, given.keys() - accepted.keys(), f"dani {command}")
    handed = {name: value for name, value in given.items() if options.is_given(value)}
    handed |= {name: (value,) for name, value in handed.items() if isinstance(value, Path) and accepted[name].multiple}
    context.default_map = {command: handed}


def _without_screen(context: click.Context, given: options.Given) -> None:
    options.refuse(
        context, ("lesson", "pretrained", *options.SAMPLING), "--train" if given["then_train"] else "--evaluate"
    )
    if given["then_train"] or options.choices_of(given):
        run = train_model(given, quiet=given["then_evaluate"] and given["as_json"])
        if given["then_evaluate"]:
            print_report(run, None, given)
    else:
        options.refuse(context, ("out", "force", "history"), "--evaluate")
        print_report(*run_and_test(given), given)


def _open_app(context: click.Context, given: options.Given) -> None:
    from dani_model.settings import check_choices

    options.refuse(context, ("as_json", "out", "force", "history"), t("the app"))
    source = None if given["pretrained"] is None else source_of(given)
    if source:
        options.refuse(context, ("lesson", "test", "seed"), "--pretrained")
    choices, sampling, library = options.choices_of(given), options.sampling_of(given), options.library_of(given)
    if not library.load:
        check_choices({"model": library.model, **choices} if library.model else choices)
    if not (sys.stdin.isatty() and sys.stdout.isatty() and sys.stderr.isatty()):
        raise DaniError('The app needs a terminal. Without one, try: dani ask "¿Qué es un token?"')

    from dani_tui.launch import launch

    named = choices or any(options.is_given(given[name]) for name in ("data", "model", "load", "validation", "test"))
    with advising(in_app):
        problems = launch(
            library if named else None, choices or None, sampling, given["neural_only"], given["lesson"], source
        )
    for problem in problems:
        remark(f"dani: {problem}")
    context.exit(1 if problems else 0)
