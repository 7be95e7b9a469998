"""Which replies are flagged as guesses: python -m tests.benchmarks.guesses SHARED_FOLDER [--models FOLDER]

near-misses.txt is model-written: questions that resemble the bundled corpus but that it cannot answer.
None of the questions below played any part in choosing the flag's constants.
"""

import tempfile
import time
from pathlib import Path

import dani_model
from dani_model.data.examples import Exchange
from dani_model.inference.chat import answer
from tests.benchmarks.common import exchanges, parser_with_folder

NEAR_MISSES = Path(__file__).with_name("near-misses.txt")


def main():
    parser = parser_with_folder(__doc__)
    parser.add_argument("--models", type=Path, help="a folder in which to keep the trained models between runs")
    parser.add_argument("--networks", nargs="+", default=["classic", "transformer", "gpt"])
    arguments = parser.parse_args()
    folder = arguments.shared / "datasets" / "support-es"
    intents = exchanges(folder / "test.jsonl")
    one_each = {each.answer: tuple(each) for each in reversed(exchanges(folder / "train.jsonl"))}
    unanswerable = {
        "off topic": [each for each in intents if each.answer.startswith("support")],
        "near misses": [Exchange(line, "") for line in NEAR_MISSES.read_text(encoding="utf-8").splitlines()],
    }
    with tempfile.TemporaryDirectory() as scratch:
        kept = arguments.models or Path(scratch)
        for network in arguments.networks:
            model = trained(kept / f"bundled-{network}.npz", None, network)
            began = time.process_time()
            answer(model, "hola, me llamo Ximena")
            print(f"{network}, first answer: {time.process_time() - began:.2f} s")
            show(f"{network}, bundled test", model, model.corpus.test)
            for name, cases in unanswerable.items():
                show(f"{network}, {name}", model, cases)
            if network != "gpt":
                model = trained(kept / f"one-{network}.npz", list(one_each.values())[::-1], network)
                show(f"{network}, support-es with one phrasing each", model, intents)


def trained(path, pairs, network):
    if not path.exists():
        dani_model.train(pairs, model=network).save(path)
    return dani_model.load(path).language_model


def show(name, model, cases):
    answers = [answer(model, each.question, history=each.history, neural_only=True) for each in cases]
    flags = {"wrong": [], "right": [], "all": [not each.familiar for each in answers]}
    for case, given in zip(cases, answers, strict=True):
        flags["right" if given.text == case.answer else "wrong"].append(not given.familiar)
    shares = (f"{kind} {sum(of)} of {len(of)} ({sum(of) / len(of):.1%})" for kind, of in flags.items() if of)
    print(f"{name}, flagged: {', '.join(shares)}", flush=True)


if __name__ == "__main__":
    main()
