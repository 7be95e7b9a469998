"""How often a question is flagged as a guess: python -m tests.benchmarks.guesses SHARED_FOLDER

near-misses.txt is model-written: questions that resemble the bundled corpus but that it cannot answer.
None of the sets below played any part in choosing the flag's constants.
"""

import argparse
import time
from pathlib import Path

from dani_model.data.familiarity import assess
from dani_model.data.readers import ReadOptions, read
from dani_model.data.source import Source

NEAR_MISSES = Path(__file__).with_name("near-misses.txt")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder of public data sets, or the one above it")
    shared = parser.parse_args().shared
    datasets = shared / "datasets" if (shared / "datasets").is_dir() else shared

    bundled = Source().read()
    began = time.process_time()
    assess(bundled, "hola")
    print(f"Building the bundled index: {1000 * (time.process_time() - began):.0f} ms")

    support = read(datasets / "support-es" / "test.jsonl", ReadOptions()).exchanges
    off_topic = [question for question, intent in support if intent.startswith("support")]
    show("Off topic (support-es)", bundled, off_topic)
    show("Near misses", bundled, NEAR_MISSES.read_text(encoding="utf-8").splitlines())
    show("Bundled test split", bundled, [question for question, _ in bundled.test])
    for name in ("chitchat-es/train", "chitchat-es/train-large", "support-es/train", "babi-4/train"):
        train = datasets / f"{name}.jsonl"
        corpus = Source((train,), test=train.with_name("test.jsonl")).read()
        show(f"Own test split, {name}", corpus, [question for question, _ in corpus.test])


def show(name, corpus, questions):
    flagged = sum(not assess(corpus, question).familiar for question in questions)
    print(f"{name}: {flagged} of {len(questions)} flagged ({flagged / len(questions):.1%})")


if __name__ == "__main__":
    main()
