import re
from dataclasses import replace
from pathlib import Path

import pytest

from dani_model.data.remarks import Remark
from dani_model.storage.model_file import load_run, save_run
from dani_model.storage.notes import name_of, worded
from dani_model.storage.schema import StoredNote
from dani_model.training.run import new_run

VERSION_1 = (Path(__file__).parents[2] / "stored" / "notes-1.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize("template", VERSION_1)
def test_every_note_of_version_1_opens_as_one_of_todays(template):
    details = dict.fromkeys(re.findall(r"\{(\w+)\}", template), "77")
    note = worded(StoredNote(template, {}), details)
    assert name_of(note)
    assert str(note).count("77") == len(details)


def test_a_stored_note_follows_its_rewording(classic_run, tmp_path, monkeypatch):
    corpus = replace(classic_run.snapshot.corpus, notes=(Remark.IN_FILE(file="a.csv", note=Remark.NO_REPLY()),))
    save_run(new_run(corpus, {"epochs": 1}), tmp_path / "a.npz")
    monkeypatch.setattr(Remark.NO_REPLY.value, "template", "Nobody answers.")
    assert str(load_run(tmp_path / "a.npz").snapshot.corpus.notes[0]) == "a.csv: Nobody answers."


def test_a_name_from_a_later_version_keeps_its_english():
    assert str(worded(StoredNote("Read {count}.", {}, "NOT_YET"), {"count": 2})) == "Read 2."
