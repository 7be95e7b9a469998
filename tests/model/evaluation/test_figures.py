import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dani_model.evaluation.calibration import calibrate
from dani_model.evaluation.figures import mean, share


def test_whole_replies_get_wilsons_interval():
    estimate = share([True] * 8 + [False] * 2)
    assert (estimate.value, estimate.low, estimate.high) == pytest.approx((0.8, 0.490, 0.943), abs=1e-3)


def test_tokens_that_stand_or_fall_together_count_as_one():
    assert share([10] * 8 + [0] * 2, 10) == share([True] * 8 + [False] * 2)


def test_intervals_hold_the_truth_about_95_times_in_100():
    rng, held = np.random.default_rng(0), []
    for _ in range(500):
        tokens = rng.integers(3, 15, 60)
        hits = rng.binomial(tokens, rng.beta(1.4, 0.6, 60))
        held.append([each.low <= 0.7 <= each.high for each in (share(hits, tokens), mean(hits, tokens))])
    assert np.mean(held, axis=0) == pytest.approx(0.95, abs=0.03)


def test_one_exchange_says_nothing_about_the_spread_of_the_loss():
    assert mean([3.0], [2]).high == math.inf


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 20)).filter(any), min_size=1))
def test_a_share_lies_inside_an_interval_that_is_never_a_point(exchanges):
    hits, misses = np.array(exchanges).T
    estimate = share(hits, hits + misses)
    assert 0 <= estimate.low <= estimate.value <= estimate.high <= 1 and estimate.low < estimate.high


@pytest.mark.parametrize(("right", "reading"), [(80, "Well calibrated"), (50, "Too sure"), (99, "Too shy")])
def test_calibration_compares_what_it_says_with_what_happens(right, reading):
    calibration = calibrate(np.full(100, 0.82), np.arange(100) < right)
    (only,) = calibration.bins
    assert (only.low, only.accuracy, only.count) == (0.8, right / 100, 100)
    assert str(calibration.reading).startswith(reading)


def test_errors_that_cancel_out_are_not_called_well_calibrated():
    calibration = calibrate(np.repeat([0.0, 1.0], 50), np.arange(100) % 2 == 0)
    assert calibration.error == 0.5 and str(calibration.reading).startswith("Right on average")


def test_many_sure_predictions_do_not_hide_a_few_miscalibrated_ones():
    confidence, right = np.repeat([1.0, 0.5], [2000, 100]), np.repeat([True, False], [2080, 20])
    assert "In doubt, it says 50 % and is right 80 %" in str(calibrate(confidence, right).reading)
