from dataclasses import replace

import numpy as np
import pytest

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Exchange
from dani_model.evaluation.curve import read_curve
from dani_model.training.run import new_run
from dani_model.training.trainer import Trainer, finish

ROWS = tuple(Exchange(f"q{number}", f"a{number} b{number}") for number in range(12))
AGREES = Corpus("c", ROWS, tuple(Exchange(f"{question} pues", answer) for question, answer in ROWS))
CONTRADICTS = Corpus("c", ROWS, tuple(Exchange(f"q{n} pues", f"a{n + 1} b{n}") for n in range(11)))


def trainer(corpus, **choices):
    return Trainer(
        new_run(corpus, {"optimizer": "adamw", "rate": 0.02, "batch": 12, "dropout": 0.0, "epochs": 200, **choices})
    )


@pytest.mark.parametrize(
    ("corpus", "choices", "verdict", "advice"),
    [
        (AGREES, {}, "flat", "add examples"),
        (Corpus("c", ROWS), {}, "flat", "validation split"),
        (AGREES, {"rate": 1e-7}, "flat", "higher rate"),
        (AGREES, {"rate": 0.002}, "still learning", "more epochs"),
        (Corpus("c", ROWS), {"rate": 0.002}, "still learning", "more epochs"),
        (AGREES, {"epochs": 3}, "still learning", "more epochs"),
        (CONTRADICTS, {}, "overfitting", "fewer epochs"),
        (AGREES, {"rate": 1e6}, "diverged", "lower rate"),
    ],
)
def test_a_real_run_gets_its_verdict(corpus, choices, verdict, advice):
    reading = read_curve(finish(trainer(corpus, **choices)))
    assert reading.verdict == verdict and advice in str(reading.advice)


def test_a_run_under_way_is_left_to_finish():
    training = trainer(AGREES, rate=0.002)
    assert read_curve(training.run()).verdict == "untrained"
    training.advance(steps=120)
    assert str(read_curve(training.run()).advice) == "Let it finish training."


def test_a_loss_that_jumps_about_asks_for_a_lower_rate():
    run = finish(trainer(Corpus("c", ROWS)))
    noisy = replace(run, history=replace(run.history, train=np.resize([3.0, 4.0], 200)))
    assert "lower rate" in str(read_curve(noisy).advice)


def test_teaching_does_not_change_the_reading():
    training = trainer(AGREES)
    before = read_curve(finish(training))
    training.teach((Exchange("nuevo", "algo distinto"),))
    assert repr(read_curve(finish(training))) == repr(before)
