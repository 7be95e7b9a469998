from dani_model.lessons.course import course
from dani_tui.screens.lessons.progress import Progress, keep_progress
from tests.command import dani
from tests.lesson_example import write_example


def test_the_list_shows_progress():
    keep_progress(course()[0], Progress(0, True))
    keep_progress(course()[1], Progress(1))
    listed = dani("lessons", "--json").lines
    assert [(each["number"], each["step"], each["finished"]) for each in listed[:3]] == [
        (1, 1, True),
        (2, 2, False),
        (3, 1, False),
    ]
    assert "✓  1  Del texto a los tokens" in dani("lessons", "--lang", "es").out


def test_the_manuals_example_holds_on_other_seeds_with_other_values(tmp_path):
    checked = dani("lessons", "--check", write_example(tmp_path), "--seed", 2, "--seed", 3, "--json").lines
    assert [(each["seed"], each["holds"], len(each["claims"])) for each in checked] == [(2, True, 3), (3, True, 3)]
    assert len({each["claims"][1]["values"]["sure"] for each in checked}) == 2


def test_a_false_claim_fails_the_check(tmp_path):
    outcome = dani("lessons", "--check", write_example(tmp_path, "sure > 0.8", "sure < 0.1"))
    assert outcome.status == 1 and "✗ step 3   sure < 0.1  sure: " in outcome.out
    assert outcome.err == "dani: Claims that do not hold: 1 of 3.\n"


def test_a_prediction_with_two_right_choices_fails_the_check(tmp_path):
    outcome = dani("lessons", "--check", write_example(tmp_path, "oil != water", "water = oil"))
    assert outcome.status == 1 and "✗ step 1   exactly one choice is right" in outcome.out


def test_an_overflow_is_still_valid_json():
    values = [claim["values"] for claim in dani("lessons", "--check", 4, "--json").json["claims"]]
    assert {"huge_exp": "inf"} in values and {"naive": "nan"} in values


def test_a_measure_that_the_model_cannot_give_is_told_with_its_place(tmp_path):
    file = write_example(tmp_path, '"probability"', '"probability", word = "vino"')
    assert "water.toml, step 3, measures.sure: “vino” is in no" in dani("lessons", "--check", file).mistake


def test_a_seed_needs_a_check_and_must_be_one():
    assert "--check" in dani("lessons", "--seed", 1).mistake
    assert "whole number" in dani("lessons", "--check", "--seed", -1).mistake
