import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dani_model.data.examples import Exchange
from dani_model.data.source import Source
from dani_model.storage.library import library_for
from dani_model.training.trainer import Trainer, finish
from dani_tui.cli import main
from dani_tui.exports.recipe import recipe
from tests.pets import PETS


@pytest.fixture(autouse=True, scope="module")
def for_a_posix_shell():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("dani_tui.exports.recipe.WINDOWS", False)
        yield


@pytest.mark.parametrize("model", ["classic", "transformer"])
def test_the_commands_give_the_same_weights_on_another_machine(model, tmp_path, monkeypatch):
    data = tmp_path / "private" / "-it's $mine.csv"
    data.parent.mkdir()
    data.write_text("n;lo dicho;la duda\n" + "".join(f"1;{a};{q}\n" for q, a in PETS), encoding="utf-8")
    naming = ["train", "--data", str(data), "--model", model]
    main([*naming, "--question-column", "la duda", "--answer-column", "2", "--epochs", "2", "--seed", "7"])
    main([*naming, "--resume", "--epochs", "1"])
    original = library_for(data, model).current().run
    steps = recipe(original)
    assert len(steps.commands) == 3 and "private" not in repr(steps)

    copy = shutil.copy(data, tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DANI_HOME", str(tmp_path / "elsewhere"))
    assert [main(shlex.split(command)[1:]) for command in steps.commands] == [0, 0, 0]
    repeated = library_for(copy, model).current().run.snapshot.network.weights
    assert all(np.array_equal(repeated[name], each) for name, each in original.snapshot.network.weights.items())


@given(st.text("a ñ'\"$`;&*#!~-", min_size=1, max_size=12))
def test_a_file_name_survives_the_shell_without_its_folder(classic_run, name):
    words = shlex.split(recipe(replace(classic_run, source=Source((Path("/home/someone") / name,)))).commands[0])
    assert words[2] == "--data" and words[3] in (name, f"./{name}") and not words[3].startswith(("-", "~"))


def test_two_files_of_one_name_are_told_apart(classic_run):
    steps = recipe(replace(classic_run, source=Source((Path("a/x.csv"),), test=Path("b/x.csv"))))
    assert "--test test-x.csv" in steps.commands[0] and "call the test file test-x.csv" in steps.caveats[1]


def test_it_owns_up_to_what_the_commands_leave_out(classic_run):
    assert recipe(classic_run).commands == [] and "did not come from a file" in recipe(classic_run).caveats[0]
    trainer = Trainer(replace(classic_run, source=Source((Path("pets.csv"),))))
    trainer.teach((Exchange("hola", "El gato."),))
    assert "before the end" in recipe(trainer.run()).caveats[-1]
    trainer.extend(1)
    steps = recipe(finish(trainer))
    assert "figures will differ" in steps.caveats[-1] and not any("--resume" in each for each in steps.commands)
