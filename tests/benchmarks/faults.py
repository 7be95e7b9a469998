"""Kills, a full disk, a read-only folder, two copies at once, and damaged files: python -m tests.benchmarks.faults

After each fault, the last good model and every confirmed taught exchange must open. It needs a POSIX system.
Where it may mount a small file system it does; elsewhere a file size limit and folder modes stand in for one.
"""

import argparse
import os
import resource
import signal
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from random import Random

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from dani_model.storage.library import library_for
from dani_model.storage.model_file import save_run
from dani_model.training.trainer import finish
from tests import fuzzing
from tests.faults import ACTIVITIES, Classroom, file_size_limit
from tests.pets import QUICK

MOST_BYTES, MOST_SECONDS = 2**30, 2  # for one fuzzed file: the process's whole address space, and processor time


def kills(folder, trials, rng, copies=1):
    cut_short = confirmed = 0
    for trial in range(trials):
        if trial % 10 == 0:
            room = Classroom(folder / f"kills-{copies}-{trial}")
        chosen = [list(ACTIVITIES)[trial % 3]] if copies == 1 else rng.choices(list(ACTIVITIES), k=copies)
        litter, known = set(room.folder.rglob("*.partial")), len(room.confirmed)
        room.kill_during(chosen, rng)
        cut_short += bool(set(room.folder.rglob("*.partial")) - litter)
        confirmed += len(room.confirmed) - known
        room.check()
    return f"{cut_short} in the middle of a write, {confirmed} exchanges confirmed"


def _mount(*arguments):
    return subprocess.run(["mount", *map(str, arguments)], capture_output=True).returncode == 0


@contextmanager
def small_disk(folder):
    """Yields whether the folder is a file system of its own."""
    folder.mkdir()
    mounted = _mount("-t", "tmpfs", "-o", "size=24m", "tmpfs", folder)
    try:
        yield mounted
    finally:
        if mounted:
            subprocess.run(["umount", folder], check=True)


@contextmanager
def filled(folder, spare):
    disk = os.statvfs(folder)
    (folder / "filler").write_bytes(bytes(max(0, disk.f_bavail * disk.f_frsize - spare)))
    yield
    (folder / "filler").unlink()


@contextmanager
def read_only(folder, mounted):
    def allow(writing):
        if mounted:
            assert _mount("-o", "remount,rw" if writing else "remount,ro", folder)
        for each in [] if mounted else [folder, *(path for path in folder.rglob("*") if path.is_dir())]:
            each.chmod(0o755 if writing else 0o555)

    allow(False)
    try:
        yield
    finally:
        allow(True)


def full_disk(folder, trials, rng):
    with small_disk(folder / "full") as mounted:
        room, refused = Classroom(folder / "full"), 0
        for trial in range(trials):
            spare = int(2 ** rng.uniform(5, 21))
            with filled(room.folder, spare) if mounted else file_size_limit(spare):
                refused += not room.attempt(list(ACTIVITIES)[trial % 3], rng)
            room.check()
    return f"{refused} refused with a plain message, on {'a tmpfs' if mounted else 'a file size limit'}"


def read_only_folder(folder, trials, rng):
    with small_disk(folder / "locked") as mounted:
        if not mounted and os.geteuid() == 0:
            return "NOT RUN: root ignores modes, and no file system could be mounted"
        room = Classroom(folder / "locked")
        assert room.attempt("teaching", rng)
        with read_only(room.folder, mounted):
            for trial in range(trials):
                assert not room.attempt(list(ACTIVITIES)[trial % 3], rng)
                room.check()
    return f"all refused with a plain message, on {'a read-only mount' if mounted else 'folder modes'}"


def fuzz(folder, trials, rng, reader):
    room = Classroom(folder / reader)
    if reader == "model":
        room.attempt("teaching", rng)
        other = library_for(room.data, "transformer").fresh({**QUICK["transformer"], "epochs": 3, "pairs": 16})
        save_run(finish(other.trainer()), room.folder / "other.npz")
        seeds = {path.name: path.read_bytes() for path in (room.library.current().path, room.folder / "other.npz")}
    elif reader == "taught":
        room.library.teach(*fuzzing.PETS[:3])
        seeds = {"taught.jsonl": room.library.store.taught.path.read_bytes()}
    else:
        seeds = fuzzing.CORPORA
    with ProcessPoolExecutor(1) as capped:
        return capped.submit(_fuzz, room.folder, trials, rng, getattr(fuzzing, f"use_{reader}"), seeds).result()


def _fuzz(folder, trials, rng, use, seeds):
    def too_slow(*_):
        raise SystemExit("a file took too long")

    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    signal.signal(signal.SIGPROF, too_slow)
    accepted, slowest = 0, 0.0
    for _ in range(trials):
        name = rng.choice(sorted(seeds))
        contents, began = fuzzing.damaged(seeds[name], rng), time.thread_time()
        signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
        accepted += fuzzing.opens(use, folder / name, contents)
        slowest = max(slowest, time.thread_time() - began)
    signal.setitimer(signal.ITIMER_PROF, 0)
    return f"{trials - accepted} refused, {accepted} worked, the slowest in {slowest:.2f} s"


TRIALS = {
    "kills": (100, kills),
    "two-copies": (50, lambda *given: kills(*given, copies=2)),
    "full-disk": (100, full_disk),
    "read-only": (100, read_only_folder),
    "model-files": (2000, lambda *given: fuzz(*given, "model")),
    "taught-files": (5000, lambda *given: fuzz(*given, "taught")),
    "corpus-files": (5000, lambda *given: fuzz(*given, "corpus")),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=TRIALS, default=list(TRIALS))
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.only:
            (trials, trial), began = TRIALS[name], time.monotonic()
            outcome = trial(Path(folder).resolve(), trials, Random(arguments.seed))
            print(f"{name:13} {trials:5} trials: {outcome} ({time.monotonic() - began:.0f} s)", flush=True)
    print("Nothing was lost.")  # any loss has ended the run with a failed assertion


if __name__ == "__main__":
    main()
