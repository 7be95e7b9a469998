import math
from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dani_model.data.examples import Exchange
from dani_model.data.sequences import Batch
from dani_model.evaluation import nearest_question
from dani_model.evaluation.nearest_question import NearestQuestion
from dani_model.evaluation.word_counting import WordCounting
from tests.ids import encode, vocabulary_of

words = st.lists(st.text("abc", min_size=1, max_size=2), max_size=4)
sentences = words.filter(bool).map(" ".join)
quick = settings(max_examples=60, derandomize=True, deadline=None)


def counted(exchanges):
    vocabulary = vocabulary_of(exchanges)
    return vocabulary, WordCounting(vocabulary, encode(exchanges, vocabulary, 128))


@quick
@given(st.lists(st.builds(Exchange, words.map(" ".join), sentences), min_size=1, max_size=8), words, words)
def test_word_counting_gives_a_distribution_and_picks_its_peak(exchanges, question, begun):
    vocabulary, counting = counted(exchanges)
    replies = [[*vocabulary.ids_of(begun), id_] for id_ in vocabulary.outputs]
    forced = counting.teacher_force(Batch.of(vocabulary, [question] * len(replies), replies))
    last = slice(len(begun), None, len(begun) + 1)
    odds = np.exp(-forced.losses[last])
    assert odds.sum() == pytest.approx(1)
    assert odds[forced.right[last]] == pytest.approx([odds.max()])
    assert forced.confidence[last] == pytest.approx(odds.max())


def test_word_counting_carries_on_from_the_end_of_the_question():
    vocabulary, counting = counted([Exchange("el gato", "miau"), Exchange("el perro", "guau")])
    batch = encode([Exchange("un perro", "guau"), Exchange("un gato", "miau")], vocabulary, 128)
    assert counting.teacher_force(batch).right.all()


def runs(key):
    padded = [f" {word} " for word in key.split()]
    return Counter(word[i : i + n] for word in padded for n in range(2, 6) for i in range(len(word) - n + 1))


@quick
@given(st.lists(sentences, min_size=1, max_size=8), sentences)
def test_the_nearest_question_has_the_highest_tf_idf_cosine(keys, asked):
    def vector(key):
        users = {run: sum(run in runs(other) for other in keys) for run in runs(key)}
        return {run: count * (1 + math.log((1 + len(keys)) / (1 + users[run]))) for run, count in runs(key).items()}

    question = vector(asked)
    cosines = [
        sum(weight * question.get(run, 0) for run, weight in each.items()) / math.hypot(*each.values())
        for each in map(vector, keys)
    ]
    row = NearestQuestion(keys).row(asked)
    assert (0 if row is None else cosines[row]) == pytest.approx(max(cosines))


def test_a_shortlist_still_finds_a_question_by_its_rare_words(monkeypatch):
    monkeypatch.setattr(nearest_question, "MOST_COMPARED", 10)
    monkeypatch.setattr(nearest_question, "SHORTLIST", 5)
    keys = [*(f"donde esta el {number}" for number in range(100)), "donde esta el gimnasio"]
    assert NearestQuestion(keys).row("y el gimnacio donde esta") == 100


def test_among_questions_of_the_same_words_the_earliest_is_nearest():
    orders = [" ".join(words) for words in permutations(["ana", "ayuda", "a", "luis", "mañana"])]
    for others in range(12):
        nearest = NearestQuestion([*orders, *(f"ana lee {n}" for n in range(others))])
        assert nearest.row("hoy luis ayuda a ana mañana") == 0


def test_word_counting_is_the_same_in_pieces_of_any_size(monkeypatch):
    exchanges = [Exchange("el gato", "dice miau"), Exchange("el perro", "dice guau"), Exchange("un gato", "dice miau")]
    vocabulary, whole = counted(exchanges)
    monkeypatch.setattr("dani_model.evaluation.word_counting.PIECE_TOKENS", 2)
    batch = encode(exchanges, vocabulary, 128)
    assert counted(exchanges)[1].teacher_force(batch).losses == pytest.approx(whole.teacher_force(batch).losses)
