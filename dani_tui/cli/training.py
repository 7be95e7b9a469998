"""Getting a command the run that it names, by training it if need be."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click

from dani_model.messages import DaniError
from dani_model.storage.library import SAVE_EVERY, Job, Library
from dani_model.training.run import Run
from dani_tui.cli.output import remark, training_progress
from dani_tui.strings import t
from dani_tui.strings.names import name


def ready(library: Library, whole: bool = False) -> Run:
    """The library's current run. A saved model is used as it is, finished or not."""
    job = library.current(whole=whole)
    for note in job.passed_over:
        remark(t("A kept run was passed over. {problem}", problem=note))
    if not (job.ready or (library.load and not job.untaught)):
        complete(job, library)
    return job.run


def complete(job: Job, library: Library) -> None:
    """Trains the job to its end, keeping it as it goes. Divergence is an error, and so is an interruption."""
    from dani_model.training.trainer import divergence

    if job.run.snapshot.step == 0:
        _introduce(job.run, library)
    trainer, saved = job.trainer(), time.monotonic()
    with _interruptions() as interrupted, training_progress(job.run) as watch:
        while not trainer.done and not interrupted.is_set():
            trainer.advance(seconds=0.2)
            with suppress(OSError):  # the terminal has closed, and the run must still be kept
                watch(trainer.run(resumable=False))
            if time.monotonic() - saved > SAVE_EVERY:
                _keep(job, trainer.run())
                saved = time.monotonic()
        _keep(job, trainer.run())
    if job.problem:
        remark(job.problem.note)
    if job.run.diverged:
        raise divergence(job.run.snapshot)
    if not job.run.finished:
        if not job.problem and not library.load:
            remark(t("Stopped. To carry on, use dani train --resume, with the same --data and --model."))
        raise click.Abort


def _keep(job: Job, run: Run) -> None:
    """A model that cannot be kept can still answer."""
    try:
        job.keep(run)
    except DaniError as error:
        job.run, job.problem = run, error


def _introduce(run: Run, library: Library) -> None:
    corpus, model = run.snapshot.corpus, run.snapshot.settings.model
    remark(t("Training the {model} network on {count:,} examples.", model=name(model), count=len(corpus.examples)))
    for note in (*corpus.notes, *corpus.limits):
        remark(note)
    if model == "classic" and corpus.is_small_faq:
        remark(t("With so few phrasings of each answer, --model transformer copes better with rewording."))
    if library.orphans():
        remark(t("Exchanges were taught on this file before it moved. To bring them back, use: dani taught attach"))


@contextmanager
def _interruptions() -> Iterator[threading.Event]:
    """Ctrl+C and the like are noted, and acted on between two steps, when the weights are whole."""
    interrupted = threading.Event()
    numbers = [getattr(signal, each) for each in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, each)]
    previous = {number: signal.signal(number, lambda *_: interrupted.set()) for number in numbers}
    try:
        yield interrupted
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
