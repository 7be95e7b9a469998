from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Exchange
from dani_model.explain.embeddings import FIRST_WORD, search, spelt_alike, word_card, word_map
from dani_model.text import clean, fold
from dani_model.training.run import new_run


def with_embedding(snapshot, table):
    return replace(
        snapshot, network=replace(snapshot.network, weights={**snapshot.network.weights, "embedding": table})
    )


def test_a_search_ignores_case_and_accents_and_puts_the_exact_word_first(classic_run):
    snapshot = classic_run.snapshot
    assert [snapshot.vocabulary.text(id_) for id_ in search(snapshot, "GÁTO")] == ["gato"]
    assert snapshot.vocabulary.text(search(snapshot, "un")[0]) == "un"
    assert search(snapshot, "gatto") == []
    assert spelt_alike(snapshot.vocabulary, "gatto") == ["gato"]


@given(st.text("aeoÁ <>[/]", max_size=3))
def test_a_search_finds_every_word_that_holds_the_query_and_no_control_token(classic_run, query):
    vocabulary = classic_run.snapshot.vocabulary
    expected = [i for i in range(FIRST_WORD, len(vocabulary)) if fold(clean(query)) in fold(vocabulary.text(i))]
    assert sorted(search(classic_run.snapshot, query)) == expected


def test_neighbours_come_nearest_first_with_their_true_cosines(any_run):
    snapshot = any_run.snapshot
    card, vectors = word_card(snapshot, snapshot.vocabulary.ids["gato"]), snapshot.network.word_vectors()
    lengths = np.linalg.norm(vectors, axis=1)
    cosines = [vectors[other] @ card.vector / lengths[other] / lengths[card.id] for other in card.neighbours]
    assert list(card.neighbours.values()) == pytest.approx(sorted(cosines, reverse=True), abs=1e-5)
    assert (len(card.neighbours), card.in_questions, card.in_replies) == (8, 6, 6)
    assert card.id not in card.neighbours


@given(st.integers(0, 1000))
def test_the_map_stays_put_when_the_vectors_are_only_turned_or_mirrored(classic_run, seed):
    snapshot, table = classic_run.snapshot, classic_run.snapshot.network.word_vectors()
    turn, _ = np.linalg.qr(np.random.default_rng(seed).normal(size=(table.shape[1],) * 2))
    before = word_map(snapshot)
    assert word_map(with_embedding(snapshot, table @ turn), before).points == pytest.approx(before.points, abs=1e-5)


def test_no_frame_of_training_would_match_the_last_better_if_flipped(any_run):
    frames = [word_map(any_run.timeline[0])]
    for moment in any_run.timeline[1:]:
        frames.append(word_map(moment, frames[-1]))
    for before, after in pairwise(each.points[each.landmarks] for each in frames):
        moves = [np.linalg.norm(after * flip - before) for flip in ((1, 1), (1, -1), (-1, 1), (-1, -1))]
        assert moves[0] == min(moves)


def test_the_share_kept_is_that_of_the_first_two_principal_components(any_run):
    flat = word_map(any_run.snapshot)
    vectors = any_run.snapshot.network.word_vectors()[flat.landmarks]
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    spreads = np.linalg.svd(vectors - vectors.mean(axis=0), compute_uv=False) ** 2
    assert flat.kept == pytest.approx(spreads[:2].sum() / spreads.sum(), abs=1e-5)


def test_one_word_of_one_number_still_has_a_card_and_a_map():
    snapshot = new_run(Corpus("one", (Exchange("a", "a"),)), {"embedding": 1}).snapshot
    assert word_card(snapshot, FIRST_WORD).neighbours == {}
    assert np.isfinite(word_map(snapshot).points).all()
