import math
from collections import Counter
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dani_model.inference.sampling import Sampling
from dani_model.messages import DaniError
from dani_model.networks.layers import softmax

scores = st.lists(st.floats(-1e4, 1e4, width=32), min_size=1, max_size=12).map(lambda each: np.array(each, np.float32))
samplings = st.builds(
    Sampling,
    st.sampled_from([0, 5e-324, 1e-9, 1e308]) | st.floats(0.01, 10),
    st.integers(0, 20),
    st.floats(0, 1, exclude_min=True),
)
LOGITS = np.log([0.2, 0.5, 0.3])


@given(scores)
def test_softmax_gives_probabilities_in_the_order_of_the_scores(logits):
    probabilities = softmax(logits)
    assert probabilities.sum() == pytest.approx(1, abs=1e-5)
    assert (np.diff(probabilities[np.argsort(logits)]) >= 0).all()
    assert softmax(logits.astype(float) + 1000) == pytest.approx(probabilities, abs=1e-4)


@pytest.mark.parametrize("logits", [[], [0, math.nan], [0, math.inf], [-math.inf]])
def test_softmax_rejects_empty_or_non_finite_scores(logits):
    with pytest.raises(DaniError):
        softmax(np.array(logits))


@pytest.mark.filterwarnings("error")
@given(scores, samplings, st.integers(0, 99))
def test_any_sampling_draws_a_token_that_has_a_chance_and_never_rules_out_the_best(logits, sampling, seed):
    chances = sampling.chances(logits)
    assert chances.sum() == pytest.approx(1)
    assert chances[logits.argmax()] == chances.max()
    assert np.count_nonzero(chances) <= (sampling.top_k or len(logits))
    assert chances[sampling.choose(logits, Random(seed))[0]] > 0


@pytest.mark.parametrize(
    ("sampling", "expected"),
    [
        (Sampling(), [0, 1, 0]),
        (Sampling(1e-9), [0, 1, 0]),
        (Sampling(1), [0.2, 0.5, 0.3]),
        (Sampling(0.5), np.array([4, 25, 9]) / 38),
        (Sampling(1, top_k=2), [0, 0.625, 0.375]),
        (Sampling(1, top_k=10**30), [0.2, 0.5, 0.3]),
        (Sampling(1, top_p=0.6), [0, 0.625, 0.375]),
        (Sampling(1, top_k=2, top_p=0.6), [0, 1, 0]),
    ],
)
def test_temperature_comes_first_then_top_k_then_top_p(sampling, expected):
    assert sampling.chances(LOGITS) == pytest.approx(expected)


def test_draws_follow_the_chances():
    rng = Random(0)
    drawn = Counter(Sampling(1).choose(LOGITS, rng)[0] for _ in range(1000))
    assert [drawn[column] / 1000 for column in range(3)] == pytest.approx([0.2, 0.5, 0.3], abs=0.05)


@pytest.mark.parametrize(
    "chosen",
    [{"temperature": bad} for bad in (-1, math.nan, math.inf)]
    + [{"top_p": bad} for bad in (0, 1.1, math.nan)]
    + [{"top_k": -1}, {"max_tokens": 0}, {"max_tokens": 10**9}],
)
def test_a_senseless_choice_is_refused(chosen):
    with pytest.raises(DaniError):
        Sampling.chosen(**chosen)


def test_top_k_or_top_p_alone_asks_for_sampling():
    assert [Sampling.chosen(**each).greedy for each in ({"top_k": 3}, {"top_p": 0.9}, {"top_k": 0})] == [0, 0, 1]
