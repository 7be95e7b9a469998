"""A long run of the random user: python -m tests.benchmarks.random_user [ACTIONS] [FIRST_SEED]"""

import asyncio
import os
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from dani_tui.strings import set_language
from tests.tui.scenes import SCENES, play

PER_SEED = 300


def one_session(seed, actions):
    """The sessions take turns among the scenes, and between the languages."""
    scene = list(SCENES)[seed % len(SCENES)]
    print(f"seed {seed}: {scene}", file=sys.stderr, flush=True)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["DANI_HOME"] = str(Path(folder, "home"))
        (work := Path(folder, "work").resolve()).mkdir()
        set_language(("en", "es")[seed % 2])
        return asyncio.run(play(scene, work, actions, seed))


def main(actions=20_000, first_seed=0):
    began, visited = time.monotonic(), Counter()
    for done in range(0, actions, PER_SEED):
        visited += one_session(first_seed + done // PER_SEED, min(PER_SEED, actions - done))
    print(f"{visited.total():,} actions in {time.monotonic() - began:.0f} s with no exception or hang: {dict(visited)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
