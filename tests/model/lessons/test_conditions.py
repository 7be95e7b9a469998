import math
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dani_model.lessons.conditions import COMPARISONS, parse_condition
from dani_model.messages import DaniError

VALUES = {"two": 2, "four": 4.0, "info": math.inf, "nanny": math.nan, "said": "El gato hace miau."}


def holds(text, values=VALUES):
    return parse_condition(text, lambda name: name == "said").holds(values)


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("two < four", "four < two"),
        ("four = 2 * two", "four != 2*two"),
        ("-1 * two <= -2", "two >= 2.5"),
        ("four ~ 4.03", "four ~ 4.1"),
        ("four !~ 4.1", "four !~ 4.03"),
        ("info = inf", "info < inf"),
        ("nanny = nan", "nanny > 0"),
        ("said contains 'gato hace'", "said = 'gato'"),
        ("said lacks 'perro'", "said lacks 'gato'"),
    ],
)
def test_a_condition_compares_measures(true, false):
    assert holds(true) and not holds(false)


def test_nothing_holds_of_a_measure_that_was_not_taken():
    assert not holds("two = 2", {}) and not holds("two != 2", {})


@pytest.mark.parametrize("text", ["1 < 2", "two<four", "two + 1 = 3", "said < 'a'", "2 * said = 'a'", "two contains 2"])
def test_anything_else_is_refused(text):
    with pytest.raises(DaniError):
        holds(text)


@given(
    st.lists(st.sampled_from([*VALUES, *COMPARISONS, "*", "0.5", "nan", "'a'", "'"]) | st.text(max_size=3), max_size=5)
)
def test_any_text_is_refused_or_gives_an_answer(words):
    with suppress(DaniError):
        assert holds(" ".join(words)) in (True, False)
