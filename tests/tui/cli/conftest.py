from dataclasses import replace

import pytest

from dani_model.storage.sharing import share_run
from dani_model.storage.taught import as_lines
from tests.pets import HELD_OUT


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def pets(kept, classic_run, pets_file):
    """The options that name a trained model."""
    kept(replace(classic_run, timeline=()))
    return "--data", pets_file


@pytest.fixture
def saved(any_run, tmp_path):
    share_run(replace(any_run, timeline=()), tmp_path / "saved.npz")
    return "--load", tmp_path / "saved.npz"


@pytest.fixture
def exam(tmp_path):
    (tmp_path / "exam.jsonl").write_text(as_lines(HELD_OUT[:5]), encoding="utf-8")
    return tmp_path / "exam.jsonl"


@pytest.fixture
def small_bundle(tmp_path, monkeypatch, pets_file):
    """Stands in for the bundled files, which take seconds to train on."""
    folder = tmp_path / "bundle"
    folder.mkdir()
    (folder / "train.jsonl").write_bytes(pets_file.read_bytes())
    for name, exchanges in (("validation", HELD_OUT[::2]), ("test", HELD_OUT[1::2])):
        (folder / f"{name}.jsonl").write_text(as_lines(exchanges), encoding="utf-8")
    monkeypatch.setattr("dani_model.data.source.BUNDLED", folder)
