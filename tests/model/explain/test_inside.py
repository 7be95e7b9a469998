"""Tokens and their merges, attention cell by cell, the logit lens, neurons, and the heads that copy."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dani_model import DaniError, Model, load_pretrained
from dani_model.explain import copying
from dani_model.explain.attention import attention_matrix
from dani_model.explain.gradient_step import column_named
from dani_model.explain.logit_lens import firing, logit_lens
from dani_model.explain.prediction import predict
from dani_model.explain.tokenization import cut
from dani_model.inference.chat import converse
from dani_model.inference.context import is_follow_up, window
from dani_model.inference.generation import score_reply
from dani_model.tokenizers.roles import Role, Turn
from tests.chats import NAMES, WHO, chatty_run, telling
from tests.published import write_model


@pytest.fixture(scope="module")
def prediction():
    model = chatty_run().snapshot
    return predict(model, converse(model, ["me llamo Ana", WHO])[-1].reply, 2)


@given(st.text("me llamo Anñ🦙<user>12\n", max_size=40))
def test_the_merges_lead_from_the_bytes_to_the_tokens(text):
    found = cut(chatty_run().snapshot, text)
    assert len(found.start) == len(found.text.encode())
    assert [found.start, *(each.after for each in found.merges)][-1] == found.pieces
    assert [each.number for each in found.merges] == sorted({each.number for each in found.merges})
    assert all(each.made in each.after for each in found.merges) and not found.unknown


def test_a_published_tokenizer_shows_its_merges_too(tmp_path):
    model = load_pretrained(write_model(tmp_path / "tiny")).language_model
    found = cut(model, "En Peru")
    assert found.merges and found.merges[-1].after == found.pieces == model.tokenize("En Peru")


def test_a_network_that_folds_its_questions_shows_them_as_it_reads_them(classic_run):
    found = cut(classic_run.snapshot, "¿QUÉ dragón?")
    assert [each.text for each in found.pieces] == ["que", "dragon"] and found.unknown == {"dragon"}


def test_a_cell_is_its_query_times_its_key_through_the_mask_and_softmax(prediction):
    matrix = attention_matrix(prediction, prediction.model.network.heads[-1])
    cells = [matrix.cell(5, column) for column in matrix.rows]
    assert [each.masked for each in cells] == [column > 5 for column in matrix.rows]
    scores = np.array([each.q @ each.k / len(each.q) ** 0.5 for each in cells[:6]])
    assert [each.weight for each in cells[:6]] == pytest.approx(np.exp(scores) / np.exp(scores).sum(), abs=1e-5)
    assert matrix.weights[-1] == pytest.approx(prediction.trace.attention[-1, -1], abs=1e-6)


def test_the_lens_ends_at_the_prediction_and_the_neurons_add_up_to_their_block(prediction):
    last = logit_lens(prediction)[-1]
    assert (last.probability, last.rank) == (pytest.approx(prediction.probability, abs=1e-5), 1)
    block = prediction.contributions[prediction.model.network.unit_named("L2.FF")]
    assert sum(each.contribution for each in firing(prediction, 1, 1000).neurons) == pytest.approx(block, abs=1e-4)


def test_what_the_name_loses_is_what_silencing_those_heads_costs_it(monkeypatch):
    monkeypatch.setattr(copying, "NAMES", NAMES[:1])  # so small a model says only the names that it learnt
    monkeypatch.setattr(copying, "LOOKS", 0)
    model = Model(chatty_run())
    found, snapshot = model.copying_heads(), model.language_model
    assert found.heads == tuple(found.scores)[: len(found.others)] and not {*found.heads} & {*found.others}
    history = tuple(map(Turn, (Role.USER, Role.ASSISTANT), telling("Ana")))
    silenced = frozenset(map(snapshot.network.unit_named, found.heads))
    name = score_reply(snapshot, WHO, "Te llamas Ana.", silenced, history).tokens[2]
    assert silenced and (name.text, name.probability) == (" Ana", pytest.approx(found.silenced.name, rel=1e-3))


def test_no_head_is_said_to_copy_in_a_model_that_only_recites(classic_run):
    assert Model(chatty_run()).copying_heads().heads == ()
    with pytest.raises(DaniError, match="Only a GPT"):
        Model(classic_run).copying_heads()


def test_the_window_drops_whole_exchanges_oldest_first():
    model = chatty_run().snapshot
    history = tuple(map(Turn, (Role.USER, Role.ASSISTANT), telling("Ana"))) * 10
    seen = window(model, history, WHO)
    assert seen.used <= seen.room and 0 < seen.dropped < 10
    assert window(model, history[2 * seen.dropped :], WHO) == replace(seen, dropped=0)


def test_a_typed_word_names_the_token_that_holds_its_space():
    vocabulary = chatty_run().snapshot.vocabulary
    assert vocabulary.output_text(column_named(vocabulary, "␣luis")) == " Luis"
    assert [vocabulary.output_text(column_named(vocabulary, "me", spaced)) for spaced in (False, True)] == ["me", " me"]
    with pytest.raises(DaniError, match="several tokens: ␣Luis a"):
        column_named(vocabulary, "Luisa", spaced=True)


def test_a_follow_up_is_told_from_a_question_that_stands_alone():
    assert all(map(is_follow_up, ["¿Y el perro?", "oye, ¿cómo me llamo?", "¿cuál es mi nombre?"]))
    assert not any(map(is_follow_up, ["yo tengo un gato", "¿cómo te llamas?", "mi nombre es Ana", "gato y perro"]))
