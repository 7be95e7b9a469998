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
from multiprocessing import get_context
from pathlib import Path
from random import Random

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from dani_model.storage.taught import TaughtFile
from tests import fuzzing, samples
from tests.faults import Classroom, Workshop, file_size_limit
from tests.pets import PETS
from tests.published import write_model
from tests.staged import PREFERENCES

MOST_BYTES, MOST_SECONDS = 2**30, 2  # for one fuzzed file: the process's whole address space, and processor time


def _in_turn(room, trial):
    return room.ACTIVITIES[trial % len(room.ACTIVITIES)]


def kills(folder, trials, rng, copies=1, kind=Classroom):
    cut_short = confirmed = 0
    for trial in range(trials):
        if trial % 16 == 0:
            room = kind(folder / f"{kind.__name__}-{copies}-{trial}")
        chosen = [_in_turn(room, trial)] if copies == 1 else rng.choices(room.ACTIVITIES, k=copies)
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
                refused += not room.attempt(_in_turn(room, trial), rng)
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
                assert not room.attempt(_in_turn(room, trial), rng)
                room.check()
    return f"all refused with a plain message, on {'a read-only mount' if mounted else 'folder modes'}"


def _taught_files(folder):
    TaughtFile(folder / "plain.jsonl").add(*PETS[:3])
    TaughtFile(folder / "choices.jsonl").add(PETS[5], *PREFERENCES[:2])
    return _files(folder)


def _files(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.stat().st_size}  # a lock is empty


SEEDS = {
    "model": samples.model_files,
    "published": lambda folder: _files(write_model(folder, shards=2)),
    "taught": _taught_files,
    "corpus": lambda _: samples.CORPORA,
    "preferences": lambda _: samples.PREFERENCE_FILES,
    "hand_in": lambda _: samples.hand_ins(),
}


def fuzz(folder, trials, rng, reader):
    (folder := folder / reader).mkdir()
    seeds = SEEDS[reader](folder)
    with ProcessPoolExecutor(1, get_context("spawn")) as capped:
        return capped.submit(_fuzz, folder, trials, rng, getattr(fuzzing, f"use_{reader}"), seeds).result()


def _fuzz(folder, trials, rng, use, seeds):
    def too_slow(*_):
        raise SystemExit("a file took too long")

    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    signal.signal(signal.SIGPROF, too_slow)
    accepted, slowest = 0, 0.0
    for name, contents in seeds.items():
        (folder / name).write_bytes(contents)
    assert all(fuzzing.opens(use, folder / name, contents) for name, contents in seeds.items())
    for _ in range(trials):
        name = rng.choice(sorted(seeds))
        contents, began = fuzzing.damaged(seeds[name], rng), time.thread_time()
        signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
        accepted += fuzzing.opens(use, folder / name, contents)
        slowest = max(slowest, time.thread_time() - began)
        (folder / name).write_bytes(seeds[name])  # the others in its folder are read with it
    signal.setitimer(signal.ITIMER_PROF, 0)
    return f"{trials - accepted} refused, {accepted} worked, the slowest in {slowest:.2f} s"


TRIALS = {
    "kills": (100, kills),
    "two-copies": (50, lambda *given: kills(*given, copies=2)),
    "stage-kills": (16, lambda *given: kills(*given, kind=Workshop)),
    "full-disk": (100, full_disk),
    "read-only": (100, read_only_folder),
    "model-files": (500, lambda *given: fuzz(*given, "model")),
    "published": (1000, lambda *given: fuzz(*given, "published")),
    "taught-files": (1000, lambda *given: fuzz(*given, "taught")),
    "corpus-files": (3000, lambda *given: fuzz(*given, "corpus")),
    "preferences": (1000, lambda *given: fuzz(*given, "preferences")),
    "hand-ins": (500, lambda *given: fuzz(*given, "hand_in")),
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
