import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dani_model.data.corpus import SPLITS, Corpus
from dani_model.data.examples import Exchange
from dani_model.explain.listing import listing, row_losses
from dani_model.inference.generation import score_reply

exchanges = st.lists(st.builds(Exchange, st.sampled_from(["a", "Á", "b", "c"]), st.sampled_from("xy")), max_size=6).map(
    tuple
)
FLAWED = Corpus(
    "flawed",
    (
        Exchange("¿Qué tal?", "Bien."),
        Exchange("hola", "Hola."),
        Exchange("¿Qué tal?", "Mal."),
        Exchange("hola", "Hola."),
    ),
    test=(Exchange("Hola", "Hola."), Exchange("adiós", "Adiós.")),
)


def selected(corpus, query="", losses=None):
    return {key: rows.tolist() for key, rows in listing(corpus).select(query, losses).items() if len(rows)}


def test_each_fault_lists_its_rows_and_knows_their_fellows():
    lists = selected(FLAWED)
    assert (lists["duplicate"], lists["conflict"], lists["leak"]) == ([1, 3], [0, 2], [1, 3, 4])
    assert listing(FLAWED).fellows(4, "leak").tolist() == [1, 3]
    assert listing(FLAWED).faults_of(1) == ["duplicate", "leak"]


def test_a_search_needs_every_word_in_the_question_or_the_answer_whatever_its_accents():
    assert selected(FLAWED, "QUÉ")["all"] == [0, 2]
    assert selected(FLAWED, "mal que")["all"] == [2]
    assert selected(FLAWED, "[/]") == {}


def test_the_hardest_come_first_but_rows_that_share_a_fault_stay_together():
    corpus = Corpus("pairs", tuple(Exchange(question, answer) for answer in "xy" for question in "ab"))
    lists = selected(corpus, losses=np.array([1.0, 4.0, 3.0, 2.0]))
    assert (lists["all"], lists["conflict"]) == ([1, 2, 3, 0], [1, 3, 2, 0])


@given(exchanges, exchanges, exchanges, exchanges)
def test_the_splits_are_those_that_are_trained_on_and_scored(train, validation, test, taught):
    corpus = Corpus("any", train, validation, test, taught)
    listed = listing(corpus)
    lists = listed.select("", None)
    lists["train"] = [*lists["train"], *lists["taught"]]
    for split in SPLITS:
        assert tuple(listed.examples[row] for row in lists[split]) == corpus.split(split)


def test_a_rows_loss_is_the_mean_surprise_of_its_reply(any_run):
    snapshot, reported = any_run.timeline[3], []
    replies = [score_reply(snapshot, *each) for each in listing(snapshot.corpus).examples]
    expected = [-np.log([token.probability for token in reply.tokens]).mean() for reply in replies]
    assert row_losses(snapshot, reported.append) == pytest.approx(expected, abs=1e-4)
    assert reported[-1] == 1
