"""Text and the three stages: python -m tests.benchmarks.stages SHARED_FOLDER [--only PART ...] [--load MODEL]

Default settings, but for the race to nanoGPT's score. About 12 minutes in all. Run it on an idle machine.
"""

import json
import math
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import mean

import dani_model
from dani_model.data.assistant_data import assistant_data
from dani_model.data.generators import stages, stories
from dani_model.data.source import Source
from dani_model.evaluation.stage_effects import overdone, stage_scores
from dani_model.inference.generation import generate, greedy_replies
from dani_model.inference.sampling import Sampling
from dani_model.networks.loss import teacher_force
from dani_model.storage.model_file import load_run
from dani_model.storage.taught import preferable
from dani_model.training.assistant import three_stages
from dani_model.training.preparation import encode
from dani_model.training.run import new_run
from dani_model.training.stages import phase_ends, rewound
from dani_model.training.trainer import Trainer, finish
from tests.benchmarks.common import parser_with_folder

NANOGPT_BITS = 2.74
RACE = {"layers": 1, "width": 32, "heads": 1, "context": 16, "batch": 128, "epochs": 1, "rate": 0.03}
DRAWN = Sampling(1.0)  # the network's own probabilities


def show(measure, value):
    print(f"| {measure} | {value} |", flush=True)


def facts(model, split):
    cases = stages.fact_cases(split)
    return 100 * mean(
        stages.bare(reply) == case.answer for reply, case in zip(greedy_replies(model, cases), cases, strict=True)
    )


def story_figures(model, split, sampling=Sampling()):  # noqa: B008
    text, exchanges, _ = assistant_data()
    known = " ".join(each.text for each in (*text.train, *exchanges.train))
    rng = Random(0)
    told = [(generate(model, request, sampling, rng).text, name) for request, name in stages.story_cases(split)]
    kept = 100 * mean(stories.keeps_character(*each) for each in told)
    return kept, 100 * mean(stories.is_new(*each, known) for each in told)


def manner(model, split, draws=4):
    rng = Random(0)
    return 100 * mean(
        stages.is_warm(generate(model, prompt, DRAWN, rng).text) for prompt in stages.manner_prompts(split) * draws
    )


def choices_in_chat(run, count=20):
    """As a user would: two replies are drawn, and the warm one is chosen whenever just one is."""
    rng, trainer, slowest = Random(0), Trainer(run), 0.0
    for prompt, *_ in stages.preferences(count=count):
        model = trainer.run(resumable=False).snapshot
        replies = {stages.is_warm(text): text for text in (generate(model, prompt, DRAWN, rng).text for _ in range(6))}
        if len(replies) == 2:
            began = time.perf_counter()
            trainer.teach((preferable(prompt, replies[True], replies[False]),))
            trainer.advance()
            slowest = max(slowest, time.perf_counter() - began)
    return trainer.run(), slowest


def assistant(arguments):
    split = arguments.split
    if arguments.load:
        run = load_run(arguments.load)
    else:
        began, trainer, marks = time.perf_counter(), Trainer(three_stages({})), []
        for phase in trainer.run().snapshot.phases:
            trainer.advance(steps=phase.stop - phase.opening.start)
            marks.append(time.perf_counter() - began)
        run = trainer.run()
        show(
            "All three stages",
            f"{marks[2]:.0f} s: {marks[0]:.0f}, {marks[1] - marks[0]:.0f}, {marks[2] - marks[1]:.1f}",
        )
    _, tuned, preferred = (end for _, end in phase_ends(run))
    chosen, slowest = choices_in_chat(rewound(run, tuned))
    show("Choices made in the chat; the slowest to learn", f"{len(chosen.snapshot.corpus.taught)}; {slowest:.1f} s")
    models = {"fine-tuned": tuned, "20 preferences": preferred, "choices": chosen.snapshot, "overdone": overdone(run)}
    for name, model in models.items():
        show(f"{name}: facts only read; facts asked", f"{facts(model, split):.0f} %; {facts(model, 'train'):.0f} %")
        show(
            f"{name}: stories that keep the character; that are new",
            "{:.0f} %; {:.0f} %".format(*story_figures(model, split)),
        )
        show(f"{name}: held-out prompts in the warm manner", f"{manner(model, split):.0f} %")
    show(
        "Bits per character after each stage", ", ".join(f"{each.bits_per_character:.2f}" for each in stage_scores(run))
    )
    unmixed = finish(Trainer(three_stages({"mix": 0.0}, earlier=run)))
    show(
        "The same with no old text mixed in",
        ", ".join(f"{each.bits_per_character:.2f}" for each in stage_scores(unmixed)),
    )
    show("Facts only read, with no old text mixed in", f"{facts(phase_ends(unmixed)[1][1], split):.0f} %")
    epochs = dict(tuned.phase.opening.changes)["epochs"]
    alone = finish(Trainer(new_run(assistant_data()[1], {**tuned.settings.as_choices(), "epochs": epochs}))).snapshot
    show(
        "With no pre-training: facts only read; facts asked",
        f"{facts(alone, split):.0f} %; {facts(alone, 'train'):.0f} %",
    )


def command(*words):
    """What `dani train --json` prints, and the seconds that the whole command took."""
    with tempfile.TemporaryDirectory() as home:
        began, line = time.perf_counter(), [sys.executable, "-m", "dani_tui", "train", "--json", *map(str, words)]
        printed = subprocess.run(line, env={**os.environ, "DANI_HOME": home}, check=True, capture_output=True).stdout
        return json.loads(printed), time.perf_counter() - began


def nanogpt(arguments):
    peer = json.loads(subprocess.check_output([sys.executable, arguments.shared / "baseline/nanogpt/run"]))
    show("nanoGPT on Tiny Shakespeare", f"{peer['loss'] / math.log(2):.2f} bits in {peer['seconds']:.0f} s of steps")
    arguments.peer_seconds = peer["seconds"]


def shakespeare(arguments):
    file, peer = arguments.shared / "datasets/text/shakespeare.txt", getattr(arguments, "peer_seconds", None)
    for name, settings in (("defaults", {}), (f"the race to {NANOGPT_BITS}", RACE)):
        result, whole = command("--data", file, *(f"--{key}={value}" for key, value in settings.items()))
        seconds = result["seconds"]
        beside = f"; {seconds / peer:.2f} of nanoGPT's time, or {peer / seconds:.1f}x sooner" if peer else ""
        bits = result["validation_bits_per_character"]
        show(f"Tiny Shakespeare, {name}", f"{bits:.3f} bits in {seconds:.1f} s ({whole:.1f} s in all){beside}")


def quijote(arguments):
    text = (arguments.shared / "datasets/text/quijote.txt").read_text("utf-8")
    with tempfile.TemporaryDirectory() as folder:
        for size in (50_000, 250_000, len(text)):
            (file := Path(folder, "text.txt")).write_text(text[:size], "utf-8")
            result, _ = command("--data", file)
            bits = result["validation_bits_per_character"]
            show(f"Don Quijote, {size:,} characters", f"{bits:.3f} bits in {result['seconds']:.0f} s")


def names(arguments):
    run = dani_model.train(arguments.shared / "datasets/text/names.txt").run
    loss = teacher_force(run.snapshot.network, encode(run.snapshot.corpus.validation, run.snapshot.network)).loss
    show("Names, loss per letter", f"{loss:.3f} in {run.seconds:.0f} s")


def large_text(shared, size=20_000_000):
    """Two books, over and over with their letters exchanged, so that each copy brings words of its own."""
    text = "".join((shared / f"datasets/text/{name}.txt").read_text("utf-8") for name in ("quijote", "shakespeare"))
    letters = "bcdfglmnprst"
    turned = (text.translate(str.maketrans(letters, letters[turn:] + letters[:turn])) for turn in range(7))
    return "".join(turned).encode()[:size].decode(errors="ignore")


def large(arguments):
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "large.txt")).write_text(large_text(arguments.shared), "utf-8")
        code = f"from tests.benchmarks.stages import first_steps; first_steps({str(file)!r})"
        subprocess.run([sys.executable, "-c", code], check=True)


def first_steps(file):
    import resource

    began = time.perf_counter()
    trainer = Trainer(new_run(Source((Path(file),)).stamped().read(), {}))
    trainer.advance(steps=1)
    seconds, used = time.perf_counter() - began, time.process_time()
    trainer.advance(steps=50)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    show("A 20 MB text, to its first step", f"{seconds:.1f} s ({used:.1f} s of processor time), {peak:.0f} MB")


PARTS = {each.__name__: each for each in (assistant, nanogpt, shakespeare, quijote, names, large)}


def main():
    parser = parser_with_folder(__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--load", type=Path, help="a model of the three stages, with its history")
    parser.add_argument("--split", choices=("validation", "test"), default="test", help="tune on validation only")
    arguments = parser.parse_args()
    print("| Measure | Result |\n|---|---|", flush=True)
    for name in arguments.only:
        PARTS[name](arguments)


if __name__ == "__main__":
    main()
