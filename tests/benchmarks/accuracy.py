"""The word networks on each data set: python -m tests.benchmarks.accuracy SHARED_FOLDER [--sets ...] [--models ...]

Each figure is the median over the seeds. Settings are the defaults, but for common.OPTIONS. Seconds are processor time.
"""

import json
import math
import time
from collections import Counter, defaultdict
from random import Random
from statistics import median

import numpy as np

from dani_model.data.examples import Exchange
from dani_model.data.readers import read
from dani_model.data.source import BUNDLED, Source, corpus_of
from dani_model.evaluation.scores import evaluate
from dani_model.registry import NETWORKS
from dani_model.text import fold
from dani_model.training.run import new_run
from dani_model.training.trainer import Trainer
from tests.benchmarks.common import OPTIONS, exchanges, parser_with_folder

PHRASING_SETS = ("bundled", "chitchat-es", "support-es", "one-phrasing")
SETS = (*PHRASING_SETS, "babi-4", "scan", "names", "names-by-line", "faq-100", "faq-550")
EARLY_SECONDS = 15


def load(name, datasets):
    """A corpus, and the exchanges to score by their label."""
    if name == "bundled":
        corpus, probes = Source().read(), defaultdict(list)
        for probe in map(json.loads, (BUNDLED / "probes.jsonl").read_text(encoding="utf-8").splitlines()):
            probes[f"probes, {probe['kind']}"].append(Exchange(probe["question"], probe["answer"]))
        return corpus, {"test": corpus.test, **probes}
    if name == "names":
        corpus = Source((datasets / "text" / "names.txt",)).read()
        return corpus, {"held out": corpus.validation}
    if name == "names-by-line":  # some names are listed twice, so one held out this way may be trained on too
        lines = list(read(datasets / "text" / "names.txt").examples)
        Random(1).shuffle(lines)
        corpus = corpus_of(name, tuple(lines[1500:]), tuple(lines[:1500]))
        return corpus, {"held out": corpus.validation}
    if name in ("one-phrasing", "faq-100", "faq-550"):
        folder, firsts = datasets / "support-es", {}
        for exchange in exchanges(folder / "train.jsonl"):
            firsts.setdefault(exchange.answer, exchange)
        if name == "one-phrasing":
            return corpus_of(name, tuple(firsts.values())), {"test": exchanges(folder / "test.jsonl")}
        rows = faq([question for question, _ in firsts.values()], datasets, int(name.removeprefix("faq-")))
        return corpus_of(name, rows), {"own questions": rows}
    return Source((datasets / name / "train.jsonl",)).read(), {"test": exchanges(datasets / name / "test.jsonl")}


def faq(questions, datasets, most):
    """Replies are passages of Don Quijote: every tenth has `most` words, and the others from an eighth of that up."""
    words, random = (datasets / "text" / "quijote.txt").read_text(encoding="utf-8").split(), Random(1)
    lengths = [random.randint(most // 8, most) if row % 10 else most for row in range(len(questions))]
    starts = random.sample(range(0, len(words) - most, most), len(questions))
    rows = zip(questions, starts, lengths, strict=True)
    return tuple(Exchange(question, " ".join(words[start : start + length])) for question, start, length in rows)


def nearest_question(train, test):
    """The share right when each question gets the reply of the closest in training, by TF-IDF on 2-5 letter n-grams."""

    def ngrams(question):
        words = [f" {word} " for word in fold(question).split()]
        return Counter(word[i : i + n] for word in words for n in range(2, 6) for i in range(len(word) - n + 1))

    holders = Counter(ngram for question, _ in train for ngram in ngrams(question))
    columns = {ngram: column for column, ngram in enumerate(holders)}

    def vectors(rows):
        matrix = np.zeros((len(rows), len(columns)), np.float32)
        for row, (question, _) in enumerate(rows):
            for ngram, count in ngrams(question).items():
                if ngram in columns:
                    rarity = 1 + math.log((1 + len(train)) / (1 + holders[ngram]))
                    matrix[row, columns[ngram]] = (1 + math.log(count)) * rarity
        return matrix / (np.linalg.norm(matrix, axis=1, keepdims=True) + 1e-9)

    closest = (vectors(test) @ vectors(train).T).argmax(axis=1)
    return np.mean([train[row].answer == answer for row, (_, answer) in zip(closest, test, strict=True)])


def measure(corpus, scored, choices):
    began = time.process_time()
    trainer, early = Trainer(new_run(corpus, choices)), None
    while not trainer.done:
        trainer.advance(steps=20)
        if corpus.bundled and not early and time.process_time() - began > EARLY_SECONDS:
            early = trainer.run(resumable=False).snapshot
    figures, snapshot = {"seconds": time.process_time() - began}, trainer.run().snapshot
    for index, (label, rows) in enumerate(scored.items()):
        scores = evaluate(snapshot, rows)
        if scores.exact_reply is not None:
            figures[f"{label}: whole replies %"] = 100 * scores.exact_reply
        if index == 0:
            figures[f"{label}: next token %"] = 100 * scores.next_token_accuracy
            figures[f"{label}: loss"] = scores.loss
    if corpus.bundled:
        figures[f"test after {EARLY_SECONDS} s: whole replies %"] = (
            100 * evaluate(early or snapshot, corpus.test).exact_reply
        )
    return figures


def main():
    parser = parser_with_folder(__doc__)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--models", nargs="+", choices=list(NETWORKS), default=["classic", "transformer"])
    parser.add_argument("--seeds", nargs="+", type=int, default=(1, 2, 3))
    arguments = parser.parse_args()
    print("| Set | Method | Measure | Median | Each seed |\n|---|---|---|---|---|")
    for name in arguments.sets:
        corpus, scored = load(name, arguments.shared / "datasets")
        if name in PHRASING_SETS:
            share = nearest_question(corpus.train, scored["test"])
            print(f"| {name} | nearest question | test: whole replies % | {100 * share:.4g} | |")
        for model in arguments.models:
            choices = {"model": model, **OPTIONS.get((name.removesuffix("-by-line"), model), {})}
            runs = [measure(corpus, scored, {**choices, "seed": seed}) for seed in arguments.seeds]
            for label in runs[0]:
                values = [run[label] for run in runs]
                each = ", ".join(f"{value:.4g}" for value in values)
                print(f"| {name} | {model} | {label} | {median(values):.4g} | {each} |", flush=True)


if __name__ == "__main__":
    main()
