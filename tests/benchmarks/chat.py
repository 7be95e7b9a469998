"""The app in a conversation with the GPT, from outside: python -m tests.benchmarks.chat [GPT.npz]"""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.app import moving, p95, typing
from tests.benchmarks.terminal import DANI, F_KEYS, LEFT, RIGHT, Terminal, environment

TALK = ["¿qué sonido hace el gato?", "¿y el perro?", "¿cuánto es 37 + 48?"]
TABS = ("features", "attention", "layers")


def show(terminal, tab):
    terminal.answer("/", "/strike")  # this takes the keys back to the chat
    terminal.send(f"tab {tab}\r", 1)


def in_conversation(home, saved):
    with Terminal(home, "--load", saved) as terminal:
        assert terminal.watch(60, "Ximena")
        for number, message in enumerate(["me llamo Ximena", *TALK * 4, "¿qué sonido hace el gato?"], 1):
            terminal.answer(message + "\r", f"turn {number}")
        yield "A key, with the context full", p95(typing(terminal))
        terminal.send("\x1b[1;2A\x1b[1;2B", 1)  # Shift+↑↓, to the first token of the last turn
        for tab in TABS:
            show(terminal, tab)
            yield f"A token to its inspector: {tab}", p95(moving(terminal, (RIGHT, LEFT), ("token 2 of", "token 1 of")))
        for tab in ("matrix", "copying", "sources", "units", "history"):
            show(terminal, tab)
            terminal.watch(3 * (tab == "sources"))
        show(terminal, "tokens")
        terminal.send("\x1b", 1)
        yield "A key, with its tokens shown", p95(typing(terminal))
        yield "Peak memory, in the Lab", f"{terminal.megabytes('VmHWM'):.0f} MB"
        for key in (4, 5):
            terminal.send(F_KEYS[key], 5)
        terminal.send(F_KEYS[6])
        assert terminal.watch(120, "by skill")
        yield "Peak memory, after Words, Data and Report", f"{terminal.megabytes('VmHWM'):.0f} MB"
        terminal.quit()


def main(saved=None):
    with tempfile.TemporaryDirectory() as home:
        if saved is None:
            saved = Path(home, "gpt.npz")
            command = [DANI, "train", "--model", "gpt", "--out", saved, "--history"]
            subprocess.run(command, env=environment(home), check=True, capture_output=True)
        for measure, value in in_conversation(home, saved):
            print(f"| {measure} | {value} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
