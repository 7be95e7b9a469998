import signal
from pathlib import Path

import pytest

from dani_model.storage.model_file import load_run
from dani_model.training.trainer import Trainer
from tests.command import dani
from tests.pets import HELD_OUT
from tests.weights import bytes_of


def weights(outcome):
    return bytes_of(load_run(Path(outcome.json["path"])))


def test_its_json_has_every_promised_field(pets_file, exam):
    done = dani("train", "--data", pets_file, "--validation", exam, "--epochs", 3, "--out", "new/m.npz", "--json").json
    history = load_run(Path(done["path"])).history
    assert (done["path"], done["epochs"]) == (str(Path("new/m.npz").resolve()), 3) and done["seconds"] > 0
    assert (done["train_loss"], done["validation_loss"]) == (history.train_loss, history.validation[-1][1])


def test_a_model_is_trained_on_first_need_and_again_when_its_data_changes(tmp_path):
    for reply in ("Buenas.", "Hola."):
        Path("faq.csv").write_text(f"pregunta,respuesta\nhola,{reply}\n", encoding="utf-8")
        first, second = (dani("ask", "--data", "faq.csv", "hola") for _ in range(2))
        assert first.out == second.out == reply + "\n" and "Training" in first.err and not second.err


def test_the_articles_line_trains_and_evaluates_with_no_screen(small_bundle):
    outcome = dani("--train", "--epochs", 180, "--seed", 42, "--evaluate", "--batch", 24, "--rate", 1)
    assert outcome.status == 0 and "Trained 180 epochs" in outcome.out and "%" in outcome.out
    assert dani("--train", "--epochs", 1, "--evaluate", "--json").json["split"] == "test"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_is_kept_and_resumes_to_the_same_weights(pets_file, monkeypatch, number):
    train, advance = ("train", "--data", pets_file, "--json"), Trainer.advance
    unbroken = weights(dani(*train, "--epochs", 3))
    with monkeypatch.context() as patched:
        patched.setattr(Trainer, "advance", lambda self, **_: (advance(self, 5), signal.raise_signal(number)))
        stopped = dani(*train, "--epochs", 3)
    assert stopped.status == 130 and "--resume" in stopped.err
    assert [run["finished"] for run in dani("runs", *train[1:]).lines] == [False, True]
    assert weights(dani(*train, "--resume")) == unbroken


def test_divergence_is_an_error_that_writes_no_file_and_leaves_the_model_in_use(pets):
    before, outcome = dani("ask", "gato", *pets), dani("train", *pets, "--rate", 1e9, "--out", "m.npz")
    assert (outcome.status, outcome.out) == (1, "") and "lower rate" in outcome.err
    assert dani("ask", "gato", *pets) == before and not Path("m.npz").exists()


def test_training_from_a_saved_model_leaves_it_alone(saved):
    contents, trained = saved[1].read_bytes(), load_run(saved[1]).snapshot.epoch
    assert dani("train", *saved, "--epochs", 1, "--json").json["epochs"] == 1
    assert dani("train", *saved, "--resume", "--epochs", 1, "--json").json["epochs"] == trained + 1
    assert "own inputs" in dani("train", *saved, "--out", saved[1], "--force").mistake
    assert saved[1].read_bytes() == contents


def test_out_replaces_a_copy_of_a_kept_run_another_file_only_by_force_and_never_the_data(pets_file, exam):
    train = ("train", "--data", pets_file, "--epochs", 1, "--out")
    assert "own inputs" in dani(*train, pets_file.name, "--force").mistake
    assert "own inputs" in dani(*train, exam, "--force", "--test", exam).mistake
    assert "folder" in dani(*train, ".", "--force").mistake
    assert "already exists" in dani(*train, exam).mistake
    assert dani(*train, exam, "--force").status == dani(*train, exam).status == 0


def test_evaluation_gives_fractions_and_a_test_file_changes_no_model(pets, exam):
    for command in ("evaluate", "--evaluate"):
        card = dani(command, *pets, "--test", exam, "--json").json
        assert (card["split"], card["splits"]["test"]["exchanges"]) == ("test", 5)
        assert card["loss"] > 0 and 0 <= card["exact_reply"] <= card["next_token_accuracy"] <= 1
    assert len(dani("runs", *pets, "--json").lines) == 1


def test_with_no_data_file_the_reading_options_are_the_test_files(saved):
    Path("exam.csv").write_text(f"a,b,c\nx,{HELD_OUT[0].answer},{HELD_OUT[0].question}\n", encoding="utf-8")
    columns = ("--question-column", "c", "--answer-column", "b")
    assert (
        dani("evaluate", *saved, "--test", "exam.csv", *columns, "--json").json["splits"]["test"]["seen_replies"] == 1
    )


def test_a_model_is_no_data_and_plain_text_is_no_test_of_questions(saved):
    Path("names.txt").write_text("ana\nluis\n")
    assert "--load" in dani("ask", "--data", saved[1], "hola").mistake
    outcome = dani("evaluate", *saved, "--test", "names.txt")
    assert (outcome.status, outcome.out) == (1, "") and "own kind" in outcome.err


def test_with_nothing_held_out_the_scores_are_null_and_say_why(pets_file):
    card = dani("--evaluate", "--data", pets_file, "--epochs", 1, "--json").json
    assert card["loss"] is card["next_token_accuracy"] is card["exact_reply"] is None and card["reason"]


def test_an_earlier_run_can_be_restored(pets):
    before = dani("ask", "gato", *pets, "--json").json
    dani("train", *pets, "--epochs", 1)
    assert dani("ask", "gato", *pets, "--json").json != before
    assert "no run 3" in dani("runs", *pets, "--restore", 3).mistake
    assert dani("runs", *pets, "--restore", 2).out.count("\n") == 2
    assert dani("ask", "gato", *pets, "--json").json == before


def test_out_does_not_replace_an_unrelated_model(pets_file, saved):
    contents = saved[1].read_bytes()
    assert "--force" in dani("train", "--data", pets_file, "--epochs", 1, "--out", saved[1]).mistake
    assert saved[1].read_bytes() == contents


def test_no_export_replaces_the_data_of_a_shared_model(tmp_path, monkeypatch):
    Path("faq.csv").write_text("pregunta,respuesta\nhola,Buenas.\n", encoding="utf-8")
    dani("train", "--data", "faq.csv", "--epochs", 1, "--out", "m.npz")
    monkeypatch.setenv("DANI_HOME", str(tmp_path / "another home"))
    assert "own inputs" in dani("export", "faq.csv", "--load", "m.npz", "--force").mistake
    assert "own inputs" in dani("export", Path("faq.csv").rename("b.csv"), "--load", "m.npz", "--force").mistake


def test_a_file_option_is_not_repeated(exam, pets_file):
    assert "one file" in dani("evaluate", "--test", exam, "--test", pets_file).mistake
