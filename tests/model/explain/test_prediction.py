import math
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dani_model.explain.gradient_step import column_named, learning_step
from dani_model.explain.prediction import predict
from dani_model.explain.removal import word_effects
from dani_model.explain.token_history import token_history
from dani_model.explain.units import unit_card
from dani_model.inference.generation import generate, score_reply
from dani_model.inference.sampling import Sampling
from dani_model.messages import DaniError

CAT = "¿Qué sonido hace el gato?"
questions = st.lists(st.sampled_from(["gato", "perro", "qué", "come", "sonido", "jirafa", "🙂"]), max_size=6).map(
    " ".join
)


def miau(run, **options):
    return predict(run.snapshot, generate(run.snapshot, CAT, **options), 3)


@given(
    question=questions, moment=st.integers(0, 99), place=st.integers(0, 99), silenced=st.frozensets(st.integers(0, 5))
)
def test_the_contributions_and_the_bias_add_up_to_the_logit(any_run, question, moment, place, silenced):
    snapshot = any_run.timeline[moment % len(any_run.timeline)]
    reply = generate(snapshot, question, silenced=silenced)
    index = place % len(reply.tokens)
    prediction = predict(snapshot, reply, index)
    assert prediction.contributions.sum() + prediction.bias == pytest.approx(prediction.logit, abs=1e-4)
    assert prediction.probability == pytest.approx(reply.tokens[index].probability, abs=1e-4)
    assert prediction.surprise == pytest.approx(-math.log2(prediction.probability), abs=1e-4)
    assert not prediction.contributions[list(silenced)].any()


@given(question=questions)
def test_the_nine_slots_and_the_bias_add_up_to_each_units_input(classic_run, question):
    reply = generate(classic_run.snapshot, question)
    trace = predict(classic_run.snapshot, reply, len(reply.tokens) - 1).trace
    assert trace.unit_inputs.shape == (10, 48)
    assert sum(feature.values.size for feature in trace.features) == 108
    np.testing.assert_allclose(np.tanh(trace.unit_inputs.sum(axis=0)), trace.activations, atol=1e-5)


def test_features_name_the_words_that_they_came_from(classic_run):
    prediction = miau(classic_run)
    assert [prediction.feature_text(each) for each in prediction.trace.features[:5]] == ["", "hace", "gato", "El", ""]


def test_the_candidates_are_softmax_worked_out(any_run):
    prediction = miau(any_run)
    everything = prediction.candidates(1000)
    assert everything[0].text == "miau"
    assert sum(each.weight for each in everything) == pytest.approx(prediction.total_weight, rel=1e-5)
    assert [each.probability for each in everything] == pytest.approx(
        [each.weight / prediction.total_weight for each in everything], rel=1e-4
    )


def test_an_unlikely_token_is_still_listed(any_run):
    scored = score_reply(any_run.snapshot, CAT, "El gato hace bellotas.")
    listed = predict(any_run.snapshot, scored, 3).candidates(2)
    assert [each.text for each in listed] == ["miau", "bellotas"]


@given(seed=st.integers(0, 10_000))
def test_the_draw_falls_in_the_stretch_of_the_token_written(classic_run, seed):
    reply = generate(classic_run.snapshot, "qué", Sampling(temperature=2, top_k=5), Random(seed))
    prediction = predict(classic_run.snapshot, reply, 1 % len(reply.tokens))
    own = next(each for each in prediction.candidates(3) if each.column == prediction.column)
    assert own.chances_before - 1e-5 <= reply.tokens[prediction.index].draw <= own.chances_before + own.chance + 1e-5


def test_a_duel_accounts_for_the_whole_lead(any_run):
    prediction = miau(any_run)
    duel = prediction.versus(column_named(any_run.snapshot.vocabulary, "GUAU"))
    assert duel.rival == "guau"
    assert duel.unit_leads.sum() + duel.bias_lead == pytest.approx(duel.lead, abs=1e-4)
    assert duel.lead == pytest.approx(math.log(prediction.probability / duel.probability), abs=1e-3)


@pytest.mark.parametrize("index", [-1, 6])
def test_a_token_out_of_range_is_refused(classic_run, index):
    with pytest.raises(DaniError, match="tokens 1 to 6"):
        predict(classic_run.snapshot, generate(classic_run.snapshot, CAT), index)


def test_a_token_that_the_network_cannot_say_is_not_passed_off_as_explained(any_run):
    prediction = predict(any_run.snapshot, score_reply(any_run.snapshot, CAT, "El gato hace jirafa."), 3)
    assert (prediction.stand_in, prediction.text) == (True, "miau")
    with pytest.raises(DaniError, match="jirafa"):
        column_named(any_run.snapshot.vocabulary, "jirafa")


def test_a_words_effect_is_what_asking_without_it_gives(any_run):
    snapshot = any_run.snapshot
    prediction = predict(snapshot, generate(snapshot, CAT), 1)
    effects = word_effects(prediction)
    assert [(each.text, each.back) for each in effects][-2:] == [("gato", 0), ("El", 1)]
    without = score_reply(snapshot, "¿Qué sonido hace el?", "El gato").tokens[1].probability
    assert effects[4].effect == pytest.approx(prediction.probability - without, abs=1e-4)
    assert max(effects[:5], key=lambda each: each.effect).text == "gato"


def test_a_units_card_shows_contexts_that_really_activate_it(any_run):
    snapshot, prediction = any_run.snapshot, miau(any_run)
    card = unit_card(prediction, 2)
    top = card.highest[0]
    again = generate(snapshot, top.question, given=snapshot.vocabulary.tokenizer.split(top.before), more=1)
    assert predict(snapshot, again, len(again.tokens) - 1).trace.activations[2] == pytest.approx(
        top.activation, abs=1e-4
    )
    assert top.activation > card.lowest[0].activation
    assert card.raises[0][1] == pytest.approx(prediction.trace.pushes(2).max())


def test_a_learning_step_helps_its_token_and_leaves_the_model_alone(any_run):
    prediction = miau(any_run)
    before = {name: weight.copy() for name, weight in any_run.snapshot.network.weights.items()}
    step = learning_step(prediction, column_named(any_run.snapshot.vocabulary, "guau"))
    assert step.after > step.before
    assert step.measured_gradient == pytest.approx(step.changes[0].gradient, rel=1e-4)
    assert step.changes[0].after == pytest.approx(step.changes[0].before - step.rate * step.changes[0].gradient)
    assert all((any_run.snapshot.network.weights[name] == weight).all() for name, weight in before.items())


def test_a_tokens_history_runs_from_chance_to_its_present_probability(any_run):
    reply = generate(any_run.snapshot, CAT)
    moments = token_history(any_run.timeline, reply, 3)
    assert (moments[0].step, moments[-1].reply.text) == (0, reply.text)
    assert moments[0].probability < 0.2
    assert moments[-1].probability == pytest.approx(reply.tokens[3].probability, abs=1e-4)


def test_a_reply_outlives_its_snapshot(classic_run):
    reply = generate(replace(classic_run.snapshot), CAT)
    assert reply.model is None
    assert reply.text == "El gato hace miau."
    assert reply.probability > 0.5
