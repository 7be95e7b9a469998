"""Training speed beside its peers, in one run: python -m tests.benchmarks.speed SHARED_FOLDER

It needs g++, the folder's baseline/classic.cpp, and PyTorch (the `bench` extra). Times are by the clock, so run it on
an idle machine. A token is a reply token. Dani's time includes making its batches; PyTorch's does not.
"""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
import torch

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Exchange
from dani_model.data.source import Source
from dani_model.evaluation.scores import evaluate
from dani_model.inference.generation import generate
from dani_model.networks.layers import dense
from dani_model.networks.loss import loss_and_gradients
from dani_model.training.batches import feed_of
from dani_model.training.learner import Learner
from dani_model.training.machine import one_thread
from dani_model.training.run import new_run
from dani_model.training.trainer import Trainer, finish
from tests.benchmarks.common import QUICK_CLASSIC, exchanges, parser_with_folder
from tests.benchmarks.torch_networks import PEERS
from tests.ids import encode

FLAGS = ("-O2", "-O3 -march=native -ffast-math")
ATTENDING = ("attention", "query", "key", "value")
ARTICLE_VOCABULARY = 868
ROUNDS, ROUND_SECONDS = 5, 0.6  # the contestants take turns, so that a slow spell of the machine falls on them all


def show(measure, value):
    print(f"| {measure} | {value} |", flush=True)


def per_second(work):
    """`work` does a little and says how much."""
    began, done = time.perf_counter(), 0
    while (seconds := time.perf_counter() - began) < ROUND_SECONDS:
        done += work()
    return done / seconds


def matrix_rate():
    square = np.ones((768, 768), np.float32)
    return max(per_second(lambda: 2 * len(square @ square) ** 3) for _ in range(3))


def operations_per_token(snapshot):
    """In the weight matrices, forward and back: 6 for each weight and each token that passes through it."""
    examples, last = snapshot.examples, f"layer{snapshot.settings.layers}"
    all_tokens = 1 + len(examples.questions.ids) / len(examples.targets.ids)
    total = 0 if "output" in snapshot.network.weights else 6 * snapshot.network.weights["embedding"].size
    for name, weight in snapshot.network.weights.items():
        if weight.ndim == 2 and name not in ("embedding", "position", "pieces"):
            reads_question = name.endswith(ATTENDING) or (name.startswith("layer") and not name.startswith(last))
            total += 6 * weight.size * (all_tokens if reads_question else 1)
    return total


def dani_rate(learner):
    def step():
        before = learner.tokens
        learner.learn(learner.step + 5, lambda loss: None)
        return learner.tokens - before

    return per_second(step)


def torch_rate(snapshot, threads):
    """A function that measures it."""
    peer, rng = PEERS[snapshot.settings.model](snapshot.network), np.random.default_rng(0)
    optimizers, examples = peer.optimizers(), snapshot.examples
    batches = [
        peer.prepare(examples.take(rows))
        for rows in feed_of(snapshot.corpus, examples, snapshot.network).epoch(snapshot.settings.batch, rng)[:200]
    ]

    def step():
        torch.set_num_threads(threads)
        batches.append(batch := batches.pop(0))
        peer.loss(batch, training=True)[0].backward()
        for optimizer in optimizers:
            optimizer.step()
            optimizer.zero_grad()
        return len(batch[0])

    return lambda: per_second(step)


def difference_from_torch(snapshot):
    """The largest difference in the logits and in any gradient, as a share of that array's largest number."""
    network, batch = snapshot.network, snapshot.examples.take(np.arange(0, 200, 9))
    peer = PEERS[snapshot.settings.model](network)
    loss, logits = peer.loss(peer.prepare(batch), training=False)
    loss.backward()
    _, gradients = loss_and_gradients(network, batch, np.ones(len(logits)))
    pairs = [(dense(gradients[name], weight), peer.weights[name].grad) for name, weight in network.weights.items()]
    pairs.append((network.forward(batch).logits, logits.detach()))
    return max(np.abs(ours - theirs.numpy()).max() / np.abs(ours).max() for ours, theirs in pairs)


def race(label, corpus, model, peak, others):
    learner = Learner(new_run(corpus, {"model": model, "epochs": 100_000}).snapshot, {})
    dani_rate(learner)
    snapshot = learner.snapshot()
    threads = sorted({1, 2, os.cpu_count() or 1})
    contestants = {"Dani": lambda: dani_rate(learner), **others}
    contestants |= {count: torch_rate(snapshot, count) for count in threads}
    rounds = [{name: measure() for name, measure in contestants.items()} for _ in range(ROUNDS)]
    rates = {name: median(each[name] for each in rounds) for name in contestants}
    ours, best = rates["Dani"], max(threads, key=rates.get)
    settings = snapshot.settings
    sizes = f"{len(snapshot.vocabulary.outputs)} outputs, batch {settings.batch} in {settings.shards} shard(s)"
    show(f"**{label}**, {sizes}", f"{ours:,.0f} tokens/s")
    torch_names = {f"PyTorch on {count} thread(s)" + " (its best)" * (count == best): count for count in threads}
    for name, key in {**{name: name for name in others}, **torch_names}.items():
        show(name, f"{rates[key]:,.0f} tokens/s; Dani is {ours / rates[key]:.2f}x")
    show("Share of one thread's matrix-multiply rate", f"{ours * operations_per_token(snapshot) / peak:.0%}")
    difference = difference_from_torch(snapshot)
    show("Logits and gradients differ from PyTorch's by", f"{difference:.1e}")
    assert difference < 1e-3
    return snapshot


def article_corpus(ids_file, full_size):
    """Ids as words. Dani scores only the tokens that replies use; for `full_size`, more exchanges say the rest."""
    rows = [[side.split() for side in line.split("|")] for line in ids_file.read_text().splitlines()]
    said = {id_ for _, reply in rows for id_ in reply}
    unsaid = [str(id_) for id_ in range(ARTICLE_VOCABULARY) if full_size and str(id_) not in said]
    rows += [(["3"], [*unsaid[start : start + 12], "2"]) for start in range(0, len(unsaid), 12)]
    return Corpus("article", tuple(Exchange(" ".join(question), " ".join(reply[:-1])) for question, reply in rows))


def run_baseline(program, train, test, vocabulary, epochs):
    arguments = [program, train, test, str(vocabulary), str(epochs)]
    return json.loads(subprocess.run(arguments, capture_output=True, check=True).stdout)


def time_to_accuracy(folder, program, scratch):
    corpus, test = Corpus("chitchat", exchanges(folder / "train.jsonl")), exchanges(folder / "test.jsonl")
    seconds, scores = [], []
    for seed in (1, 2, 3):
        trainer = Trainer(new_run(corpus, {**QUICK_CLASSIC, "seed": seed}))  # like the baseline's, reading is not timed
        run = finish(trainer)
        seconds.append(run.seconds)
        scores.append(evaluate(run.snapshot, test).exact_reply)
    vocabulary = run.snapshot.vocabulary
    for name, rows in ("train", corpus.train), ("test", test):
        batch = encode(rows, vocabulary, run.snapshot.settings.context)
        lines = (
            [*(id_ for id_ in batch.questions.row(row) if id_ >= 0), "|", *batch.targets.row(row)]
            for row in range(len(batch))
        )
        (scratch / name).write_text("".join(" ".join(map(str, line)) + "\n" for line in lines))
    baseline = 30 * run_baseline(program, scratch / "train", scratch / "test", len(vocabulary), 2)["seconds"] / 2
    show("**chitchat-es**: 30 epochs of C++ -O2, which reach 70.7 %", f"{baseline:.0f} s (15 times 2 timed epochs)")
    show(f"Classic with {QUICK_CLASSIC}", f"{median(scores):.1%} in {median(seconds):.2f} s")
    show("Sooner by", f"{baseline / median(seconds):.0f}x")


def reply_milliseconds(snapshot):
    given = [snapshot.vocabulary.tokens[snapshot.vocabulary.outputs[-1]]] * 20
    return 1000 / per_second(lambda: bool(generate(snapshot, "¿Qué sonido hace el gato?", given=given, more=0)))


def main():
    shared = parser_with_folder(__doc__).parse_args().shared
    train, test = (shared / "baseline" / f"article-shape.{split}.ids" for split in ("train", "test"))
    print("| Measure | Result |\n|---|---|")
    with one_thread():
        peak = matrix_rate()
    show("Matrix-multiply rate, one thread, float32", f"{peak / 1e9:.0f} GFLOP/s")
    with tempfile.TemporaryDirectory() as folder:
        programs = {flags: Path(folder, f"classic{index}") for index, flags in enumerate(FLAGS)}
        for flags, program in programs.items():
            source = shared / "baseline" / "classic.cpp"
            subprocess.run(["g++", "-std=c++17", *flags.split(), source, "-o", program], check=True)
        baselines = {
            f"C++ {flags}": lambda p=program: run_baseline(p, train, test, ARTICLE_VOCABULARY, 2)["tokens_per_s"]
            for flags, program in programs.items()
        }
        race("Classic, the baseline's data", article_corpus(train, False), "classic", peak, baselines)
        snapshot = race("Classic, made to score every token", article_corpus(train, True), "classic", peak, baselines)
        assert len(snapshot.vocabulary.outputs) == ARTICLE_VOCABULARY
        race("Classic, bundled corpus", Source().read(), "classic", peak, {})
        for label, model in ("Transformer, bundled corpus", "transformer"), ("GPT, bundled conversations", "gpt"):
            snapshot = race(label, Source().read(), model, peak, {})
            show("A reply of 20 tokens", f"{reply_milliseconds(snapshot):.1f} ms")
        time_to_accuracy(shared / "datasets" / "chitchat-es", programs["-O2"], Path(folder))


if __name__ == "__main__":
    main()
