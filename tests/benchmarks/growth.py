"""The GPT's features, the readers and the class summary: python -m tests.benchmarks.growth SHARED_FOLDER

Each goes through every interface that has it, at a usual size and at ten times that. The text is Don Quijote and the
pairs are Tatoeba's. The text gets one epoch, so that the larger job is ten times the smaller.
"""

import json
import random
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import dani_model
from dani_model.data.source import Source
from dani_model.storage.files import data_paths
from dani_tui.exports.classwork import hand_in_html
from tests import office, samples
from tests.benchmarks.chat import TALK
from tests.benchmarks.common import exchanges, parser_with_folder
from tests.benchmarks.features import command_seconds, timed
from tests.benchmarks.terminal import Terminal

USUAL = {"rows": 1000, "files": 30, "characters": 50_000, "pairs": 200, "preferences": 10, "turns": 10}
PERU, CHILE = (f"¿cuál es la capital de {country}?" for country in ("Perú", "Chile"))


def write_inputs(folder, pairs, book, size):
    rows, hand_in = pairs[: size["rows"]], samples.hand_in()
    texts = {
        "book.txt": book[: size["characters"]],
        "pairs.yaml": "".join(f"- question: {json.dumps(q)}\n  answer: {json.dumps(a)}\n" for q, a in rows),
        "pairs.md": "".join(f"## {q.rstrip('.?!')}?\n{a}\n\n" for q, a in rows),
        "tune.jsonl": lines({"question": q, "answer": a} for q, a in pairs[: size["pairs"]]),
        "liked.jsonl": lines({"prompt": q, "chosen": a, "rejected": q} for q, a in pairs[: size["preferences"]]),
    }
    for number in range(size["files"]):
        texts[f"several/{number}.jsonl"] = lines({"question": q, "answer": a} for q, a in rows[number :: size["files"]])
        texts[f"class/{number}.html"] = hand_in_html(replace(hand_in, name=f"N{number}", learner=str(number)), [])
    for name, text in texts.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    (folder / "pairs.xlsx").write_bytes(office.workbook({"a": [("question", "answer"), *rows]}))


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def reading(folder):
    """In the app, from its start to the preview."""
    for path in (folder / name for name in ("pairs.xlsx", "pairs.yaml", "pairs.md", "several")):
        with Terminal(folder, "--data", path) as terminal:
            previewed = terminal.answer("", "If they look right")
        in_python, _ = timed(Source(data_paths([path])).stamped().read)
        yield f"Read `{path.name}`", (in_python, command_seconds(folder, "data", path), previewed)


def stages(folder):
    book, pairs, liked = (folder / name for name in ("book.txt", "tune.jsonl", "liked.jsonl"))
    base, tuned = folder / "base.npz", folder / "tuned.npz"

    with Terminal(folder / "app", "--data", book, "--epochs", 1) as terminal:
        terminal.accept_reading()
        in_app = [terminal.answer("", "trained in", patience=300)]
        for keys in (f"/fine-tune {pairs}\r\r", f"/preferences {liked}\r"):
            terminal.watch(2)
            in_app.append(terminal.answer(keys, "tok/s") + terminal.answer("", "trained in", patience=300))
    train = partial(command_seconds, folder, "train")
    seconds, model = timed(lambda: dani_model.train(book, epochs=1))
    yield "Pre-train", (seconds, train("--data", book, "--epochs", 1, "--out", base), in_app[0])
    seconds, model = timed(lambda: model.fine_tune(pairs))
    yield "Fine-tune", (seconds, train("--from", base, "--data", pairs, "--out", tuned), in_app[1])
    yield "Prefer", (timed(lambda: model.prefer(liked))[0], train("--from", tuned, "--preferences", liked), in_app[2])


def talking(folder, saved, turns):
    """The inspector's jobs come after that many turns."""
    model, talk = dani_model.load(saved), [TALK[turn % len(TALK)] for turn in range(turns)]

    def converse(last=None):
        for message in talk:
            last = model.ask(message, after=last)
        return last

    seconds, last = timed(converse)
    naming, after = ("--load", saved), [part for message in talk for part in ("--after", message)]
    with Terminal(folder, *naming) as terminal:
        assert terminal.watch(60, "Ximena")
        chatted = sum(terminal.answer(message + "\r", f"turn {turn}") for turn, message in enumerate(talk, 1))
        terminal.send(PERU + "\r", 1)
        patched = terminal.answer("/patch Perú Chile\r", "all the way")
        terminal.send("\x1b", 0.5)
        copying = terminal.answer("/copying\r", "names tried")
    yield "Chat", (seconds, command_seconds(folder, "chat", *naming, typed="\n".join(talk)), chatted)
    patching = timed(lambda: model.patch(PERU, CHILE, after=last))[0]
    yield "Patch", (patching, command_seconds(folder, "patch", PERU, CHILE, *naming, *after), patched)
    explaining = timed(lambda: model.explain(PERU, after=last).as_json())[0]
    yield "Explain", (explaining, command_seconds(folder, "explain", PERU, *naming, *after), None)
    yield "Find the heads that copy", (timed(model.copying_heads)[0], None, copying)


def measured(pairs, book, saved, times):
    size = {name: times * usual for name, usual in USUAL.items()}
    with tempfile.TemporaryDirectory() as name:
        write_inputs(folder := Path(name), pairs, book, size)
        jobs = dict([*reading(folder), *stages(folder), *talking(folder, saved, size["turns"])])
        return jobs | {"Summarise a class": (None, command_seconds(folder, "class", folder / "class"), None)}


def main():
    parser = parser_with_folder(__doc__)
    parser.add_argument("--load", type=Path, help="a GPT of the bundled conversations, to spare training one")
    arguments = parser.parse_args()
    datasets = arguments.shared / "datasets"
    pairs = random.Random(0).sample([tuple(each) for each in exchanges(datasets / "formats/tatoeba-en-es.txt")], 20_000)
    book = (datasets / "text/quijote.txt").read_text("utf-8")
    with tempfile.TemporaryDirectory() as folder:
        if not (saved := arguments.load and arguments.load.resolve()):
            dani_model.train(model="gpt").save(saved := Path(folder, "gpt.npz"))
        usual, large = (measured(pairs, book, saved, times) for times in (1, 10))
    print(f"| Seconds, at {USUAL} / ten times that | Python | Command line | App |\n|---|---|---|---|")
    for job in usual:
        cells = (f"{a:.2f} / {b:.2f}" if a else "" for a, b in zip(usual[job], large[job], strict=True))
        print(f"| {job} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
