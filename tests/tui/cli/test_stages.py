import json
from pathlib import Path

import pytest

from dani_model.storage.library import library_for
from dani_model.storage.sharing import share_run
from dani_model.storage.taught import preferable
from dani_model.tokenizers.roles import Role, Turn
from dani_model.training.trainer import finish
from tests.command import dani
from tests.pets import PETS
from tests.staged import TINY, book


def write_preferences(*rows):
    lines = (json.dumps(dict(zip(("prompt", "chosen", "rejected"), row, strict=True))) for row in rows)
    Path("liked.jsonl").write_text("\n".join(lines), encoding="utf-8")


@pytest.fixture
def base():
    Path("book.txt").write_text(book(200), encoding="utf-8")
    return dani(
        "train", "--data", "book.txt", "--out", "base.npz", "--json", *(f"--{k}={v}" for k, v in TINY.items())
    ).json


@pytest.fixture
def tuned(base, pets_file):
    return dani("train", "--from", "base.npz", "--data", pets_file, "--epochs", 1, "--out", "tuned.npz", "--json").json


def test_the_three_stages_follow_one_another(base, tuned, pets_file):
    assert base["validation_bits_per_character"] == pytest.approx(tuned["stages"][0]["bits_per_character"])
    continued = dani("ask", "--load", "base.npz", stdin="El gato\nEl pato\n")
    assert len(continued.out.splitlines()) == 2 and "Drawn at random" in continued.err
    assert dani("ask", "hola", "--data", pets_file).out == dani("ask", "hola", "--load", "tuned.npz").out
    write_preferences(("hola", "El gato.", "El pato."), ("adiós", "Igual.", "Igual."))
    outcome = dani("train", "--from", "tuned.npz", "--preferences", "liked.jsonl", "--json")
    assert "nothing to prefer" in outcome.err
    assert [each["stage"] for each in outcome.json["stages"]] == ["pre-train", "fine-tune", "prefer"]
    before, after = outcome.json["preferences"]["chosen_share"]
    assert after > before
    assert (
        dani("train", "--data", "liked.jsonl", "--resume", "--epochs", 2, "--json").json["steps"]
        == outcome.json["steps"] + 2
    )


def test_a_stage_outlives_its_parent_and_says_so_when_it_needs_it(tuned, pets_file):
    Path("base.npz").unlink()
    assert dani("train", "--data", pets_file, "--resume", "--epochs", 1, "--json").json["epochs"] == 2
    kept = sorted(Path(tuned["path"]).parent.glob("**/*.npz"))
    pets_file.write_text(pets_file.read_text("utf-8").replace("miau", "mu"), encoding="utf-8")
    assert "base.npz, which has gone" in dani("ask", "hola", "--data", pets_file).mistake
    assert dani("ask", "hola", "--load", "tuned.npz").status == 0 and all(file.exists() for file in kept)


def test_a_mistake_about_stages_gets_a_plain_message(classic_run, pets_file):
    share_run(classic_run, Path("classic.npz"))
    write_preferences(("hola", "Igual.", "Igual."))
    for words, message in (
        (("--from", "classic.npz", "--data", pets_file), "Only a GPT"),
        (("--from", "classic.npz", "--preferences", "liked.jsonl"), "nothing to prefer"),
        (("--from", "gone.npz", "--data", pets_file), "gone.npz"),
        (("--from", "classic.npz"), "either data or preferences"),
        (("--preferences", "liked.jsonl"), "--from"),
        (("--data", pets_file, "--mix", 0.5), "--from"),
        (("--from", "classic.npz", "--data", pets_file, "--out", "classic.npz", "--force"), "own inputs"),
    ):
        assert message in dani("train", *words).mistake


def test_a_choice_is_kept_in_a_versioned_file_and_concerns_only_the_gpt(pets_file):
    classic, gpt = (library_for(pets_file, model) for model in ("classic", "gpt"))
    for library, choices in ((classic, {"epochs": 1}), (gpt, TINY)):
        active = library.fresh(choices)
        active.keep(finish(active.trainer()))
    choice = preferable(PETS[0].question, "Miau.", "Guau.", (Turn(Role.USER, "hola"), Turn(Role.ASSISTANT, "Hola.")))
    gpt.teach(choice)
    assert gpt.taught() == gpt.current().untaught == (choice,) and classic.current().ready
    assert json.loads(gpt.store.taught.path.read_text("utf-8").splitlines()[0])["version"] == 2
    assert dani("taught", "undo", "--data", pets_file).status == 0 and gpt.current().ready
    assert gpt.store.taught.removed() == (choice,)
