import re
from collections import Counter

import pytest

from dani_model.data.generators import stages
from dani_model.data.generators.draws import Draws
from dani_model.data.generators.encyclopedia import facts_of, lands
from dani_model.data.generators.stories import is_new, keeps_character, story
from dani_model.data.generators.wordings import listed, parts
from dani_model.data.resources import DATA
from dani_model.text import fold

SMALL = stages.Sizes(lands=21, entries=20, stories=600, questions=600, story_requests=300, small_talk=60)


@pytest.fixture(scope="module")
def text():
    return stages.pretraining_text(SMALL)


@pytest.fixture(scope="module")
def tuning():
    return stages.fine_tuning(SMALL)


@pytest.fixture(scope="module")
def tuned_on(tuning):
    return "\n".join(text for exchange in tuning for text in exchange)


def test_the_sizes_and_the_seed_decide_the_data(text, tuning):
    assert len(text.split("\n\n")) == 21 * 20 + 600 and len(tuning) == 960
    assert stages.pretraining_text(SMALL) == text != stages.pretraining_text(SMALL, seed=1)
    assert not re.search(r"[{}|()]|  | (de|a) el ", text)


def test_every_entry_states_the_true_facts_of_its_land_in_several_wordings(text):
    for land in lands(21):
        entries = [passage for passage in text.split("\n\n") if land in passage and "\n" not in passage.strip()]
        for fact in facts_of(land):
            value = fact.value.removeprefix("el ").removeprefix("la ")
            assert len(entries) == 20 and all(value in entry for entry in entries)
            assert len({each for entry in entries for each in entry.split(". ") if value in each}) > 3


def test_no_value_is_a_good_guess():
    values = Counter(fact.value for land in lands(100) for fact in facts_of(land))
    assert max(values.values()) == 3 and len(values) == 100 + 36 + 36


def test_too_many_lands_are_refused():
    with pytest.raises(ValueError, match="10 to 100"):
        lands(101)


@pytest.mark.parametrize("split", ["validation", "test"])
def test_held_out_facts_are_read_and_never_asked(split, text, tuned_on):
    assert len(cases := stages.fact_cases(split, SMALL)) == 9
    assert all(case.answer in text for case in cases)
    assert not any(fold(land) in fold(tuned_on) for land in lands(21, split))
    assert all(case.answer in tuned_on for case in stages.fact_cases("train", SMALL))


def test_some_lands_are_in_no_stage():
    absent = listed(parts("stages/lands")["never_there"])
    assert not set(absent) & set(lands(100))
    assert all(any(land in question for land in absent) for question in stages.never_there())


def test_every_story_keeps_its_character_and_the_one_asked_for(text, tuning):
    titled = re.findall(r"El cuento de (\w+)\n(.+)", text)
    assert len(titled) == 600 and all(keeps_character(body, name) for name, body in titled)
    for question, reply in tuning:
        if " Fin." in reply and re.search(r" (sobre|de|con|para) ", question):
            assert any(keeps_character(reply, word.capitalize()) for word in re.findall(r"\w+", question))


def test_a_story_that_changes_its_character_or_breaks_off_is_caught():
    told = story(Draws(1), "Ximena")
    start, _, end = told.rpartition("Ximena")
    assert keeps_character(told, "Ximena") and not keeps_character(told, "Ximen")
    assert not keeps_character(f"{start}Jimena{end}", "Ximena")
    assert not keeps_character(told.replace(". ", ". Vino Luis. ", 1), "Ximena")
    assert not keeps_character(told.removesuffix(" Fin."), "Ximena")


def test_a_story_is_new_only_if_it_was_not_read_under_any_name(text):
    name, body = re.search(r"El cuento de (\w+)\n(.+)", text).groups()
    assert not is_new(body.replace(name, "Ximena"), "Ximena", text)
    assert all(is_new(story(Draws(seed), "Ximena"), "Ximena", text) for seed in range(20))


def test_held_out_characters_are_in_no_stage(text, tuned_on):
    cases = stages.story_cases("test")
    assert len(cases) >= 40 and all(name in request for request, name in cases)
    assert not {fold(name) for _, name in cases} & set(re.findall(r"\w+", fold(text + tuned_on)))


def test_half_of_the_replies_are_warm_and_the_preferences_choose_those(tuning):
    assert 0.45 < sum(stages.is_warm(reply) for _, reply in tuning) / len(tuning) < 0.55
    preferences = stages.preferences(SMALL)
    assert len({prompt for prompt, *_ in preferences}) == 20
    for _, chosen, rejected, *_ in preferences:
        assert stages.is_warm(chosen) and not stages.is_warm(rejected) and stages.bare(chosen) == rejected
    assert not set(stages.manner_prompts("test", SMALL)) & {first for first, *_ in (*preferences, *tuning)}


def test_the_data_card_gives_the_true_sizes():
    card = (DATA / "stages/README.md").read_text(encoding="utf-8")
    assert all(f" {size:,} " in card for size in vars(stages.FULL).values())
