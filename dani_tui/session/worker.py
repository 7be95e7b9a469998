"""The training thread. It alone touches the trainer; the interface sends it commands and reads its status."""

import math
import queue
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from dani_model.data.examples import Exchange
from dani_model.evaluation.comparison import side_effects
from dani_model.inference.chat import suggestions
from dani_model.inference.generation import generate, score_reply
from dani_model.inference.model import LanguageModel
from dani_model.messages import DaniError, Note
from dani_model.settings import Choices
from dani_model.storage.active_run import SAVE_EVERY, ActiveRun
from dani_model.storage.library import Library
from dani_model.storage.store import KeptRun
from dani_model.storage.taught import learnt_by
from dani_model.training.run import Run
from dani_model.training.snapshots import Snapshot
from dani_model.training.trainer import Trainer, divergence
from dani_tui.session.background import Post, fail
from dani_tui.session.pace import Pace
from dani_tui.session.status import Status, Teaching
from dani_tui.session.watching import LOOK_EVERY, FileWatch

FRAME = 0.25  # seconds between two published statuses; each costs the interface a redraw
SLOW_FRAME = 0.3  # slow motion takes one step in each
TEACHING_FRAME, TEACHING_STEPS = 0.03, 12  # a drill is spread over enough frames to be watched


class TrainingWorker:
    def __init__(
        self, library: Library, post: Post, publish: Callable[[Status], None], complain: Callable[[Note], None]
    ) -> None:
        """`publish` and `complain` are called on the interface thread."""
        self._status = Status(library)
        self._post, self._publish_status, self._complain = post, publish, complain
        self._commands: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._work: tuple[ActiveRun, Trainer] | None = None
        self._watch: FileWatch | None = None
        self._unsaved = False
        self._before_teaching: Snapshot | None = None
        self._saved_at = self._sampled_at = time.monotonic()
        self._pace = Pace()
        self._thread = threading.Thread(target=self._loop, name="training", daemon=True)
        self._thread.start()

    # Commands, from the interface thread.

    def open(self, library: Library, choices: Choices | None = None) -> None:
        """The library's current run, or with `choices` a new one. If that fails, the present run carries on."""
        self._commands.put(lambda: self._open(library, choices))

    def reopen(self, library: Library) -> None:
        """One that the user did not name gives way to the bundled corpus if it no longer opens."""

        def reopen() -> None:
            try:
                self._open(library, None)
            except DaniError as error:
                self._open(Library(), None)
                self._publish(notes=(Note("The model last used did not open. {problem}", problem=error.note),))

        self._commands.put(reopen)

    def use(self, load: Callable[[], LanguageModel]) -> None:
        """Puts the run away, and a model that has none in its place. If that fails, the run carries on."""

        def use() -> None:
            self._save()
            self._publish(opening=True)
            try:
                model = load()
            except DaniError:
                self._publish(opening=False)
                raise
            self._work = self._before_teaching = self._watch = None
            self._status = Status(self._status.library, serial=self._status.serial + 1, opening=False, bare=model)
            self._publish()

        self._commands.put(use)

    def go_on(self, library_from: Callable[[Path], Library], choices: Choices) -> None:
        """A new stage. `library_from` is given the file that the present run is kept in."""

        def go_on() -> None:
            self._save()
            if (path := self._require()[0].path) is None or self._unsaved:
                raise DaniError("A new stage begins from a kept model, and this one is not kept yet.")
            self._open(library_from(path), choices)

        self._commands.put(go_on)

    def restore(self, library: Library, kept: KeptRun) -> None:
        def restore() -> None:
            self._save()  # first, or this save would be newer than the run restored
            library.restore(kept)
            self._open(library, None)

        self._commands.put(restore)

    def toggle_pause(self) -> None:
        self._commands.put(lambda: self._set_pace(paused=not self._status.paused))

    def pause(self, paused: bool) -> None:
        self._commands.put(lambda: self._set_pace(paused=paused))

    def slow(self, slow: bool) -> None:
        self._commands.put(lambda: self._set_pace(slow=slow, paused=False))

    def step(self) -> None:
        self._commands.put(self._step)

    def extend(self, epochs: int) -> None:
        self._commands.put(lambda: self._extend(epochs))

    def relearn(self, watched: Exchange | None = None) -> None:
        """Catches up with the file of taught exchanges, publishing the probability of `watched` as it goes."""
        self._commands.put(lambda: self._relearn(watched))

    def with_run(self, use: Callable[[Run], None]) -> None:
        """Calls `use` on this thread with the whole run, optimizer and all."""
        self._commands.put(lambda: use(self._require()[1].run()))

    def stop(self) -> None:
        """Saves what is unsaved, and ends."""
        self._commands.put(None)

    def join(self) -> None:
        """Reading a large file is not worth waiting for, and a save is."""
        while self._thread.is_alive() and (self._unsaved or not self._status.opening):
            self._thread.join(0.02)

    # The thread itself.

    def _loop(self) -> None:
        wait: float | None = None
        while True:
            try:
                try:
                    command = self._commands.get(timeout=wait)
                except queue.Empty:
                    command = self._carry_on
                if command is None:
                    return self._save()
                command()
            except DaniError as error:
                self._tell(error.note)
            except Exception as error:
                return fail(self._post, error)
            status = self._status
            pause = SLOW_FRAME if status.slow else TEACHING_FRAME if self._before_teaching else 0
            wait = pause if status.training else LOOK_EVERY if self._watch else None

    def _carry_on(self) -> None:
        library, run = self._status.library, self._status.run
        if run and self._watch and self._watch.has_changed() and library.is_outdated(run):
            self._open(library, None)
            self._publish(notes=(Note("{name} has changed, and the model follows it.", name=library.source.name),))
        elif self._status.training:
            self._train()

    def _tell(self, note: Note) -> None:
        self._post(lambda: self._complain(note))

    def _publish(self, **changes: Any) -> None:
        status = self._status = replace(self._status, **changes)
        self._post(lambda: self._publish_status(status))

    def _require(self) -> tuple[ActiveRun, Trainer]:
        if self._status.bare:
            raise DaniError("This model came with no record of its training.")
        if self._work is None:
            raise DaniError("There is no model yet. Open a data file or a saved model first.")
        return self._work

    def _open(self, library: Library, choices: Choices | None) -> None:
        self._save()
        self._publish(opening=True)
        watch = FileWatch(library.source) if library.source.data else None  # before the files are read
        try:
            active = library.current(unfinished=True) if choices is None else library.fresh(choices)
            self._unsaved = bool(active.untaught)
            trainer = active.trainer()
        except DaniError:
            self._publish(opening=False, attempted=library)
            raise
        self._watch = watch
        self._work, self._before_teaching = (active, trainer), None
        self._pace.restart()
        run, serial = trainer.run(resumable=False), self._status.serial + 1
        self._status = Status(
            library, run, serial, opening=False, slow=self._status.slow, notes=tuple(active.take_notes())
        )
        self._report()

    def _set_pace(self, **changes: bool) -> None:
        self._pace.restart()
        self._publish(**changes, seconds_left=None)
        if self._status.paused:
            self._save()

    def _step(self) -> None:
        self._status = replace(self._status, paused=True)
        self._train(steps=1)

    def _extend(self, epochs: int) -> None:
        active, trainer = self._require()
        active.extend(trainer, epochs)
        self._pace.restart()
        self._status = replace(self._status, paused=False)
        self._report()

    def _relearn(self, watched: Exchange | None) -> None:
        active, trainer = self._require()
        before = trainer.run(resumable=False).snapshot
        taught, known = learnt_by(before.settings.model, self._status.library.taught()), len(trainer.taught)
        if taught[:known] != trainer.taught:  # a network cannot unlearn, so go back to a run that never knew
            self._open(self._status.library, None)
        elif len(taught) > known:
            self._save()
            trainer.teach(taught[known:])
            active.fork("taught")
            self._unsaved = True
        if watched and watched.rejected:  # the chat follows a choice by itself
            self._status = replace(self._status, paused=False, slow=False)
        elif watched:
            self._before_teaching = before
            teaching = Teaching(watched, (score_reply(before, *watched).probability,))
            self._status = replace(self._status, teaching=teaching, paused=False, slow=False)
        self._report()

    def _train(self, steps: float = math.inf) -> None:
        _, trainer = self._require()
        if trainer.done:
            return
        limit = 1 if self._status.slow else TEACHING_STEPS if self._before_teaching else math.inf
        trainer.advance(min(steps, limit), FRAME)
        self._unsaved = True
        run = self._report()
        if run.diverged:
            self._tell(divergence(run.snapshot).note)
        if trainer.done or time.monotonic() - self._saved_at > SAVE_EVERY:
            self._save()

    def _report(self) -> Run:
        _, trainer = self._require()
        run, status = trainer.run(resumable=False), self._status
        speed, left = self._pace.measure(run, trainer.tokens)
        sample, teaching = status.sample, status.teaching
        try:
            if not sample or trainer.done or status.paused or time.monotonic() - self._sampled_at > 2.5 * FRAME:
                sample = generate(run.snapshot, suggestions(run.snapshot.corpus)[0], more=14)
                self._sampled_at = time.monotonic()
            if teaching and self._before_teaching:
                teaching = self._follow(teaching, self._before_teaching, run)
        except DaniError:  # scores that are not finite: the next step will stop the run as diverged
            pass
        self._publish(run=run, tokens_per_second=speed, seconds_left=left, sample=sample, teaching=teaching)
        return run

    def _follow(self, teaching: Teaching, before: Snapshot, run: Run) -> Teaching:
        now = run.snapshot
        teaching = replace(
            teaching, probabilities=(*teaching.probabilities, score_reply(now, *teaching.exchange).probability)
        )
        if run.finished or run.diverged or not now.plan.stage(now.step).drilled:
            self._before_teaching = None
            return replace(
                teaching, said=generate(now, teaching.exchange.question).text, effects=side_effects(before, now)
            )
        return teaching

    def _save(self) -> None:
        """A failed save is reported and training goes on. It is tried again at the next chance, quitting included."""
        if self._work and self._unsaved:
            active, trainer = self._work
            try:
                active.keep(trainer.run())
                self._unsaved = False
            except DaniError as error:
                self._tell(error.note)
            self._saved_at = time.monotonic()
            if notes := active.take_notes():
                self._publish(notes=tuple(notes))
