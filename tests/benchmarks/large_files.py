"""The app on the largest files, from outside: python -m tests.benchmarks.large_files SHARED_FOLDER"""

import tempfile
import time

from dani_model.registry import NETWORKS
from tests.benchmarks.app import p95, typing
from tests.benchmarks.common import exchanges, parser_with_folder
from tests.benchmarks.features import timed
from tests.benchmarks.terminal import Terminal

FILES = ("formats/tatoeba-en-es.txt", "text/quijote.txt")


def main():
    datasets = parser_with_folder(__doc__).parse_args().shared / "datasets"
    print("| File | Network | Read | Training under way | Key to screen, p95 | Memory |\n|---|---|---|---|---|---|")
    for path in (datasets / name for name in FILES):
        reading, _ = timed(lambda path=path: exchanges(path))
        for model in NETWORKS:
            with tempfile.TemporaryDirectory() as home, Terminal(home, "--data", path, "--model", model) as terminal:
                terminal.accept_reading()
                assert terminal.watch(60, "tok/s")
                under_way = time.perf_counter() - terminal.began
                keys = p95(typing(terminal) + typing(terminal))
                memory = terminal.megabytes("VmHWM")
            print(f"| {path.name} | {model} | {reading:.1f} s | {under_way:.1f} s | {keys} | {memory:.0f} MB |")


if __name__ == "__main__":
    main()
