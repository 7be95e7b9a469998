"""Results go to stdout. Progress and remarks go to stderr."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from dani_model.messages import DaniError
from dani_tui.cli.streams import remark
from dani_tui.strings import t
from dani_tui.strings.names import duration, name

if TYPE_CHECKING:
    from rich.text import Text

    from dani_model.training.run import Run

__all__ = ["print_json", "remark", "show", "training_progress"]

PLAIN_PROGRESS_EVERY = 5.0


def print_json(*documents: Any) -> None:
    """A line each. Escapes what the output's encoding might not hold, so that nothing is lost in a pipe."""
    unicode = (sys.stdout.encoding or "").lower().startswith("utf")
    encoder = json.JSONEncoder(ensure_ascii=not unicode, allow_nan=False)
    try:
        lines = "\n".join(map(encoder.encode, documents))
    except ValueError as error:
        raise DaniError("The network's scores are empty or not finite. Train it again with a lower rate.") from error
    print(lines, flush=True)


def show(draw: Callable[[int], Iterable["Text"]]) -> None:
    """Prints the lines that `draw` makes for the terminal's width, in the terminal's own colours where it can."""
    from rich.console import Console

    from dani_tui.drawing.ink import TERMINAL, ink

    console = Console(highlight=False)
    ink.use(TERMINAL)
    for line in draw(max(46, min(console.width, 120))):
        line.rstrip()
        console.print(line, soft_wrap=True)


def _summary(run: "Run") -> str:
    snapshot, history = run.snapshot, run.history
    losses = (("train", history.train_loss), ("validation", history.validation_loss))
    parts = [t("epoch {done}/{planned}", done=int(snapshot.epoch), planned=round(snapshot.plan.epochs))]
    return " · ".join(
        parts + [t("{split} {loss:.3f}", split=name(split), loss=loss) for split, loss in losses if loss is not None]
    )


@contextmanager
def training_progress(start: "Run") -> Iterator[Callable[["Run"], None]]:
    """A bar in a terminal, and a line every few seconds anywhere else."""
    began = printed = time.monotonic()

    def described(run: "Run") -> str:
        done, left = run.snapshot.step - start.snapshot.step, run.snapshot.plan.steps - run.snapshot.step
        seconds = (time.monotonic() - began) * left / max(1, done)
        return f"{_summary(run)} · {t('{time} left', time=duration(seconds))}"

    def print_line(run: "Run") -> None:
        nonlocal printed
        if time.monotonic() - printed > PLAIN_PROGRESS_EVERY:
            printed = time.monotonic()
            remark(described(run))

    if not sys.stderr.isatty():
        yield print_line
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    columns = BarColumn(16), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task("")
        yield lambda run: bar.update(
            task, description=described(run), completed=run.snapshot.step, total=run.snapshot.plan.steps, refresh=True
        )
