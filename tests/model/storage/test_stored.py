"""The files in tests/stored were written by earlier code. Never write them again to make these tests pass."""

import json
from pathlib import Path

import pytest

import dani_model as dani
from dani_model.data.examples import Exchange
from dani_model.inference.generation import generate
from dani_model.storage.taught import TaughtFile
from dani_model.training.trainer import Trainer, finish
from tests.pets import PETS
from tests.stored.make import TAUGHT

STORED = Path(__file__).parents[2] / "stored"


@pytest.mark.parametrize("path", sorted(STORED.glob("*.npz")), ids=lambda path: path.name)
def test_a_stored_model_opens_whole_answers_as_it_did_and_trains_on(path):
    model = dani.load(path)
    for expected in json.loads(path.with_suffix(".json").read_bytes()):
        reply = model.ask(expected["question"]).reply
        assert (reply.text, reply.probability) == (expected["reply"], pytest.approx(expected["probability"], rel=1e-3))
    run = model.run
    assert (run.snapshot.corpus.train, run.snapshot.corpus.taught) == (PETS, (Exchange(*TAUGHT),))
    assert [moment.step for moment in run.timeline] == [0, len(run.history.train)] and run.optimizer_memory
    trainer = Trainer(run)
    trainer.extend(1)
    assert generate(finish(trainer).snapshot, TAUGHT[0]).text == TAUGHT[1]


def test_a_stored_taught_file_opens():
    assert TaughtFile(STORED / "taught-1.jsonl").read() == (
        Exchange(*TAUGHT),
        Exchange("¿Cuánto cuesta?", 'Cuesta "3,50 €".'),
    )
