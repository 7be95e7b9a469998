"""A user's folder, the commands that write to it, and what must still open after any of them has failed."""

import multiprocessing
import os
import shutil
import time
from contextlib import contextmanager, suppress
from random import Random

from dani_model.data.examples import Exchange
from dani_model.storage.library import library_for
from dani_model.storage.model_file import load_run
from dani_model.storage.taught import as_lines, preferable
from tests.command import dani
from tests.pets import PETS
from tests.samples import PREFERENCE_FILES, hand_ins
from tests.staged import TINY, book

PRELOADED = (
    "dani_tui.cli.root",
    "dani_tui.cli.training",
    "dani_model.api",
    "dani_model.data.readers.formats",
    "filelock",
)
PRELOADED += ("charset_normalizer", "numpy.random")


def _last_good(library):
    """On a slow machine, a command may also have saved its progress before it was killed."""
    job = library.current()
    assert job.path and (job.run.finished or job.run.snapshot.corpus.taught), "the last good model is gone"
    assert all(note.details.get("remedy") == "resume" for note in job.notes), job.notes
    return job


class Classroom:
    """With the classic network."""

    ACTIVITIES = ("training", "saving", "teaching")
    settings = ("--epochs", 30, "--batch", 8, "--optimizer", "adamw", "--rate", 0.02)

    def __init__(self, folder):
        folder.mkdir(exist_ok=True)
        self.folder, self.data, self.out = folder, folder / "pets.jsonl", folder / "shared.npz"
        self.confirmed = set()
        self.data.write_text(as_lines(PETS), encoding="utf-8")
        assert self.command("train", *self.settings, "--out", self.out).status == 0
        self.library = library_for(self.data)

    def dani(self, *arguments):
        os.environ["DANI_HOME"] = str(self.folder / "home")
        return dani(*arguments)

    def command(self, *arguments):
        return self.dani(*arguments, "--data", self.data)

    def training(self, number):
        return self.command("train", *self.settings, "--seed", number)

    def saving(self, _):
        return self.command("train", "--resume", "--out", self.out)

    def teaching(self, number):
        exchange = Exchange(f"clave {number}", f"Es {number}.")
        if (outcome := self.command("teach", *exchange)).status == 0:
            self.confirmed.add(exchange)
        return outcome

    def attempt(self, activity, rng):
        """Whether the command succeeded. If not, it must have said which file it could not write."""
        outcome = getattr(self, activity)(rng.randrange(10**9))
        assert outcome.status == 0 or "Cannot write" in outcome.err, outcome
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
        job = _last_good(self.library)
        assert self.confirmed <= {*job.run.snapshot.corpus.taught, *job.untaught}, "a taught exchange is gone"
        for path in (self.out, *self.folder.rglob("runs/*.npz")):
            load_run(path, whole=False)
        assert self.command("ask", PETS[0].question, "--json").json["tokens"]
        assert self.data.read_text("utf-8") == as_lines(PETS)


class Workshop(Classroom):
    """With a GPT that is fine-tuned from a pre-trained one, and all that is written from it."""

    ACTIVITIES = (*Classroom.ACTIVITIES, "pre_training", "preferring", "choosing", "exporting", "summarising")

    def __init__(self, folder):
        (folder / "class").mkdir(parents=True)
        files = {"book.txt": book(60).encode(), "liked.csv": PREFERENCE_FILES["a.csv"]}
        for name, contents in (files | {f"class/{name}": page for name, page in hand_ins().items()}).items():
            (folder / name).write_bytes(contents)
        self.folder, self.settings = folder, ("--from", folder / "base.npz", "--epochs", 4)
        assert self.pre_training(0, "--out", folder / "base.npz").status == 0
        super().__init__(folder)
        assert self.attempt("preferring", Random(0)) and self.attempt("summarising", Random(0))
        shutil.copy(self.out, folder / "tuned.npz")
        self.exports = [self.exporting(number) and self._exported() for number in range(2)]

    def pre_training(self, number, *more):
        sizes = (f"--{name}={value}" for name, value in TINY.items())
        return self.dani("train", "--data", self.folder / "book.txt", *sizes, "--seed", number, *more)

    def preferring(self, number):
        return self.dani("train", "--from", self.out, "--preferences", self.folder / "liked.csv", "--seed", number)

    def choosing(self, number):
        """As the app does it: the choice is kept first, and learnt by whatever next needs the model."""
        os.environ["DANI_HOME"] = str(self.folder / "home")
        self.confirmed.update(self.library.teach(preferable(f"elige {number}", "Miau.", "Guau.")))
        return self.command("ask", "hola")

    def exporting(self, number):
        """Two models take turns in the folder."""
        model = self.folder / ("base.npz", "tuned.npz")[number % 2]
        return self.dani("export", "--hugging-face", self.folder / "exported", "--load", model, "--force")

    def summarising(self, _):
        return self.dani("class", self.folder / "class", "--out", self.folder / "class.html", "--force")

    def check(self):
        super().check()
        for name in ("book.txt", "liked.csv"):
            _last_good(library_for(self.folder / name))
        assert (self.folder / "class.html").read_text("utf-8").rstrip().endswith("</html>")
        if (outcome := self.dani("tokens", "hola", "--pretrained", self.folder / "exported")).status:
            assert "not a whole model" in outcome.mistake
        else:
            assert self._exported() in self.exports, "the files of two models are mixed"

    def _exported(self):
        return {file.name: file.read_bytes() for file in self.folder.glob("exported/[!.]*")}


@contextmanager
def file_size_limit(size):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
