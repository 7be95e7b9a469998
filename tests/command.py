"""Running the command line inside this process."""

import gc
import io
import json
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

from dani_tui.cli import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def lines(self):
        assert self.status == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def json(self):
        (document,) = self.lines
        return document

    @property
    def mistake(self):
        """The one line that a user's mistake gets."""
        assert self.status and not self.out and self.err.startswith("dani: ") and self.err.count("\n") == 1, self
        return self.err


def dani(*arguments, stdin=""):
    thresholds = gc.get_threshold()
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        with patch("sys.stdin", io.StringIO(stdin)):
            status = main([str(argument) for argument in arguments])
        gc.set_threshold(*thresholds)
        return Outcome(status, out.getvalue(), err.getvalue())
