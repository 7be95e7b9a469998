"""A long run of the random user: python -m tests.benchmarks.random_user [ACTIONS] [FIRST_SEED]"""

import asyncio
import json
import os
import sys
import tempfile
import time
from collections import Counter
from contextlib import chdir
from pathlib import Path

from dani_model.storage.library import library_for
from dani_tui.strings import set_language
from tests.pets import PETS, QUICK
from tests.tui.monkey import wander
from tests.tui.user import using

PER_SEED = 1000


async def one_session(seed, actions):
    """The sessions take turns between the networks, and among the bundled corpus, a small one and plain text."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["DANI_HOME"] = str(Path(folder, "home"))
        Path("pets.jsonl").write_text("".join(json.dumps(each.as_json()) + "\n" for each in PETS))
        Path("lines.txt").write_text("\n".join(each.answer for each in PETS))
        data, model = (
            ("pets.jsonl", None, "lines.txt", "pets.jsonl", None)[seed % 5],
            ("classic", "transformer")[seed % 2],
        )
        set_language(("en", "es", "es")[seed % 3])
        async with using(library_for(data, model), {**QUICK[model], "epochs": 5000}) as user:
            return await wander(user, actions, seed)


def main(actions=20_000, first_seed=0):
    began, visited = time.monotonic(), Counter()
    for done in range(0, actions, PER_SEED):
        seed = first_seed + done // PER_SEED
        print(f"seed {seed}", file=sys.stderr, flush=True)
        visited += asyncio.run(one_session(seed, min(PER_SEED, actions - done)))
    print(f"{visited.total():,} actions in {time.monotonic() - began:.0f} s with no exception or hang: {dict(visited)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
