import pytest

from dani_model import load_pretrained, train
from tests.command import dani
from tests.hub import NAME
from tests.pets import PETS
from tests.published import write_model


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_model(tmp_path_factory.mktemp("tiny"))


def test_ask_prints_as_it_writes_what_json_gives_whole(folder, home):
    whole = dani("ask", "--pretrained", folder, "--max-tokens", 20, "--json", "hola").json
    assert whole["reply"] == load_pretrained(folder).ask("hola", max_tokens=20).text
    assert (
        dani("ask", "--pretrained", folder, "--max-tokens", 20, "hola").out == whole["reply"].replace("\n", " ") + "\n"
    )
    assert not home.exists()


def test_the_system_prompt_changes_the_prediction(folder):
    plain, told = (
        dani("explain", "--pretrained", folder, *more, "--json", "a").json for more in ([], ["--system", "Z"])
    )
    assert [each["text"] for each in told["words"]] == ["Z", "a"]
    assert plain["logit"] != told["logit"] and plain["sources"] == []
    assert "L2.H4" in dani("explain", "--pretrained", folder, "a").out


def test_support_answers_for_a_published_model_too(folder):
    assert dani("ask", "--pretrained", folder, "--json", "me quiero morir").json["source"] == "support"


def test_a_download_says_its_size_first(hub):
    outcome = dani("ask", "--pretrained", NAME, "--max-tokens", 1, "hola")
    assert outcome.status == 0 and "is a download of" in outcome.err and "false or unpleasant" in outcome.err


def test_evaluate_scores_a_file(folder, pets_file):
    assert dani("evaluate", "--pretrained", folder, "--test", pets_file, "--json").json["examples"] == len(PETS)
    assert "(--test)" in dani("evaluate", "--pretrained", folder).mistake


@pytest.mark.parametrize("other", [("--model", "gpt"), ("--load", "a.npz"), ("--data", "a.csv"), ("--sheet", "a")])
def test_it_goes_with_no_other_model(folder, other):
    assert f"{other[0]} does not go with --pretrained" in dani("ask", "--pretrained", folder, *other, "a").mistake


def test_an_export_reads_back_and_is_replaced_only_by_force(tmp_path):
    train(map(tuple, PETS), model="gpt", epochs=1, layers=1, width=16).save(tmp_path / "gpt.npz")
    export, ask = (
        ("export", "--load", tmp_path / "gpt.npz", "--hugging-face", tmp_path / "out"),
        ("ask", "--max-tokens", 5, "gato"),
    )
    assert dani(*export).status == 0
    assert dani(*ask, "--pretrained", tmp_path / "out").out == dani(*ask, "--load", tmp_path / "gpt.npz").out
    assert "--force" in dani(*export).mistake and dani(*export, "--force").status == 0


def test_patch_maps_every_layer_and_head(tmp_path):
    terse = write_model(tmp_path, tied=False, template="{{ messages[-1].content }}?!")
    found = dani("--pretrained", terse, "patch", "--json", "a", "b").json
    assert [len(each) for each in found["heads"]] == [4, 4] and found["stream"][0][0] == pytest.approx(1, abs=1e-3)
    assert "a→b" in dani("patch", "--pretrained", terse, "a", "b").out
