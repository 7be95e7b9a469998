import math

import pytest

from tests.command import dani
from tests.pets import PETS

QUESTION, REPLY = PETS[0]


def test_it_prints_the_reply_and_nothing_else(pets):
    assert dani("ask", *pets, *QUESTION.split()) == (0, REPLY + "\n", "")


def test_its_json_has_every_promised_field(saved):
    said = dani("ask", QUESTION, *saved, "--json").json
    expected = {"question": QUESTION, "reply": REPLY, "source": "network", "familiar": True, "unknown_words": []}
    assert said.items() >= expected.items()
    assert [token["text"] for token in said["tokens"]] == ["El", "gato", "hace", "miau", ".", ""]
    assert all(0.5 < token["probability"] <= 1 for token in said["tokens"])


def test_with_no_question_it_replies_to_each_line(pets):
    said = dani("ask", *pets, "--json", stdin=f"\ufeff{QUESTION}\r\n\n{PETS[-1].question}").lines
    assert [each["question"] for each in said] == [QUESTION, "", PETS[-1].question]


def test_a_guess_and_its_unknown_words_are_pointed_out_beside_the_reply(pets):
    assert "Unknown: vuela, dragón. This is a guess." in dani("ask", *pets, "vuela el dragón").err


@pytest.mark.parametrize(
    ("typed", "read"),
    [("", ""), ("zzz qqq", "zzz qqq"), ("😀", "😀"), ("[/] \x1b[31m{x}", "[/] {x}"), ("<end>", "<end>"), ("\x7f", "")]
    + [(text, text) for text in ("-5", "-5 + 3", "- hola", "-¿qué?")],
)
def test_an_odd_question_gets_a_reply_flagged_as_a_guess(pets, typed, read):
    said = dani("ask", typed, *pets, "--json").json
    assert (said["question"], said["familiar"]) == (read, False)
    assert dani("explain", typed, *pets).status == 0


def test_three_thousand_words_are_cut_and_it_says_so(saved):
    assert "2,872 tokens were left unread" in dani("ask", "gato " * 3000, *saved).err


@pytest.mark.parametrize(
    "options", ["--temperature 0", "--temperature 1e-9", "--top-k 0", "--top-k 1", "--top-k 99999 --temperature 0.01"]
)
def test_sampling_at_its_extremes_gives_the_greedy_reply(pets, options):
    assert dani("ask", QUESTION, *pets, *options.split()).out == REPLY + "\n"


@pytest.mark.parametrize("options", ["--temperature -1", "--temperature nan", "--top-k -1", "--top-p 0", "--top-k x"])
def test_senseless_sampling_is_refused_before_any_training(options, home):
    assert options.split()[0][2:] in dani("ask", "hola", *options.split()).mistake.lower()
    assert not home.exists()


def test_a_seed_repeats_the_draws(pets):
    hot = [dani("ask", QUESTION, *pets, "--temperature", 9, "--seed", seed).out for seed in (1, 1, 2)]
    assert hot[0] == hot[1] != hot[2]


def test_the_catalog_is_labelled_shows_no_probabilities_and_yields_to_teaching(small_bundle):
    dani("train", "--epochs", 30, "--batch", 8, "--optimizer", "adamw", "--rate", 0.02)
    fixed = dani("ask", "como te llamas", "--json").json
    assert (fixed["source"], fixed["tokens"], "Dani" in fixed["reply"]) == ("catalog", [], True)
    assert dani("--neural-only", "ask", "como te llamas", "--json").json["source"] == "network"
    dani("teach", "¿Cómo te llamas?", "Pepa.")
    assert dani("ask", "como te llamas").out == "Pepa.\n"


def test_an_explanation_has_every_promised_field_and_adds_up(saved):
    why = dani("explain", QUESTION, "--token", 4, *saved, "--json").json
    token = dani("ask", QUESTION, *saved, "--json").json["tokens"][3]
    assert (why["token"], why["probability"]) == ("miau", pytest.approx(token["probability"], abs=1e-5))
    assert sum(unit["contribution"] for unit in why["units"]) + why["bias"] == pytest.approx(why["logit"], abs=1e-3)
    assert all(map(math.isfinite, [*why["features"], *(unit["activation"] for unit in why["units"])]))
    assert "gato" in [word["text"] for word in why["words"] if abs(word["effect"]) <= 1]
    assert why["sources"][0].keys() >= {"question", "answer", "influence"}


@pytest.mark.parametrize("number", [0, -1, 7])
def test_a_token_that_the_reply_lacks_is_a_mistake(pets, number):
    assert "no token" in dani("explain", QUESTION, "--token", number, *pets).mistake
