import errno
import os
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dani_model import DaniError, load_pretrained, train
from dani_model.data.examples import Exchange
from dani_model.inference.generation import generate
from dani_model.inference.model import LanguageModel
from dani_model.inference.sampling import Sampling
from dani_model.pretrained.export import export
from dani_model.tokenizers.roles import Role, Turn
from tests.chats import chatty_run
from tests.pets import PETS

SMALL = {"model": "gpt", "epochs": 2, "layers": 1, "width": 16, "heads": 2}


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    own, folder = train(map(tuple, PETS), **SMALL).language_model, tmp_path_factory.mktemp("exported")
    export(own, folder)
    return own, load_pretrained(folder).language_model


def test_an_exported_gpt_reads_back_with_the_same_weights_and_replies(both):
    own, back = both
    assert all(np.array_equal(back.network.weights[name], each) for name, each in own.network.weights.items())
    history = (Turn(Role.SYSTEM, "Sé breve."), *Exchange("hola", "¡Hola!").conversation)
    both = LanguageModel(own.network, own.template), back  # with its corpus, it would read no earlier turns
    first, second = (generate(each, "¿y el <user> gato?", history=history, more=6) for each in both)
    assert (first.prompt, first.text) == (second.prompt, second.text)
    assert first.probability == pytest.approx(second.probability, rel=1e-3)


@given(
    st.lists(st.sampled_from("aeglotñÁ¿?. \n\t7<>×ж語😀"), max_size=40).map("".join)
    | st.lists(st.sampled_from([each.answer for each in PETS]), max_size=3).map(" ".join)
)
def test_the_exported_tokenizer_cuts_any_text_as_danis_does(both, text):
    assert both[0].tokenize(text) == both[1].tokenize(text)


def test_nothing_is_replaced_unasked_and_only_a_gpt_is_exported(both, classic_run, tmp_path):
    (tmp_path / "tokenizer.json").write_text("mine")
    with pytest.raises(DaniError, match="already exists"):
        export(both[0], tmp_path)
    with pytest.raises(DaniError, match="Only the GPT"):
        export(classic_run.snapshot, tmp_path, replace=True)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_a_gpt_of_running_text_reads_back_as_one_that_continues(both, tmp_path):
    paragraphs = (f"El gato {n} duerme en la casa. El perro no duerme, porque tiene hambre. " * 4 for n in range(40))
    (tmp_path / "book.txt").write_text("\n\n".join(paragraphs))
    own = train(tmp_path / "book.txt", **SMALL, tokens="bpe", context=32).language_model
    export(both[0], tmp_path / "out")
    export(own, tmp_path / "out", replace=True)
    back = load_pretrained(tmp_path / "out").language_model
    first, second = (generate(each, "El gato", Sampling(temperature=0), more=8) for each in (own, back))
    assert [each.text for each in second.prompt.tokens] == ["\\n"]
    assert back.continues and first.text == second.text
    assert first.probability == pytest.approx(second.probability, rel=1e-3)


@pytest.mark.parametrize("failing", ["writing", "renaming"])
def test_an_export_cut_short_never_leaves_a_mixture_of_two_models(both, tmp_path, monkeypatch, failing):
    export(both[0], tmp_path)
    before, calls = {file: file.read_bytes() for file in tmp_path.iterdir()}, count()
    owner, name = (Path, "open") if failing == "writing" else (os, "replace")
    original = getattr(owner, name)

    def fail_later(*given, **named):
        if next(calls) == 2:
            raise OSError(errno.ENOSPC, "No space left on device")
        return original(*given, **named)

    monkeypatch.setattr(owner, name, fail_later)
    with pytest.raises(DaniError, match="Cannot write"):
        export(chatty_run().snapshot, tmp_path, replace=True)
    if failing == "writing":
        assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
    else:
        with pytest.raises(DaniError, match="not a whole model"):
            load_pretrained(tmp_path)
