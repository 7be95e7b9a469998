"""The GPT in conversation: python -m tests.benchmarks.conversations SHARED_FOLDER [--seeds ...] [--load MODEL]

Default settings, greedy replies by the network alone, and the median over the seeds. Run it on an idle machine.
"""

import json
import re
import time
from pathlib import Path
from statistics import mean, median

from dani_model.data.examples import chained
from dani_model.data.generators.knowledge import bundled
from dani_model.data.generators.skills import cases
from dani_model.data.source import Source, corpus_of
from dani_model.inference.generation import generate, greedy_replies
from dani_model.storage.model_file import load_run
from dani_model.text import fold
from dani_model.training.run import new_run
from dani_model.training.trainer import Trainer, finish
from tests.benchmarks.common import exchanges, parser_with_folder

CASES, EARLY_SECONDS = 300, 30
BLIND = Path(__file__).with_name("conversations.jsonl")  # model-written, without sight of the generator


def right(model, rows):
    return 100 * mean(reply == row.answer for reply, row in zip(greedy_replies(model, rows), rows, strict=True))


def last_reply(model, turns):
    """Each reply goes into the context as the model wrote it, right or wrong."""
    said = []
    for question in turns:
        history = chained(said)[-1].conversation if said else ()
        said.append((question, generate(model, question, history=history).text))
    return said[-1][1]


def passes(reply, case):
    """It has every expected word or phrase and no rejected one, whatever the case and accents."""

    def has(words):
        return re.search(rf"(?<!\w){re.escape(fold(words))}(?!\w)", fold(reply))

    return all(map(has, case["expect"])) and not any(map(has, case["reject"]))


def skills(model):
    figures = {skill: right(model, rows) for skill, rows in cases("test", CASES).items()}
    known = cases("test", CASES, new_wordings=False)
    figures |= {
        f"{skill}, in trained wordings": right(model, known[skill]) for skill in known if "bundled" not in skill
    }
    blind = list(map(json.loads, BLIND.read_text(encoding="utf-8").splitlines()))
    passed = [passes(last_reply(model, case["turns"]), case) for case in blind]
    return {
        **figures,
        "the bundled test split, alone": right(model, bundled("test")),
        f"{len(blind)} blind conversations": 100 * mean(passed),
    }


def on_the_bundled_conversations(seed):
    began = time.perf_counter()
    trainer = Trainer(new_run(Source().read(), {"model": "gpt", "seed": seed}))
    trainer.advance(seconds=EARLY_SECONDS - (time.perf_counter() - began))
    early = trainer.run(resumable=False).snapshot
    model = finish(trainer).snapshot
    seconds = time.perf_counter() - began
    return {
        "seconds, with generating the data": seconds,
        **skills(model),
        f"mean of the skills after {EARLY_SECONDS} s": mean(right(early, rows) for rows in cases("test").values()),
    }


def on_dialog_babi(folder, seed):
    corpus = corpus_of("dialog-babi-1", *(exchanges(folder / f"{split}.jsonl") for split in ("train", "validation")))
    run = finish(Trainer(new_run(corpus, {"model": "gpt", "seed": seed})))
    figures = {"dialog-babi-1: seconds": run.seconds}
    for name in "test", "test-new-words":
        calls = [row for row in exchanges(folder / f"{name}.jsonl") if row.answer.startswith("api_call")]
        figures[f"dialog-babi-1, {name}: the final call"] = right(run.snapshot, calls)
    return figures


def main():
    parser = parser_with_folder(__doc__)
    parser.add_argument("--seeds", nargs="+", type=int, default=(1, 2, 3))
    parser.add_argument("--load", type=Path, help="score this model of the bundled conversations, and train none")
    arguments = parser.parse_args()
    babi = arguments.shared / "datasets" / "dialog-babi-1"
    if arguments.load:
        runs = [skills(load_run(arguments.load, whole=False).snapshot)]
    else:
        runs = [on_the_bundled_conversations(seed) | on_dialog_babi(babi, seed) for seed in arguments.seeds]
    print("| Measure, % unless stated | Median | Each seed |\n|---|---|---|")
    for label in runs[0]:
        values = [run[label] for run in runs]
        print(f"| {label} | {median(values):.1f} | {', '.join(f'{value:.1f}' for value in values)} |")


if __name__ == "__main__":
    main()
