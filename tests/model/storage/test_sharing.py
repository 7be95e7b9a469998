from dataclasses import replace

import pytest

import dani_model as dani
from dani_model.registry import NETWORKS
from dani_model.storage.model_file import load_run
from dani_model.storage.sharing import share_run
from dani_model.training.snapshots import thin
from dani_model.training.trainer import Trainer, finish
from tests.weights import bytes_of


@pytest.mark.parametrize("network", NETWORKS)
def test_a_model_of_forty_rows_fits_an_email_unless_its_history_is_asked_for(network, tmp_path):
    words = [f"{a}{b}{c}" for a in ("ca", "lo", "pre", "mus") for b in "bcdfglmnrt" for c in ("ana", "eso", "illo")]
    pairs = [(" ".join(words[row::17]), " ".join(words[row::7])) for row in range(40)]
    model = dani.train(pairs, model=network, epochs=1)
    moments = (replace(model.run.snapshot, step=step) for step in range(model.run.snapshot.step + 1))
    model.run = replace(model.run, timeline=thin(tuple(moments)))
    model.save(tmp_path / "small.npz")
    model.save(tmp_path / "whole.npz", history=True)
    small, whole = (load_run(tmp_path / name) for name in ("small.npz", "whole.npz"))
    assert (tmp_path / "small.npz").stat().st_size < 5_000_000 and bytes_of(small) == bytes_of(model.run)
    assert (
        len(whole.timeline) == len(model.run.timeline)
        and whole.optimizer_memory.keys() == model.run.optimizer_memory.keys()
    )


def test_a_model_with_room_for_only_its_weights_still_trains_on(any_run, tmp_path, monkeypatch):
    monkeypatch.setattr("dani_model.storage.sharing.SHARED_BYTES", 1)
    share_run(any_run, tmp_path / "m.npz")
    run = load_run(tmp_path / "m.npz")
    assert (run.timeline, run.optimizer_memory) == ((run.snapshot,), {})
    trainer = Trainer(run)
    trainer.extend(2)
    assert finish(trainer).history.train[-1] < any_run.history.train[0] / 10
