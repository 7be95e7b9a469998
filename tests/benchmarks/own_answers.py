"""How many of a file's own answers come back with no options: python -m tests.benchmarks.own_answers SHARED_FOLDER

Every row is scored, held out or not, by the one scorer. Seconds are processor time for training.
"""

import time
from pathlib import Path
from random import Random

from dani_model.data.examples import Exchange
from dani_model.data.source import Source, corpus_of
from dani_model.evaluation.scores import evaluate
from dani_model.training.run import new_run
from dani_model.training.trainer import Trainer, finish
from tests.benchmarks.accuracy import faq, load
from tests.benchmarks.common import exchanges, parser_with_folder

SYLLABLES = [consonant + vowel for consonant in "bcdfglmnprstv" for vowel in "aeiou"]


def names(count, random):
    drawn = ("".join(random.choices(SYLLABLES, k=3)).title() for _ in range(2 * count))
    return list(dict.fromkeys(drawn))[:count]


def rooms(people, count, random):
    return tuple(
        Exchange(f"¿Dónde está {name}?", f"Sala {random.randint(1, count)}, ala {random.choice('ABCDEFGH')}.")
        for name in people
    )


def full_names(count, random):
    """No word belongs to one row alone."""
    firsts, lasts = names(count // 30, random), names(count // 12, random)
    return random.sample([f"{first} {last}" for first in firsts for last in lasts], count)


def repetitive(datasets, random):
    """Every third answer says one passage three times, with another ending each time."""
    rows = load("faq-100", datasets)[0].train
    return tuple(
        Exchange(question, " ".join(f"{' '.join(answer.split()[:14])} {end}." for end in names(3, random)))
        if row % 3 == 0
        else Exchange(question, answer)
        for row, (question, answer) in enumerate(rows)
    )


def asked(datasets, count):
    return [question for question, _ in exchanges(datasets / "support-es" / "train.jsonl")[:count]]


SETS = {
    "directory-4000": lambda _, random: rooms(names(4000, random), 200, random),
    "directory-10000": lambda _, random: rooms(names(10_000, random), 400, random),
    "few-rooms": lambda _, random: rooms(names(4000, random), 3, random),
    "full-names": lambda _, random: rooms(full_names(6000, random), 300, random),
    "extensions": lambda _, random: tuple(
        Exchange(f"Teléfono de {name}", f"Es el {random.randrange(10**6)}.") for name in names(5000, random)
    ),
    "faq-3": lambda datasets, _: faq(asked(datasets, 3), datasets, 16),
    "faq-250": lambda datasets, _: faq(asked(datasets, 250), datasets, 24),
    "faq-100": lambda datasets, _: load("faq-100", datasets)[0].train,
    "faq-550": lambda datasets, _: load("faq-550", datasets)[0].train,
    "repetitive": repetitive,
    "support-es": lambda datasets, _: exchanges(datasets / "support-es" / "train.jsonl"),
    "chitchat-es": lambda datasets, _: exchanges(datasets / "chitchat-es" / "train.jsonl"),
}


def main():
    parser = parser_with_folder(__doc__)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--model")
    arguments = parser.parse_args()
    print("| File | Rows | Held out | Network | Preset | Right % | Dani says % | Seconds |\n" + "|---" * 8 + "|")
    for name in arguments.sets:
        rows, began = SETS[name](arguments.shared / "datasets", Random(1)), time.process_time()
        choices = {"model": arguments.model} if arguments.model else {}
        run = finish(Trainer(new_run(corpus_of(name, rows), choices, Source((Path(name),)))))
        seconds, snapshot = time.process_time() - began, run.snapshot
        cells = name, len(rows), len(snapshot.corpus.validation), snapshot.name, snapshot.settings.preset
        shares = (f"{100 * share:.1f}" for share in (evaluate(snapshot, rows).exact_reply, run.recall.share))
        print("|", " | ".join(map(str, (*cells, *shares, round(seconds)))), "|", flush=True)


if __name__ == "__main__":
    main()
