"""Getting a command the run that it names, by training it if need be."""

__lazy_modules__ = ["dani_model.evaluation.outcome", "dani_model.training.trainer"]

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import click

from dani_model.data.conflicts import conflict_notes
from dani_model.evaluation.outcome import outcome, preset_note
from dani_model.messages import DaniError
from dani_model.storage.active_run import SAVE_EVERY, ActiveRun
from dani_model.storage.library import Library
from dani_model.storage.sharing import share_run
from dani_model.training.run import Run
from dani_model.training.stages import last_part
from dani_model.training.trainer import divergence, finish
from dani_tui.cli.output import remark, training_progress
from dani_tui.console import before_closing
from dani_tui.strings import t
from dani_tui.strings.names import name


def ready(library: Library, whole: bool = False) -> Run:
    """The library's current run. A saved model is used as it is, finished or not."""
    active = library.current(whole=whole)
    _tell(active)
    if not (active.ready or (library.load and not active.untaught)):
        complete(active, library)
    if active.run.recall and not active.run.recall.enough and (warning := outcome(active.run)):
        remark(warning)
    return active.run


def complete(active: ActiveRun, library: Library) -> None:
    """Trains the run to its end, keeping it as it goes. Divergence is an error, and so is an interruption."""
    _tell(active)
    if active.path is None or active.run.snapshot.step == 0:
        _introduce(active.run, library)
    trainer, saved = active.trainer(), time.monotonic()
    with _interruptions() as interrupted, training_progress(active.run) as show:

        def watch(run: Run) -> None:
            nonlocal saved
            with suppress(OSError):  # the terminal has closed, and the run must still be kept
                show(run)
            if interrupted.is_set():
                raise click.Abort
            if time.monotonic() - saved > SAVE_EVERY:
                _keep(active, trainer.run())
                saved = time.monotonic()

        with suppress(click.Abort):
            finish(trainer, watch)
        _keep(active, trainer.run())
    _tell(active)
    if active.problem:
        remark(active.problem.note)
    if active.run.diverged:
        raise divergence(active.run.snapshot)
    if not active.run.finished:
        if not active.problem and not library.load:
            remark(t("Stopped. To carry on, use dani train --resume, with the same --data and --model."))
        raise click.Abort


def save_copy(run: Run, path: Path, history: bool) -> None:
    share_run(run, path, replace=True, history=history)
    remark(t("The file holds all its exchanges, taught ones too: whoever gets it can read them."))


def _tell(active: ActiveRun) -> None:
    for note in active.take_notes():
        remark(note)


def _keep(active: ActiveRun, run: Run) -> None:
    """A model that cannot be kept can still answer."""
    try:
        active.keep(run)
    except DaniError as error:
        active.run, active.problem = run, error


def _introduce(run: Run, library: Library) -> None:
    corpus, model = last_part(run.snapshot) if run.source.parent else run.snapshot.corpus, run.snapshot.settings.model
    remark(
        t("Training the {model} network on {count:,} examples.", model=name(model), count=len(corpus.alone.examples))
    )
    for note in filter(None, (*corpus.notes, *corpus.limits, *conflict_notes(corpus), preset_note(run))):
        remark(note)
    if model == "classic" and corpus.is_small_faq:
        remark(t("With so few phrasings of each answer, --model transformer copes better with rewording."))
    for note in library.offers(corpus):
        remark(note)


@contextmanager
def _interruptions() -> Iterator[threading.Event]:
    """Ctrl+C and the like are noted, and acted on between two steps, when the weights are whole."""
    interrupted, kept = threading.Event(), threading.Event()
    numbers = [getattr(signal, each) for each in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, each)]
    previous = {number: signal.signal(number, lambda *_: interrupted.set()) for number in numbers}

    def closing() -> None:
        interrupted.set()
        kept.wait()

    try:
        with before_closing(closing), ExitStack() as stack:
            stack.callback(kept.set)
            yield interrupted
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
