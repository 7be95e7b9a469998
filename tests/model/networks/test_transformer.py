from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Document, Exchange
from dani_model.data.sequences import Batch
from dani_model.explain.prediction import predict
from dani_model.inference.generation import generate, greedy_replies
from dani_model.networks.transformer import PLACES, Transformer
from dani_model.settings import Settings
from dani_model.tokenizers.words import Words
from dani_model.training.run import new_run
from dani_model.training.trainer import Trainer, finish
from tests.gradients import assert_gradients_match_finite_differences
from tests.ids import encode, tokenize, vocabulary_of

EXCHANGES = (
    Exchange("el gato persigue al perro", "Huye el perro."),
    Exchange("el perro persigue al gato", "Huye el gato."),
    Exchange("capital de Francia", "Es París, claro que sí."),
    Exchange("hola", "Buenas."),
    Exchange("", "Dime algo."),
)
VOCABULARY = vocabulary_of(EXCHANGES)
BATCH = encode([*EXCHANGES, Exchange("un gatito zzz", "Huye.")], VOCABULARY, 128)


def network(width=8, heads=2, layers=2):
    """In float64, with every weight away from zero, so that every part matters."""
    chosen = Settings(model="transformer", width=width, heads=heads, layers=layers, pairs=7)
    rng = np.random.default_rng(0)
    shapes = Transformer.shapes(chosen, VOCABULARY)
    weights = {name: rng.normal(0, 0.05 if name == "pieces" else 0.4, shape) for name, shape in shapes.items()}
    return Transformer(chosen, VOCABULARY, weights)


def silencing(net, *names):
    return replace(net, silenced=frozenset(map(net.units.index, names)))


def logits(net, question, answer="Huye el gato."):
    return net.forward(encode([Exchange(question, answer)], net.vocabulary, 128)).logits


@pytest.mark.parametrize(
    ("net", "dropout"),
    [
        (network(), False),
        (network(), True),
        (network(width=6, layers=1), False),
        (network(width=2), False),
        (silencing(network(layers=3), "L1.H2", "L2.FF", "gist.pairs", "embedding"), False),
    ],
    ids=["plain", "dropout", "odd head size", "heads of one number", "silenced"],
)
def test_every_gradient_matches_finite_differences(net, dropout):
    assert_gradients_match_finite_differences(net, BATCH, dropout)


words = st.lists(st.sampled_from(["el", "gato", "perro", "hola", "gatito", "zzz"]), max_size=4)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(words, min_size=1, max_size=6), st.randoms(use_true_random=False))
def test_writing_with_the_cache_equals_the_whole_pass_as_replies_drop_out(questions, random):
    net = silencing(network(), "L1.H1")
    replies = np.array([[random.choice(VOCABULARY.outputs) for _ in range(5)] for _ in questions])
    batch = Batch.of(VOCABULARY, questions, replies.tolist())
    whole = net.forward(batch).logits.reshape(len(questions), 5, -1)
    decoder, rows = net.decoder(batch), np.arange(len(questions))
    for place in range(5):
        previous = replies[rows, place - 1] if place else None
        np.testing.assert_allclose(decoder.step(previous), whole[rows, place], atol=1e-9)
        kept = np.array(random.sample(range(len(rows)), random.randint(max(1, len(rows) - 2), len(rows))))
        decoder.keep(kept)
        rows = rows[kept]


def test_a_reply_can_outrun_the_position_table():
    net, reply = network(), np.resize(VOCABULARY.outputs, 3 * PLACES).tolist()
    batch = Batch.of(VOCABULARY, [["hola"]], [reply])
    decoder = net.decoder(batch)
    stepped = [decoder.step(ids)[0] for ids in [None, *np.array(reply[:-1])[:, None]]]
    np.testing.assert_allclose(stepped, net.forward(batch).logits, atol=1e-9)


def test_an_exchange_scores_the_same_alone_as_in_a_batch():
    net = network()
    alone = [net.forward(BATCH.take(np.array([row]))).logits for row in range(len(BATCH))]
    np.testing.assert_allclose(np.concatenate(alone), net.forward(BATCH).logits, atol=1e-9)


def test_a_prediction_cannot_see_its_own_token_or_later_ones():
    cat, dog = logits(network(), "hola", "Huye el gato."), logits(network(), "hola", "Huye el perro.")
    np.testing.assert_allclose(cat[:3], dog[:3])
    assert not np.allclose(cat[3], dog[3])


def test_attention_alone_tells_two_orders_of_the_same_words_apart():
    net = network()
    net.weights["pieces"][:] = 0
    assert not np.allclose(logits(net, "gato persigue perro"), logits(net, "perro persigue gato"))


@pytest.mark.parametrize("silenced", [(), ("L1.H1",), ("L2.H2", "L1.FF"), ("embedding",), ("gist.letters",)])
def test_the_shares_add_up_to_the_logits_and_a_silenced_unit_has_none(silenced):
    net = silencing(network(), *silenced)
    forward = net.forward(BATCH)
    for n, expected in enumerate(forward.logits):
        trace = forward.trace(n)
        assert len(trace.writes) == len(net.units)
        np.testing.assert_allclose(sum(map(trace.pushes, range(len(net.units)))) + trace.bias, expected, atol=1e-9)
        np.testing.assert_allclose(trace.logit_lens()[-1], expected, atol=1e-9)
        np.testing.assert_allclose(trace.activations, forward.activations()[n])
        assert not trace.writes[list(net.silenced)].any()
    assert np.allclose(forward.logits, network().forward(BATCH).logits) == (not silenced)


def test_attention_is_shared_out_over_the_question_and_the_reply_so_far():
    trace = network().forward(BATCH).trace(int(BATCH.targets.starts[2]) + 2)
    sources = [(feature.origin, feature.place) for feature in trace.features]
    assert sources == [("question", 0), ("question", 1), ("question", 2), ("start", 0), ("reply", 2), ("reply", 1)]
    assert trace.attention.shape == (2, 2, 6)
    np.testing.assert_allclose(trace.attention.sum(axis=-1), 1)


def test_the_pieces_and_the_gist_are_inputs_of_their_own():
    net = network()
    trace = net.forward(BATCH).trace(int(BATCH.targets.starts[5]))  # un gatito zzz
    *words, gist = trace.spelling
    assert [(each.origin, each.place) for each in trace.spelling] == [*(("pieces", n) for n in range(3)), ("gist", 0)]
    assert words[1].values.any() and "gat" in [piece.letters for piece in trace.pieces if piece.place == 1]
    np.testing.assert_allclose(sum(piece.values for piece in trace.pieces), gist.values)
    assert trace.effect(gist.values, 1) == pytest.approx(trace.contributions(1)[1:3].sum())
    np.testing.assert_allclose(trace.writes[0], trace.features[-1].values * trace.scale)


def test_a_larger_vocabulary_leaves_the_old_scores_as_they_were():
    chosen, rng = network().settings, np.random.default_rng(0)
    net = Transformer(chosen, VOCABULARY, {name: w.astype(np.float32) for name, w in network().weights.items()})
    larger, _ = VOCABULARY.extended(tokenize(Words(), [Exchange("que es un quokka", "Un marsupial.")]))
    grown = net.grown(larger, rng)
    before, after = logits(net, "el gato persigue"), logits(grown, "el gato persigue")
    assert after.shape[1] > before.shape[1]
    np.testing.assert_allclose(after[:, : before.shape[1]], before, atol=1e-5)
    assert grown.word_vectors().shape == (len(larger), chosen.width)


def test_it_learns_word_order_and_an_empty_question_and_reads_typos():
    run = finish(Trainer(new_run(Corpus("tiny", EXCHANGES), {"model": "transformer", "epochs": 100, "batch": 5})))
    assert greedy_replies(run.snapshot, EXCHANGES) == [answer for _, answer in EXCHANGES]
    assert greedy_replies(run.snapshot, [Exchange("capitl fracia", ""), Exchange("holaa", "")]) == [
        "Es París, claro que sí.",
        "Buenas.",
    ]


def test_it_learns_text_that_has_no_questions():
    corpus = Corpus("names", (Document("mariana"),))
    run = finish(Trainer(new_run(corpus, {"model": "transformer", "tokens": "letters", "epochs": 60})))
    assert greedy_replies(run.snapshot, [Exchange("", "")]) == ["mariana"]


def test_a_new_word_is_read_by_its_spelling_and_its_pieces_add_up_to_the_gist(transformer_run, classic_run):
    reply = generate(transformer_run.snapshot, "el gatito 東京")
    assert (reply.unknown_words, reply.spelt_words) == (["gatito", "東京"], ["gatito"])
    assert generate(classic_run.snapshot, "el gatito").spelt_words == []
    prediction = predict(transformer_run.snapshot, reply, 0)
    pieces = dict(prediction.piece_contributions())
    assert {"<ga", "< + el"} <= pieces.keys()
    assert sum(pieces.values()) == pytest.approx(prediction.contributions[1:3].sum(), abs=1e-4)
