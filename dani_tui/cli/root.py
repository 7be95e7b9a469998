"""`dani` itself: it opens the app, and holds the other commands."""

import sys
from typing import Any

import click

from dani_model.messages import DaniError
from dani_tui.cli import options
from dani_tui.cli.ask import ask
from dani_tui.cli.data import data
from dani_tui.cli.evaluate import evaluate, print_report
from dani_tui.cli.explain import explain
from dani_tui.cli.output import remark
from dani_tui.cli.teach import taught, teach
from dani_tui.cli.train import runs, train, train_model
from dani_tui.strings import t


@click.group(
    invoke_without_command=True,
    subcommand_metavar="[COMMAND]",
    commands=[train, evaluate, ask, explain, teach, taught, data, runs],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    help=t("Chat with a tiny language model, watch it train, and see why it says each word. Alone, opens the app."),
)
@options.naming
@options.neural_only
@click.option("--lesson", metavar="N|FILE", help=t("Open the app in a lesson."))
@click.option("--train", "then_train", is_flag=True, help=t("Train without opening the app."))
@click.option("--evaluate", "then_evaluate", is_flag=True, help=t("Evaluate without opening the app."))
@options.training
@options.sampling
@options.as_json
@click.version_option(package_name="dani", message="Dani %(version)s", help=t("Show the version."))
@click.pass_context
def dani(context: click.Context, /, **given: Any) -> None:
    if context.invoked_subcommand:
        _hand_down(context, given)
    elif given["then_train"] or given["then_evaluate"]:
        from dani_tui.cli.runs import ready

        if given["then_train"] or options.choices_of(given):
            run = train_model(given, quiet=given["then_evaluate"] and given["as_json"])
        else:
            run = ready(options.library_of({**given, "test": None}))
        if given["then_evaluate"]:
            print_report(run, given)
    else:
        _open_app(context, given)


def _hand_down(context: click.Context, given: options.Given) -> None:
    """An option means the same before the command as after it."""
    command = str(context.invoked_subcommand)
    chosen = {name: value for name, value in given.items() if value is not None and value is not False}
    accepted = {parameter.name for parameter in dani.commands[command].params}
    for parameter in dani.params:
        if parameter.name in chosen.keys() - accepted:
            raise DaniError("{option} does not go with dani {command}.", option=parameter.opts[0], command=command)
    context.default_map = {command: chosen}


def _open_app(context: click.Context, given: options.Given) -> None:
    from dani_model.settings import check_choices

    choices, sampling, library = options.choices_of(given), options.sampling_of(given), options.library_of(given)
    if not library.load:
        check_choices({"model": library.model, **choices})
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty() and sys.stderr.isatty()):
        raise DaniError('The app needs a terminal. Without one, try: dani ask "¿Qué es un token?"')

    from dani_tui.launch import launch

    problems = launch(library, choices or None, sampling, given["neural_only"], given["lesson"])
    for problem in problems:
        remark(f"dani: {problem}")
    context.exit(1 if problems else 0)
