"""A user's folder, the commands that write to it, and what must still open after any of them has failed."""

import multiprocessing
import os
import time
from contextlib import contextmanager, suppress
from random import Random

from dani_model.data.examples import Exchange
from dani_model.storage.library import library_for
from dani_model.storage.model_file import load_run
from dani_model.storage.taught import as_lines
from tests.command import dani
from tests.pets import PETS

SETTINGS = ("--epochs", 30, "--batch", 8, "--optimizer", "adamw", "--rate", 0.02)
PRELOADED = (
    "dani_tui.cli.root",
    "dani_tui.cli.training",
    "dani_model.api",
    "dani_model.data.readers.formats",
    "filelock",
)
PRELOADED += ("charset_normalizer", "numpy.random")
ACTIVITIES = {
    "training": lambda number, out: ("train", *SETTINGS, "--seed", number),
    "saving": lambda number, out: ("train", "--resume", "--out", out),
    "teaching": lambda number, out: ("teach", f"clave {number}", f"Es {number}."),
}


class Classroom:
    def __init__(self, folder):
        folder.mkdir(exist_ok=True)
        self.folder, self.data, self.out = folder, folder / "pets.jsonl", folder / "shared.npz"
        self.confirmed = set()
        self.data.write_text(as_lines(PETS), encoding="utf-8")
        assert self.command("train", *SETTINGS, "--out", self.out).status == 0
        self.library = library_for(self.data)

    def command(self, *arguments):
        os.environ["DANI_HOME"] = str(self.folder / "home")
        return dani(*arguments, "--data", self.data)

    def attempt(self, activity, rng):
        """Whether the command succeeded. If not, it must have said which file it could not write."""
        arguments = ACTIVITIES[activity](rng.randrange(10**9), self.out)
        outcome = self.command(*arguments)
        assert outcome.status == 0 or "Cannot write" in outcome.err, outcome
        if outcome.status == 0 and activity == "teaching":
            self.confirmed.add(Exchange(*arguments[1:]))
        return outcome.status == 0

    def kill_during(self, activities, rng):
        """Starts a copy of Dani for each activity, lets it complete one, and kills it at random during the next."""
        context = multiprocessing.get_context("forkserver" if os.name == "posix" else "spawn")
        if os.name == "posix":
            context.set_forkserver_preload([__name__, *PRELOADED])
        copies = []
        try:
            for activity in activities:
                reader, writer = context.Pipe(duplex=False)
                copy = context.Process(target=self._repeat, args=(activity, rng.random(), writer), daemon=True)
                copy.start()
                writer.close()
                copies.append((copy, reader))
            for copy, reader in copies:
                seconds = self._receive(reader)
                time.sleep(rng.uniform(0, seconds))
                assert copy.is_alive(), "a command failed before it was killed"
                copy.kill()
        finally:
            for copy, reader in copies:
                copy.kill()
                copy.join()
                with reader, suppress(EOFError, OSError):
                    while True:
                        self._receive(reader)

    def _receive(self, reader):
        confirmed, seconds = reader.recv()
        self.confirmed |= confirmed
        return seconds

    def _repeat(self, activity, seed, writer):
        rng = Random(seed)
        while True:
            self.confirmed, began = set(), time.monotonic()
            assert self.attempt(activity, rng)
            writer.send((self.confirmed, time.monotonic() - began))

    def check(self):
        job = self.library.current()
        assert job.path and job.run.finished and not job.notes, "the last good model is gone"
        assert self.confirmed <= {*job.run.snapshot.corpus.taught, *job.untaught}, "a taught exchange is gone"
        for path in (self.out, *self.folder.rglob("runs/*.npz")):
            load_run(path, whole=False)
        assert self.command("ask", PETS[0].question).out.strip()
        assert self.data.read_text("utf-8") == as_lines(PETS)


@contextmanager
def file_size_limit(size):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
