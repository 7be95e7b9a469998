"""What the model's benchmarks share: where the data is, and the options that the manual documents."""

import argparse
from pathlib import Path

from dani_model.corpus.readers import ReadOptions, read

# Whole words only, none of them hidden: in these tasks every word and its place decide the reply.
EXACT_READING = {"dropout": 0.0, "piece_dropout": 0.0, "ngram": 0, "pairs": 0}
OPTIONS = {
    ("scan", "transformer"): {**EXACT_READING, "epochs": 10, "rate": 0.005, "weight_decay": 0.1, "batch": 32},
    ("babi-4", "transformer"): {**EXACT_READING, "epochs": 60, "rate": 0.003, "weight_decay": 1.0},
    ("names", "transformer"): {"tokens": "letters"},
    ("names", "classic"): {"tokens": "letters"},
}
QUICK_CLASSIC = {
    "optimizer": "adamw",
    "rate": 0.03,
    "epochs": 5,
    "batch": 32,
    "dropout": 0.0,
    "embedding": 48,
    "window": 2,
    "hidden": 32,
}


def parser_with_folder(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("shared", type=Path, help="the folder that holds datasets/ and baseline/")
    return parser


def exchanges(path):
    return read(path, ReadOptions()).exchanges
