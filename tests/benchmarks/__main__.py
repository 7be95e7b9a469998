"""The benchmarks, one after another: python -m tests.benchmarks SHARED_FOLDER [NAME ...]

With no name it runs those of speed, which take about ten minutes. Each has a process of its own, and prints a table.
"""

import subprocess
import sys

from tests.benchmarks.common import parser_with_folder

NEED_THE_FOLDER = (
    "speed",
    "features",
    "large_files",
    "accuracy",
    "own_answers",
    "conversations",
    "sources",
    "guesses",
    "support",
    "stages",
)
NAMES = (*NEED_THE_FOLDER, "app", "chat", "pretrained", "teaching", "endurance", "random_user", "faults")


def main():
    parser = parser_with_folder(__doc__)
    parser.add_argument("names", nargs="*", default=["speed", "app", "features"], help=", ".join(NAMES))
    arguments = parser.parse_args()
    for name in set(arguments.names) - set(NAMES):
        parser.error(f"there is no benchmark called {name}")
    for name in arguments.names:
        print(f"\n## {name}\n", flush=True)
        folder = [arguments.shared] * (name in NEED_THE_FOLDER)
        subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}", *folder], check=True)


if __name__ == "__main__":
    main()
