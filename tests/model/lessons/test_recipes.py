from dataclasses import replace

import pytest

from dani_model.data.generators import short_skills
from dani_model.data.generators.encyclopedia import lands
from dani_model.data.generators.short_stages import THANKS, Encyclopedia
from dani_model.lessons.asking import Question
from dani_model.lessons.checking import absent_model, check
from dani_model.lessons.course import course
from dani_model.lessons.library import RecipeLibrary, keep
from dani_model.lessons.reader import read_lesson
from dani_model.messages import DaniError
from dani_model.training.trainer import finish
from tests.small_course import shrink, small_lesson


def test_the_second_part_needs_few_models_and_each_lesson_can_be_handed_in():
    lessons = course()[10:]
    assert len({lesson.steps[0].before.generated for lesson in lessons}) == 3
    assert all({"quiz", "writing"} & {step.kind for step in lesson.required} for lesson in lessons)
    assert all(step.shows for lesson in lessons for step in lesson.steps if step.point)


def test_no_held_out_sum_or_name_is_trained_on():
    for skill in ("sums", "greeting"):
        trained = {turns[-1].question for turns in short_skills.conversations(1500, {skill: 1})}
        held_out = {each.question for each in short_skills.cases(skill, "validation")}
        assert len(held_out) > 50 and trained.isdisjoint(held_out)


def test_the_lands_that_are_tested_are_read_and_never_asked_about():
    encyclopedia = Encyclopedia(lands=14, entries=2, questions=300, rare=50)
    replies = [each.answer for each in encyclopedia.exchanges()]
    for land in lands(14, "validation") + lands(14, "test"):
        assert f" {land} " in encyclopedia.text() and f" {land} " not in " ".join(replies)
    assert 0.4 < sum(each.endswith(THANKS) for each in replies) / len(replies) < 0.6


def test_a_measure_follows_the_conversation():
    taken = course()[11].measures
    assert taken["recalled"].arguments["question"] == Question("¿Cómo me llamo?", ("Me llamo Ximena",))
    assert taken["struck"].arguments["question"] == Question("¿Cómo me llamo?")
    assert len(taken["late"].arguments["question"].earlier) == 4


def test_a_finished_model_is_kept_for_the_next_lesson_and_a_damaged_one_is_trained_again(monkeypatch, tmp_path, home):
    shrink(monkeypatch)
    recipe = read_lesson(small_lesson(15, tmp_path)).steps[0].before
    library = RecipeLibrary(model="gpt", root=tmp_path, recipe=recipe)
    keep(recipe, library.current().run)
    assert not list(home.glob("*/*.npz"))
    keep(recipe, run := finish(library.current().trainer()))
    assert library.current().run.finished and not library.fresh({**recipe.choices, "seed": 5}).run.finished
    tuning = library.fine_tuning().current().run
    assert tuning.snapshot.step == run.snapshot.step < tuning.snapshot.plan.steps
    assert replace(recipe, fine_tuned=True).made(tuning) and not recipe.made(tuning)
    (file,) = home.glob("*/*.npz")
    file.write_bytes(file.read_bytes()[:500])
    assert library.current().run.snapshot.step == 0


def test_checking_shares_a_model_and_stops_at_one_that_is_not_on_this_computer(monkeypatch, tmp_path):
    shrink(monkeypatch)
    lesson, shared = read_lesson(small_lesson(19, tmp_path)), []
    assert list(check(lesson, None, shared)) == [] and absent_model(lesson) == "HuggingFaceTB/SmolLM2-135M-Instruct"
    assert list(check(read_lesson(small_lesson(12, tmp_path)), None, shared)) and len(shared) == 1


@pytest.mark.parametrize(
    ("recipe", "step", "told"),
    [
        ("skills.flying = 1", "", r"recipe\.toml, skills\.flying: There is no such field"),
        ("skills.sums = 1\nencyclopedia = {}", "", "only one of these"),
        ("encyclopedia.lands = 3", "", "at least 10 lands"),
        ("skills.sums = 1", "do.fine_tune = true", "step 1, do.fine_tune: Only a lesson on the encyclopedia"),
        ("skills.sums = 1", "prepare.ask = 'a'\ndo.strike = 1", "before the last one"),
        ("skills.sums = 1", "do.ask = ['a', 'b']", "exactly one thing"),
    ],
)
def test_a_mistake_is_told_with_its_place(tmp_path, recipe, step, told):
    (tmp_path / "recipe.toml").write_text(recipe)
    (tmp_path / "a.toml").write_text(f"format = 2\ntitle = 'A'\nrecipe = 'recipe.toml'\n[[step]]\ntext = 'B'\n{step}")
    with pytest.raises(DaniError, match=told):
        read_lesson(tmp_path / "a.toml")
