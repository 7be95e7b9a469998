"""What the model's benchmarks share: where the data is, and the options that the manual documents."""

import argparse
from pathlib import Path

from dani_model.data.readers import ReadOptions, read

# Whole words only, none of them hidden: in these tasks every word and its place decide the reply.
EXACT_READING = {"dropout": 0.0, "piece_dropout": 0.0, "ngram": 0, "pairs": 0, "heads": 8, "rate": 0.003}
LETTERS = {"tokens": "letters", "optimizer": "adamw", "batch": 64, "rate": 0.004}
OPTIONS = {
    ("scan", "transformer"): {**EXACT_READING, "epochs": 16, "weight_decay": 0.1, "batch": 32},
    ("babi-4", "transformer"): {**EXACT_READING, "epochs": 120, "weight_decay": 1.0, "layers": 3},
    ("names", "transformer"): {**LETTERS, "epochs": 20, "weight_decay": 0.2, "layers": 4},
    ("names", "classic"): {**LETTERS, "epochs": 60, "weight_decay": 0.05, "embedding": 24, "hidden": 256},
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
