"""The benchmarks, one after another: python -m tests.benchmarks SHARED_FOLDER [NAME ...]

With no name it runs those of speed, which take about ten minutes. Each has a process of its own, and prints a table.
"""

import subprocess
import sys
from pathlib import Path

from tests.benchmarks.common import parser_with_folder

SOURCES = {path.stem: path.read_text("utf-8") for path in sorted(Path(__file__).parent.glob("[a-z]*.py"))}
NAMES = [name for name, source in SOURCES.items() if '__name__ == "__main__"' in source]
NAMES.remove("support_weights")  # it measures nothing: it rewrites a data file


def main():
    parser = parser_with_folder(__doc__)
    parser.add_argument("names", nargs="*", default=["speed", "app", "features"], help=", ".join(NAMES))
    arguments = parser.parse_args()
    for name in set(arguments.names) - set(NAMES):
        parser.error(f"there is no benchmark called {name}")
    failed = []
    for name in arguments.names:
        print(f"\n## {name}\n", flush=True)
        folder = [arguments.shared] * ("SHARED_FOLDER" in SOURCES[name])  # as its usage line says
        if subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}", *folder]).returncode:
            failed.append(name)
    sys.exit(f"failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
