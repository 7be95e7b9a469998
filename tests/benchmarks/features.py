"""Every feature through every interface, at two sizes: python -m tests.benchmarks.features SHARED_FOLDER [NETWORK]

Besides the bundled corpus it uses Tatoeba's sentence pairs, on which nothing was tuned: as many as the bundled corpus
has, and ten times that, with one vocabulary size and two epochs so that the larger job is ten times the smaller.
"""

import random
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import dani_model
from tests.benchmarks.terminal import DANI, F_KEYS, Terminal, environment

SMALL = 4049
QUESTION, LESSON = "What is the cat doing", ("¿Qué es un quásar?", "Un núcleo galáctico muy brillante.")


def timed(work):
    began = time.perf_counter()
    result = work()
    return time.perf_counter() - began, result


def command_seconds(home, *arguments, typed=""):
    run = partial(subprocess.run, cwd=home, env=environment(home), check=True, capture_output=True)
    return timed(lambda: run([DANI, *map(str, arguments)], input=typed.encode()))[0]


def through_python(data, settings, folder):
    times = {}
    times["train"], model = timed(lambda: dani_model.train(data, **settings))
    jobs = {
        "first answer": lambda: model.ask(QUESTION),
        "answer": lambda: model.ask(QUESTION + " now"),
        "explain": lambda: model.explain(QUESTION),
        "evaluate": model.evaluate,
        "teach": lambda: model.teach(*LESSON),
        "save": lambda: model.save(folder / "saved.npz"),
        "open": lambda: dani_model.load(folder / "saved.npz"),
    }
    return {
        name: f"{seconds:.3f}"
        for name, seconds in (times | {name: timed(job)[0] for name, job in jobs.items()}).items()
    }


def through_the_command_line(naming, settings, folder):
    run = partial(command_seconds, folder)
    chosen = [part for name, value in settings.items() if name != "model" for part in (f"--{name}", value)]
    results = {
        "--help": min(run("--help") for _ in range(5)),
        "train": run("train", *naming, *chosen),
        "first answer": min(run("ask", QUESTION, *naming) for _ in range(5)),
        "explain": run("explain", QUESTION, *naming),
        "evaluate": run("evaluate", *naming),
        "export": run("export", folder / "page.html", *naming),
        "teach": run("teach", *LESSON, *naming),
    }
    return {name: f"{seconds:.2f}" for name, seconds in results.items()}


def through_the_app(naming, folder):
    with Terminal(folder, *naming) as terminal:
        assert terminal.watch(120, "trained in")
        times = {"open": time.perf_counter() - terminal.began}
        terminal.watch(1)
        times["first answer"] = terminal.answer(QUESTION + "\r", "network ·")
        terminal.watch(2)
        times["answer"] = terminal.answer("zorblat\r", "Unknown: zorblat")
        terminal.send("\x06", 2)  # Ctrl+F
        times["explain"] = terminal.answer("5", "training data")
        times["evaluate"] = terminal.answer(F_KEYS[6], "whole replies")
        terminal.send(F_KEYS[2])
        terminal.send("\x1b", 0.5)
        times["teach"] = terminal.answer("/teach ¿Qué es un púlsar? = Una estrella que parpadea.\r", "Ctrl+Z")
        terminal.quit()
    return {name: f"{seconds:.2f}" for name, seconds in times.items()}


def main(shared, model="classic"):
    pairs = Path(shared, "datasets/formats/tatoeba-en-es.txt").read_text("utf-8").splitlines()
    random.Random(0).shuffle(pairs)
    columns = {}
    for title, size in (("bundled", 0), ("Tatoeba ×1", SMALL), ("Tatoeba ×10", 10 * SMALL)):
        with tempfile.TemporaryDirectory() as name:
            folder, data, settings = Path(name), None, {"model": model}
            if size:
                data, held_out = folder / "pairs.tsv", folder / "held-out.tsv"
                data.write_text("\n".join(pairs[:size]), "utf-8")
                held_out.write_text("\n".join(pairs[-700:]), "utf-8")
                settings |= {"epochs": 2, "vocabulary": 4000, "validation": held_out}
            naming = ["--model", model, *(["--data", data] if data else [])]
            interfaces = {
                "Python": through_python(data, settings, folder),
                "command line": through_the_command_line(naming, settings, folder),
                "app": through_the_app(naming, folder),
            }
            columns[title] = {(job, where): value for where, jobs in interfaces.items() for job, value in jobs.items()}
    print(f"| Seconds, {model} | Through | {' | '.join(columns)} |\n|---|---|---|---|---|")
    for key in sorted(columns["bundled"], key=lambda key: key[0]):
        print(f"| {' | '.join(key)} | {' | '.join(column[key] for column in columns.values())} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
