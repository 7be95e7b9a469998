"""The command line. Each command imports what it needs when it runs, so that none waits for another's libraries."""

import io
import os
import sys
from collections.abc import Sequence

from dani_model.messages import DaniError
from dani_model.text import clean
from dani_tui.preferences import read_preferences
from dani_tui.strings import LANGUAGES, say, set_language, system_language


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # training uses one, and starting the others takes time
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    set_language(_language(arguments))  # before the commands are imported, as their help is written then

    import click

    from dani_tui.cli.root import dani

    try:
        return dani.main(arguments, "dani", standalone_mode=False) or 0
    except DaniError as error:
        problem, status = say(error.note), 1
    except click.ClickException as error:
        problem, status = error.format_message(), error.exit_code
    except click.Abort:
        return 130
    print(f"dani: {clean(problem)}", file=sys.stderr)
    return status


def _language(arguments: Sequence[str]) -> str:
    words = [part for argument in arguments for part in argument.split("=", 1)]
    asked = [words[place + 1] for place, word in enumerate(words[:-1]) if word == "--lang"]
    return next(
        each for each in (*asked[::-1], read_preferences().get("language"), system_language()) if each in LANGUAGES
    )
