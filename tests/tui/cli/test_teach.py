from pathlib import Path

import pytest

from dani_model.data.examples import Exchange
from dani_model.storage.library import library_for
from dani_model.storage.taught import preferable
from tests.command import dani
from tests.pets import HELD_OUT, PETS


def test_an_exchange_is_learnt_listed_and_undone(pets):
    before = dani("ask", "2-3", *pets, "--json").json
    outcome = dani("teach", "2-3", "-1", *pets, "--json").json
    assert outcome["learnt"] and outcome["probability_before"] == 0 < outcome["probability"]
    assert dani("ask", "2-3", *pets).out == "-1\n"
    assert dani("taught", *pets, "--json").lines == [{"question": "2-3", "answer": "-1"}]
    assert "Removed: 2-3 → -1" in dani("taught", "undo", *pets).err
    assert dani("ask", "2-3", *pets, "--json").json == before
    assert "nothing to undo" in dani("taught", "undo", *pets).mistake


def test_a_taught_question_is_no_longer_held_out_and_an_older_run_learns_it_too(pets):
    assert dani("teach", HELD_OUT[0].question, "Ronronea.", *pets, "--out", "m.npz").out.startswith("Learnt.")
    assert dani("evaluate", "--load", "m.npz", "--json").json["splits"]["validation"]["exchanges"] == len(HELD_OUT) - 1
    assert "taught since" in dani("runs", *pets, "--restore", 2).err
    assert dani("ask", HELD_OUT[0].question, *pets).out == "Ronronea.\n"


def test_exchanges_are_removed_by_number_exported_and_attached(pets, exam):
    library_for(pets[1]).teach(*PETS[:3])
    for mistaken in (["remove"], ["remove", 0], ["remove", 4], ["undo", 1], ["export"], ["export", exam]):
        assert dani("taught", *mistaken, *pets).mistake
    assert len(dani("taught", "remove", 2, *pets, "--json").lines) == 2
    assert dani("taught", "export", "mine.jsonl", *pets).status == 0
    with Path("mine.jsonl").open("a") as file:
        file.write('{"question": "a", "answer": ""}\n')
    attached = dani("taught", "attach", "mine.jsonl", "--data", exam, "--json")
    assert attached.lines == [PETS[0].as_json(), PETS[2].as_json()] and "Skipped 1" in attached.err


def test_after_the_data_moves_it_says_how_to_get_the_taught_exchanges_back(pets):
    library_for(pets[1]).teach(PETS[0])
    moved = ("--data", pets[1].rename("moved.jsonl"))
    assert "dani taught attach" in dani("taught", *moved).err
    assert dani("taught", "attach", *moved, "--json").lines == [PETS[0].as_json()]


def test_editing_opens_the_file_in_the_users_editor(pets, monkeypatch):
    monkeypatch.setenv("EDITOR", "any")
    monkeypatch.setattr("click.edit", lambda filename: Path(filename).write_text('{"question": "a", "answer": "b"}'))
    assert dani("taught", "edit", *pets).out.split() == ["1", "a", "→", "b"]
    monkeypatch.setattr("click.edit", lambda filename: Path(filename).write_text(""))
    assert not dani("taught", "edit", *pets).out and dani("taught", "restore", *pets).out.split()[1] == "a"


def test_a_model_of_plain_text_is_not_taught_and_nothing_is_recorded(exam):
    Path("names.txt").write_text("ana\nluis\n")
    dani("train", "--data", "names.txt", "--tokens", "letters", "--epochs", 1)
    assert "plain text" in dani("teach", "a", "b", "--data", "names.txt").mistake
    assert "plain text" in dani("taught", "attach", exam, "--data", "names.txt").mistake
    assert library_for("names.txt").taught() == ()


def test_every_removal_has_a_way_back(pets):
    library_for(pets[1]).teach(*PETS[:3])
    assert "dani taught restore" in dani("taught", "undo", *pets).err
    dani("taught", "remove", 1, *pets)
    assert dani("taught", "removed", *pets, "--json").lines == [PETS[0].as_json(), PETS[2].as_json()]
    assert dani("taught", "restore", 2, *pets, "--json").lines == [PETS[1].as_json(), PETS[2].as_json()]
    assert dani("taught", "restore", 2, *pets).mistake


def test_what_a_saved_model_came_with_is_listed_and_cannot_be_removed(pets):
    dani("teach", "a", "b", *pets, "--out", "m.npz")
    listed = dani("taught", "--load", "m.npz")
    assert listed.out.split() == ["1", "a", "→", "b"] and "Nothing" not in listed.err
    assert "part of the saved model" in dani("taught", "undo", "--load", "m.npz").mistake


def test_a_spreadsheet_of_taught_exchanges_keeps_them_as_text_and_attaches_whole(pets, exam):
    exchanges = library_for(pets[1]).teach(Exchange("¿Fórmula; sí?", "=1+1"), Exchange("-5 más 12", "007"))
    dani("taught", "export", "t.csv", *pets, "--lang", "es")
    assert Path("t.csv").read_text("utf-8").splitlines()[:2] == ["\ufeffpregunta;respuesta", '"¿Fórmula; sí?";\'=1+1']
    assert library_for(exam).attach(Path("t.csv")) == exchanges


@pytest.mark.parametrize(("name", "language"), [("t.csv", "en"), ("t.csv", "es"), ("t.tsv", "es"), ("t.jsonl", "en")])
def test_a_choice_comes_back_from_an_export_with_its_rejected_reply(pets, exam, name, language):
    choices = (preferable("hola", "Miau.", rejected) for rejected in ("Guau; guau.", "-1", "me quiero morir"))
    *exported, _ = library_for(pets[1]).teach(PETS[0], *choices)
    dani("taught", "export", name, *pets, "--lang", language)
    notes = []
    assert list(library_for(exam).attach(Path(name), notes)) == exported and not notes


def test_the_turns_before_a_choice_come_back_from_jsonl_and_a_spreadsheet_is_refused(pets, exam):
    choices = library_for(pets[1]).teach(preferable("¿Y el perro?", "Guau.", "Miau.", PETS[0].conversation))
    assert ".jsonl" in dani("taught", "export", "t.csv", *pets).mistake
    dani("taught", "export", "t.jsonl", *pets)
    assert library_for(exam).attach(Path("t.jsonl")) == choices
