"""The command line. Each command imports what it needs when it runs, so that none waits for another's libraries."""

import gc
import os
import re
import sys
import warnings
from collections.abc import Sequence

from dani_model.messages import DaniError
from dani_model.storage.files import reason
from dani_model.text import spaced
from dani_tui.cli.streams import abandon, prepare_streams, remark
from dani_tui.preferences import read_preferences
from dani_tui.strings import LANGUAGES, say, set_language, system_language, t
from dani_tui.strings.remedies import advising, on_command_line

INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """With no `arguments`, it takes those of the process, and the process is its own."""
    if arguments is not None:
        with advising(on_command_line):
            return _run(list(arguments))
    # Training uses one thread. OpenBLAS takes time to start the others, and Apple's Accelerate cannot be told later.
    if not any(argument.startswith("--pretrained") for argument in sys.argv):  # whose matrices gain from more
        for variable in ("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
            os.environ.setdefault(variable, "1")
    warnings.simplefilter("ignore", RuntimeWarning)  # an overflow is reported as scores that are not finite
    prepare_streams()
    try:
        return main(sys.argv[1:])
    except KeyboardInterrupt:
        return INTERRUPTED
    finally:
        gc.freeze()  # spares the collection on exit


def _run(arguments: list[str]) -> int:
    set_language(_language(arguments))  # before the commands are imported, as their help is written then

    import click

    from dani_tui.cli.root import dani

    status = 1
    try:
        _require_readable(arguments)
        return dani.main(arguments, "dani", standalone_mode=False) or 0
    except DaniError as error:
        problem = say(error.note)
    except click.ClickException as error:
        problem, status = error.format_message(), error.exit_code
    except click.Abort:
        return INTERRUPTED
    except MemoryError:
        problem = t("There is not enough memory. Use less data, or a smaller network or batch.")
    except OSError as error:
        problem = t("Cannot use {file}: {reason}.", file=str(error.filename or "stdout"), reason=reason(error))
        abandon(sys.stdout)
    remark(f"dani: {spaced(problem)}")
    return status


def _require_readable(arguments: Sequence[str]) -> None:
    """Python keeps a byte that it cannot decode as a lone surrogate. That may name a file, but it is no letter."""
    for argument in arguments:
        marked = re.sub("[\ud800-\udfff]", "�", argument)
        if marked != argument and not any(map(os.path.lexists, (argument, argument.partition("=")[2]))):
            raise DaniError("“{text}” has letters that are not UTF-8. Set the terminal to UTF-8.", text=marked[:60])


def _language(arguments: Sequence[str]) -> str:
    words = [part for argument in arguments for part in argument.split("=", 1)]
    asked = [words[place + 1] for place, word in enumerate(words[:-1]) if word == "--lang"]
    return next(
        each for each in (*asked[::-1], read_preferences().get("language"), system_language()) if each in LANGUAGES
    )
