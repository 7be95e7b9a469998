"""1,000 messages and ten retrainings in one sitting, from outside: python -m tests.benchmarks.endurance"""

import statistics
import tempfile

from dani_model.data.source import Source
from tests.benchmarks.app import p95, started, typing
from tests.benchmarks.terminal import Terminal

ROUNDS, MESSAGES = 10, 100


def main():
    questions = iter([exchange.question for exchange in Source().read().train[::4]])
    print("| Messages | Retrainings | Memory | Key to screen, median | p95 |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as home, Terminal(home, "--epochs", 8) as terminal:
        started(terminal)
        for done in range(1, ROUNDS + 1):
            terminal.send("\x12")  # Ctrl+R
            terminal.answer("\r", "tok/s")
            for _ in range(MESSAGES):
                terminal.send(next(questions) + "\r", 0.08)
            terminal.watch(1)
            keys = typing(terminal)
            median = f"{1000 * statistics.median(keys):.0f} ms"
            print(
                f"| {done * MESSAGES} | {done} | {terminal.megabytes():.0f} MB | {median} | {p95(keys)} |", flush=True
            )
        terminal.quit()


if __name__ == "__main__":
    main()
