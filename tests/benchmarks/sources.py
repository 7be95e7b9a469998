"""Are the sources causal, and how soon do they come? python -m tests.benchmarks.sources SHARED_FOLDER [NETWORK]

For 20 test questions picked at random, the token that the network was least sure of is proved as the app would.
That trains 60 times, so smaller settings can follow the network, such as `epochs=2`.
"""

import random
import statistics
import sys
import time
from pathlib import Path

from dani_model import train
from dani_model.explain.prediction import predict
from dani_model.explain.sources import prove, sources, suspects
from dani_model.inference.generation import generate

QUESTIONS = 20


def doubted(snapshot, question):
    reply = generate(snapshot, question)
    return predict(snapshot, reply, min(range(len(reply.tokens)), key=lambda index: reply.tokens[index].probability))


def slowest_sources(snapshot, questions):
    """Over every token of each reply: a full stop is in all the exchanges, and so costs most."""
    seconds = []
    for reply in (generate(snapshot, question) for question in questions):
        for index in range(len(reply.tokens)):
            began = time.perf_counter()
            sources(predict(snapshot, reply, index))
            seconds.append(time.perf_counter() - began)
    return max(seconds)


def main(shared, network="classic", *settings):
    chosen = {name: int(value) for name, value in (each.split("=") for each in settings)}
    snapshot = train(model=network, **chosen).run.snapshot
    alone = [each for each in snapshot.corpus.test if not each.history]
    questions = [each.question for each in random.Random(0).sample(alone, QUESTIONS)]
    print(f"slowest sources, bundled: {slowest_sources(snapshot, questions[:5]):.2f} s", flush=True)
    large = train(Path(shared, "datasets/chitchat-es/train-large.jsonl"), model=network, epochs=1).run.snapshot
    print(f"slowest sources, chitchat-es large: {slowest_sources(large, questions[:5]):.2f} s", flush=True)
    proofs = []
    for question in questions:
        prediction = doubted(snapshot, question)
        proofs.append(proof := prove(prediction, suspects(prediction)))
        print(proof, question, flush=True)
    wins = sum(proof.without_sources < min(proof.without_random, proof.original) for proof in proofs)
    lost = [
        statistics.mean(proof.original - getattr(proof, run) for proof in proofs)
        for run in ("without_sources", "without_random")
    ]
    print(
        f"lower without the sources in {wins} of {QUESTIONS}; mean loss {lost[0]:.3f} against {lost[1]:.3f} at random"
    )
    harder = [proof.without_sources < proof.without_lowest for proof in proofs if proof.lowest]
    print(f"lower than without the lowest ranked that have the token in {sum(harder)} of {len(harder)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
