from dataclasses import replace
from random import Random

import numpy as np
import pytest

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Document, Exchange
from dani_model.evaluation.scores import evaluate, whole_replies_right
from dani_model.inference.chat import answer, suggestions
from dani_model.inference.generation import branch, generate, greedy_replies, score_reply
from dani_model.inference.sampling import GREEDY, Sampling
from dani_model.training.run import new_run
from tests.pets import HELD_OUT, PETS

QUESTION, REPLY = PETS[0]


def test_a_reply_is_written_properly_however_the_question_is(any_run):
    replies = [generate(any_run.snapshot, question) for question in (QUESTION, "que sonido hace el GATO")]
    assert [(reply.text, reply.ended) for reply in replies] == [(REPLY, True)] * 2
    assert replies[0].probability == replies[1].probability


def test_many_at_once_give_what_one_at_a_time_does(any_run):
    questions = [question for question, _ in HELD_OUT] + ["", "zzz", "gato " * 200]
    assert greedy_replies(any_run.snapshot, [Exchange(q, "") for q in questions]) == [
        generate(any_run.snapshot, q).text for q in questions
    ]


def test_a_tokens_probability_is_the_one_that_training_measures_whatever_the_temperature(any_run):
    snapshot = any_run.snapshot
    hot = generate(snapshot, QUESTION, Sampling(3, top_k=1), Random(0))
    expected = np.exp(-evaluate(snapshot, [PETS[0]]).forced.losses)
    assert [token.probability for token in hot.tokens] == pytest.approx(expected, abs=1e-4)
    assert score_reply(snapshot, QUESTION, REPLY).probability == pytest.approx(hot.probability)


def test_a_word_that_it_cannot_say_has_no_probability(any_run):
    scored = score_reply(any_run.snapshot, "ñu", "El dragón <end>")
    assert (scored.probability, scored.text) == (0, "El dragón <end>")
    assert scored.unknown_words == ["ñu", "dragón", "<", "end", ">"]


def test_the_cap_cuts_a_reply_short_and_by_default_fits_the_longest(classic_run):
    reply = generate(classic_run.snapshot, QUESTION, Sampling(max_tokens=2))
    assert (reply.text, reply.ended) == ("El gato", False)
    assert (
        new_run(Corpus("", (Exchange("a", "larguísima" * 20), Exchange("b", "a," * 40))), {}).snapshot.length_cap > 80
    )


def test_a_branch_keeps_what_came_before_and_carries_on_from_the_token_chosen(classic_run):
    snapshot = classic_run.snapshot
    reply, column = generate(snapshot, QUESTION), snapshot.vocabulary.columns[snapshot.vocabulary.ids["perro"]]
    other = branch(snapshot, reply, 1, column, GREEDY)
    assert other.text.startswith("El perro ")
    assert (other.tokens[0], other.tokens[1].given, other.tokens[2].given) == (reply.tokens[0], True, False)


def test_a_model_of_plain_text_continues_what_is_typed():
    corpus = Corpus("names", (Document("marta"), Document("mario")))
    snapshot = new_run(corpus, {"tokens": "letters"}).snapshot
    assert generate(snapshot, "mar").text.startswith("mar")
    assert suggestions(corpus) == ["ma", "ma"]
    assert evaluate(snapshot, corpus.train).exact_reply is None


def test_a_whole_reply_is_right_when_it_equals_any_reference_for_its_question():
    exchanges = [Exchange("hola", "Sí, claro."), Exchange("hola", "No."), Exchange("adiós", "Chao.")]
    assert whole_replies_right(exchanges, ["No.", "Sí ,claro.", "No."]) == (True, True, False)


def test_an_unknown_token_is_never_right(classic_run):
    scores = evaluate(classic_run.snapshot, [Exchange(QUESTION, "El gato hace rrr.")])
    assert (scores.exact_reply, scores.forced.right[3]) == (0, False)


def test_the_catalog_answers_only_for_the_bundled_corpus_and_yields_to_teaching(classic_run):
    def source(neural_only=False, **corpus):
        snapshot = replace(classic_run.snapshot, corpus=replace(classic_run.snapshot.corpus, **corpus))
        return answer(snapshot, "como te llamas", neural_only=neural_only).source

    assert source(bundled=True) == "catalog"
    assert source() == source(bundled=True, neural_only=True) == "network"
    assert source(bundled=True, taught=(Exchange("¿Cómo te llamas?", "Pepa."),)) == "network"
