"""What the app and the commands say of a file's own questions."""

import json

import pytest

from dani_model.data.examples import Exchange
from dani_model.explain.heads import decisive_head
from dani_model.storage.library import library_for
from dani_model.storage.taught import as_lines
from tests.command import dani
from tests.pets import ALIKE, REPEATING
from tests.tui.user import using


@pytest.fixture
def file_of(tmp_path):
    def write(rows):
        (tmp_path / "faq.jsonl").write_text(as_lines(rows), encoding="utf-8")
        return tmp_path / "faq.jsonl"

    return write


def test_training_names_the_network_the_preset_and_the_outcome(file_of):
    done = dani("train", "--data", file_of(REPEATING), "--epochs", "60", "--json")
    assert "Using the transformer" in done.err and "Preset faq" in done.err
    result = json.loads(done.out)
    assert result["settings"]["preset"] == "faq" and result["own_answers"]["right"] == 2
    assert dani("ask", "--data", file_of(REPEATING), REPEATING[0].question).out.strip() == REPEATING[0].answer


def test_a_kept_model_goes_on_saying_that_it_fell_short(file_of):
    naming = "--data", file_of(REPEATING), "--model", "classic"
    assert "Use the transformer (--model)" in dani("train", *naming, "--epochs", "60").out
    assert "1 of 2 questions" in dani("ask", *naming, "hola").err


def test_asking_says_when_the_cap_cut_the_reply(kept, classic_run, pets_file):
    kept(classic_run)
    asking = "ask", "--data", pets_file, "¿Qué sonido hace el gato?"
    assert "cut off at its limit of 2 tokens" in dani(*asking, "--max-tokens", "2").err
    assert [json.loads(dani(*asking, "--json", *cap).out)["ended"] for cap in ((), ("--max-tokens", "2"))] == [
        True,
        False,
    ]


def test_two_spellings_can_each_be_taught_one_answer(file_of):
    naming = "--data", file_of(ALIKE)
    dani("train", *naming, "--epochs", "40")
    for question in ("papá", "papa"):
        dani("teach", *naming, question, "Depende.")
    assert [dani("ask", *naming, question).out.strip() for question in ("papá", "papa")] == ["Depende."] * 2


def test_teaching_says_when_it_replaces_the_answer_to_another_spelling(file_of):
    naming = "--data", file_of([Exchange("papa", "Un tubérculo."), Exchange("¿Hay sol?", "Sí.")])
    dani("train", *naming, "--epochs", "5")
    assert "replaces the answer to “papa”" in dani("teach", *naming, "papá", "Un padre.").err
    assert "replaces" not in dani("teach", *naming, "hay sol", "No.").err
    dani("teach", *naming, "el CO", "Un gas.")
    assert "replaces the answer to “el CO”" in dani("teach", *naming, "el Co", "Un metal.").err


def test_a_message_names_a_path_with_all_its_spaces(tmp_path):
    assert "dos  espacios" in dani("data", tmp_path / "dos  espacios" / "faq.csv").mistake


async def test_the_chat_names_the_preset_and_says_what_to_do_about_a_shortfall(file_of):
    async with using(library_for(file_of(ALIKE)), {"epochs": 1}, size=(200, 50)) as user:
        await user.sees("Train for more")
        assert "Preset faq" in user.screen and "no dropout" in user.screen


async def test_the_attention_tab_opens_on_the_head_that_mattered(kept, transformer_run):
    async with using(kept(transformer_run), size=(200, 50)) as user:
        await user.ask("¿Qué sonido hace el gato?")
        prediction = (await user.inspected()).prediction
        await user.send("/tab attention")
        await user.sees(f"head {prediction.model.network.units[decisive_head(prediction).unit]} gives")
