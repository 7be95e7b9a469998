import math

import pytest

from dani_model.lessons.asking import Question
from dani_model.lessons.measures import MEASURES, Measure
from dani_model.messages import DaniError

QUESTION = Question("¿Qué sonido hace el gato?")
ARGUMENTS = {"question": QUESTION, "token": 4, "word": "guau", "other": "miau", "place": 1, "text": "."}
OF_A_GPT = [of for of, each in MEASURES.items() if each.function.__module__.endswith(".conversations")]


def take(run, of, untrained=False, **given):
    needed = {each.name: ARGUMENTS.get(each.name) for each in MEASURES[of].fields if each.default is each.empty}
    return Measure(of, needed | given, untrained).take(run)


@pytest.mark.parametrize("of", [of for of in MEASURES if of not in OF_A_GPT])
def test_every_measure_gives_a_value_of_its_kind(transformer_run, of):
    value = take(transformer_run, of, **({"unit": "L1.H1"} if of == "silenced_accuracy" else {}))
    kind = MEASURES[of].kind
    assert isinstance(value, {"count": int, "number": float, "share": float}.get(kind, str))
    assert kind != "share" or 0 <= value <= 1


def test_a_token_can_be_named_by_the_text_before_it(classic_run):
    assert take(classic_run, "written", token="gato hace") == take(classic_run, "written", token=4) == "miau"


def test_a_model_with_no_record_gives_only_the_measures_that_need_none(classic_run):
    assert take(classic_run.snapshot, "reply") == take(classic_run, "reply")
    with pytest.raises(DaniError, match="no record"):
        take(classic_run.snapshot, "examples")


def test_the_parts_of_a_score_add_up(any_run):
    score = take(any_run, "score")
    assert take(any_run, "contributions") + take(any_run, "bias") == pytest.approx(score, abs=1e-3)
    assert take(any_run, "token_loss") == pytest.approx(-math.log(take(any_run, "probability")), abs=1e-5)


def test_silencing_a_classic_unit_takes_away_its_contribution(classic_run):
    left = take(classic_run, "score") - take(classic_run, "contribution")
    assert take(classic_run, "silenced_score") == pytest.approx(left, abs=1e-4)


def test_naive_softmax_agrees_until_it_overflows(classic_run):
    assert take(classic_run, "naive_probability") == pytest.approx(take(classic_run, "probability"))
    assert math.isnan(take(classic_run, "naive_probability", temperature=0.001))
    assert take(classic_run, "probability", temperature=0.001) == 1


def test_the_step_that_displaces_a_token_is_the_inspectors_own(classic_run):
    stepped = take(classic_run, "stepped_probability", token=2, word="gato")
    assert take(classic_run, "displaced_probability", token=2, word="gato") == pytest.approx(stepped, abs=1e-5)


def test_an_untrained_measure_is_of_the_first_weights(classic_run):
    first = classic_run.timeline[0]
    number = first.network.word_vectors()[first.vocabulary.ids["guau"], 0]
    assert take(classic_run, "coordinate", untrained=True) == number != take(classic_run, "coordinate")


@pytest.mark.parametrize(
    ("of", "given"),
    [
        ("similarity", {"word": "dragón"}),
        ("probability", {"token": 99}),
        ("probability", {"token": "dragón"}),
        ("name_probability", {}),
        ("skill", {"name": "sums"}),
        ("ending_chance", {"text": "dragón"}),
        ("coordinate", {"place": 99}),
        ("contribution", {"unit": "u99"}),
        ("attention", {}),
        ("loss", {"split": "test"}),
    ],
)
def test_what_the_model_lacks_is_a_plain_error(classic_run, of, given):
    with pytest.raises(DaniError):
        take(classic_run, of, **given)
