"""The app's responsiveness, from outside: python -m tests.benchmarks.app"""

import os
import random
import statistics
import subprocess
import tempfile
import time

from tests.benchmarks.terminal import DANI, DOWN, F_KEYS, LEFT, RIGHT, UP, Terminal, environment

KEYS = 80
UNSEEN = "αβγδεζηθικλμνξπρστφχω"  # no screen draws these by itself
ENDLESS = ("--epochs", 5000)


def p95(seconds):
    return f"{1000 * statistics.quantiles(seconds, n=20)[-1]:.0f} ms"


def started(terminal):
    """Seconds from the launch to the first key drawn."""
    assert terminal.watch(30, "\x1b[?1049h")
    terminal.watch(0.02)  # until the app has turned the terminal's own echo off
    sent = 0
    while not (sent and terminal.watch(0.5, "ω")):  # a key that comes before anything has the focus is dropped
        sent += 1
        assert sent < 60
        os.write(terminal.line, "ω".encode())
    seconds = time.perf_counter() - terminal.began
    terminal.send("\x7f" * sent)
    return seconds


def typing(terminal):
    seconds = []
    for count in range(KEYS):
        seconds.append(terminal.answer(UNSEEN[count % len(UNSEEN)], UNSEEN[count % len(UNSEEN)]))
        terminal.send("\x7f", random.uniform(0.05, 0.15))
    return seconds


def moving(terminal, keys, marks):
    """Back and forth; `marks` is what each of the two keys causes to be drawn."""
    seconds = []
    for count in range(KEYS):
        seconds.append(terminal.answer(keys[count % 2], marks[count % 2]))
        terminal.watch(random.uniform(0.05, 0.15))
    return seconds


def while_training(home, model):
    with Terminal(home, "--model", model, *ENDLESS) as terminal:
        row = {"start": f"{started(terminal):.2f} s", "Lab": p95(typing(terminal))}
        terminal.send("/score Uno dos tres\r")
        terminal.send("hola\t\r", 1)
        terminal.send(LEFT * 5, 1)
        row["token to inspector"] = p95(moving(terminal, (RIGHT, LEFT), ("token 2 of", "token 1 of")))
        for name, key in (("Words", 4), ("Data", 5)):
            terminal.send(F_KEYS[key], 1)
            row[name] = p95(typing(terminal))
        terminal.answer(F_KEYS[6], "whole replies")
        terminal.send("\t", 1)
        row["Report"] = p95(moving(terminal, (DOWN, UP), "▸▸"))
        terminal.send(F_KEYS[7], 1)
        row["Lessons"] = p95(moving(terminal, (DOWN, UP), "▸▸"))
        row["memory"] = f"{terminal.megabytes('VmHWM'):.0f} MB"
        terminal.send(F_KEYS[3], 1)
        terminal.send("\r", 2)
        row["Compare, both training"] = p95(typing(terminal))
        return row | {"quit": f"{terminal.quit():.2f} s"}


def against_the_command_line(home, model):
    began = time.perf_counter()
    subprocess.run([DANI, "train", "--model", model], env=environment(home), check=True, capture_output=True)
    alone = time.perf_counter() - began
    with Terminal(home, "--model", model, "--seed", 42) as terminal:
        assert terminal.watch(600, "trained in")
        inside = time.perf_counter() - terminal.began
        terminal.quit()
    with Terminal(home, "--model", model) as terminal:
        start = started(terminal)
        terminal.watch(3)
        before = terminal.processor_seconds()
        terminal.watch(10)
        idle = (terminal.processor_seconds() - before) / 10
    return {
        "dani train, whole": f"{alone:.1f} s",
        "training in the app against it": f"{alone / inside:.0%}",
        "start with a kept model": f"{start:.2f} s",
        "processor when idle": f"{idle:.1%}",
    }


def main():
    columns = {}
    for model in ("classic", "transformer"):
        with tempfile.TemporaryDirectory() as home:
            columns[model] = while_training(home, model) | against_the_command_line(home, model)
    print("| While training; key times are p95 | classic | transformer |\n|---|---|---|")
    for measure in columns["classic"]:
        print(f"| {measure} | {columns['classic'][measure]} | {columns['transformer'][measure]} |")


if __name__ == "__main__":
    main()
