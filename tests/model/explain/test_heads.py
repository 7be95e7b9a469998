from dataclasses import replace

import pytest

from dani_model.explain.explanation import explain
from dani_model.explain.prediction import predict
from tests.pets import PETS


def test_the_head_named_is_the_one_whose_silence_costs_most(transformer_run):
    model, named = transformer_run.snapshot, set()
    for question, _ in PETS[:5]:
        for number in (1, 2):
            why = explain(model, question, number)
            left = {
                unit: predict(model, replace(why.prediction.reply, silenced=frozenset({unit})), number - 1).probability
                for unit in model.network.heads
            }
            assert why.head.silenced == pytest.approx(left[why.head.unit]) == pytest.approx(min(left.values()))
            named.add(why.as_json()["head"]["name"])
    assert len(named) > 1


def test_the_classic_network_has_none(classic_run):
    assert explain(classic_run.snapshot, "hola").as_json()["head"] is None
