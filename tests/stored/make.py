"""Saves a small model in today's format, for later releases to keep reading: python -m tests.stored.make transformer

Run it once for each network whenever the format's version rises. The files of earlier versions stay.
"""

import json
import sys
from dataclasses import replace
from pathlib import Path

import dani_model as dani
from dani_model.storage.model_file import VERSION
from tests.pets import PETS, QUICK

SMALL = {"classic": {"embedding": 4, "hidden": 12, "window": 3}, "transformer": {"pairs": 16}}
TAUGHT = ("¿Qué hace el ñu?", "Muge a las 8:30.")


def main(network):
    path = Path(__file__).with_name(f"{network}-{VERSION}.npz")
    model = dani.train(PETS, model=network, **{**QUICK[network], **SMALL[network]})
    model.teach(*TAUGHT)
    model.run = replace(model.run, timeline=(model.run.timeline[0], model.run.snapshot))
    model.save(path)
    said = [model.ask(question) for question in (PETS[0].question, TAUGHT[0], "sonidos del gatito")]
    rows = [
        {"question": each.reply.question, "reply": each.text, "probability": each.reply.probability} for each in said
    ]
    path.with_suffix(".json").write_text(json.dumps(rows, ensure_ascii=False, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1])
