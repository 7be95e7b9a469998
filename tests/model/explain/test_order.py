from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from dani_model.evaluation.comparison import probes
from dani_model.explain.order import readings, reordered
from dani_model.tokenizers.words import question_key

WORDS = ["qué", "come", "el", "gato", "perro", "nunca-visto"]


@given(st.permutations(WORDS))
def test_the_classic_network_reads_every_order_as_one_vector(classic_run, shuffled):
    read = readings(classic_run.snapshot, " ".join(WORDS), " ".join(shuffled))
    assert read.is_mean and read.identical and read.difference < 1e-6


def test_other_words_are_another_vector(classic_run):
    assert not readings(classic_run.snapshot, "come el gato", "come el perro").identical


def test_the_transformer_tells_two_orders_apart(transformer_run):
    read = readings(transformer_run.snapshot, "gato come perro", "perro come gato")
    assert not read.is_mean and not read.identical


def test_the_other_order_is_backwards_unless_there_is_none_to_read(classic_run):
    snapshot = classic_run.snapshot
    assert reordered(snapshot, "¿Qué come el gato?") == "gato el come Qué"
    assert [reordered(snapshot, each) for each in ("", "gato", "Gato gato", "el gato " * 100)] == [None] * 4


def test_each_order_probe_is_paired_with_the_very_same_words(classic_run):
    snapshot = replace(classic_run.snapshot, corpus=replace(classic_run.snapshot.corpus, bundled=True))
    pairs = probes()["order"]
    for place, probe in enumerate(pairs):
        partner = pairs[place ^ 1]
        assert reordered(snapshot, probe.question) == partner.question
        assert sorted(question_key(probe.question).split()) == sorted(question_key(partner.question).split())
        assert probe.answer != partner.answer
