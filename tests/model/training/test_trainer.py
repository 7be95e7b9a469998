import gc
import weakref

import numpy as np
import pytest

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Exchange
from dani_model.inference.generation import generate
from dani_model.messages import DaniError
from dani_model.storage.model_file import load_run, save_run
from dani_model.training import snapshots
from dani_model.training.learner import replay
from dani_model.training.run import new_run
from dani_model.training.trainer import Trainer, divergence, finish
from tests.pets import HELD_OUT, PETS
from tests.weights import bytes_of

TAUGHT = Exchange("¿Qué hace la vaca?", "La vaca muge.")
SMALL = {"classic": {}, "transformer": {"width": 16, "heads": 2, "layers": 1, "pairs": 16}}


def trainer(model="classic", **choices):
    chosen = {"model": model, "epochs": 4, "batch": 8, "optimizer": "sgd", "rate": 0.5, **SMALL[model], **choices}
    return Trainer(new_run(Corpus("pets", PETS, HELD_OUT), chosen))


@pytest.mark.parametrize("model", SMALL)
@pytest.mark.parametrize(("optimizer", "rate"), [("sgd", 0.5), ("adamw", 0.02)])
def test_one_seed_gives_the_same_weights_interrupted_or_not(tmp_path, monkeypatch, model, optimizer, rate):
    monkeypatch.setattr("dani_model.training.trainer.drill_schedule", lambda *_: (6, 0.2))  # short, so they repeat

    def course(pause):
        training = pause(trainer(model, optimizer=optimizer, rate=rate))
        for steps, then in [(1, None), (4, None), (2, "teach"), (3, None), (9, None), (99, "extend"), (2, None)]:
            training.advance(steps)
            training = pause(training)
            if then == "teach":
                training.teach((TAUGHT,))
            elif then == "extend":
                training.extend(2)
        return finish(training)

    def through_a_file(training):
        save_run(training.run(), tmp_path / "run.npz")
        return Trainer(load_run(tmp_path / "run.npz"))

    unbroken, resumed = course(lambda training: training), course(through_a_file)
    assert unbroken.finished and unbroken.snapshot.corpus.taught == (TAUGHT,)
    assert bytes_of(resumed) == bytes_of(unbroken)
    assert resumed.history.train.tolist() == unbroken.history.train.tolist()


def test_another_seed_gives_other_weights():
    first, again, other = (bytes_of(finish(trainer(seed=seed))) for seed in (1, 1, 2))
    assert first == again != other


def test_a_replay_arrives_at_the_same_weights():
    training = trainer()
    training.advance(5)
    training.teach((TAUGHT,))
    training.advance(5)
    moment = training.run().snapshot
    learner = replay(moment)
    learner.learn(moment.step, lambda _: None)
    assert all((weight == moment.network.weights[name]).all() for name, weight in learner.network.weights.items())


def test_a_published_run_does_not_change_as_training_goes_on():
    training = trainer()
    training.advance(3)
    early = training.run()
    before = bytes_of(early), early.history.train.tolist()
    finish(training)
    assert (bytes_of(early), early.history.train.tolist()) == before


def test_teaching_adds_new_words_and_the_network_itself_says_them(any_run):
    training = Trainer(any_run)
    training.teach((TAUGHT,))
    taught = finish(training).snapshot
    assert generate(taught, TAUGHT.question).text == TAUGHT.answer
    assert generate(taught, PETS[0].question).text == PETS[0].answer
    assert "muge" not in any_run.snapshot.vocabulary.ids


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("model", SMALL)
@pytest.mark.parametrize(("optimizer", "rate"), [("sgd", 1e4), ("sgd", 1e30), ("adamw", 1e30)])
def test_divergence_stops_training_keeps_finite_weights_and_suggests_a_lower_rate(tmp_path, model, optimizer, rate):
    save_run(finish(trainer(model, optimizer=optimizer, rate=rate)), tmp_path / "run.npz")
    run = load_run(tmp_path / "run.npz")
    assert run.diverged and not run.finished
    assert all(np.isfinite(weight).all() for weight in run.snapshot.network.weights.values())
    assert divergence(run.snapshot).note.details["rate"] < rate
    with pytest.raises(DaniError, match="diverged"):
        Trainer(run).extend(1)


@pytest.mark.parametrize("moments", [0.5, 1, 5.5])
def test_the_timeline_stays_within_its_bytes_and_keeps_both_ends(monkeypatch, moments):
    training = trainer(epochs=20)
    budget = moments * training.run().snapshot.nbytes
    monkeypatch.setattr(snapshots, "TIMELINE_BYTES", budget)
    run = finish(training)
    steps = [moment.step for moment in run.timeline]
    assert sum(moment.nbytes for moment in run.timeline) <= budget
    assert len(steps) == int(moments)
    assert steps[-1:] == [60] * (moments >= 1) and (0 in steps) == (moments >= 2)


def test_replies_keep_the_data_of_only_the_last_three_runs_alive():
    pins, kept = snapshots.Pins(), []
    for _ in range(5):
        snapshot = new_run(Corpus("pets", tuple(each for each in PETS)), {}).snapshot
        pins.pin(snapshot)
        kept.append(weakref.ref(snapshot))
    gc.collect()
    assert [each() is not None for each in kept] == [False, False, True, True, True]
