"""Lessons 11 to 19, on shrunken models."""

import pytest

from dani_model.lessons import library
from dani_model.lessons.course import find_lesson
from dani_tui.screens.lessons.progress import progress_in
from tests.published import write_model
from tests.small_course import shrink, small_lesson
from tests.tui.lessons.learner import learning


@pytest.fixture(autouse=True)
def small_models(monkeypatch, tmp_path_factory):
    """The tests share the kept models, as a class does."""
    shrink(monkeypatch)
    monkeypatch.setattr(library, "home", tmp_path_factory.getbasetemp)


@pytest.mark.parametrize("number", range(11, 20))
async def test_a_learner_can_do_every_step_and_sees_all_of_it_on_a_small_terminal(number, pets_file, tmp_path):
    write_model(tmp_path / "tiny")
    file = small_lesson(number, tmp_path, published=tmp_path / "tiny")
    async with learning(pets_file) as learner:
        assert await learner.walk(file) == []
    lesson = find_lesson(str(file))
    assert progress_in(lesson).finished and not progress_in(lesson).skipped(lesson)


async def test_the_text_is_about_its_own_conversation_whatever_else_was_said(pets_file, tmp_path):
    async with learning(pets_file) as learner:
        await learner.start(small_lesson(12, tmp_path))
        await learner.send("me llamo ximena")
        await learner.until(lambda: learner.guide.phase == "reading")
        await learner.onward("f8")
        await learner.onward("f8")
        await learner.onward("f8")
        reply = learner.session.chat.turn.reply
        assert [turn.text for turn in reply.history[::2]] == ["Me llamo Ximena"]
        assert reply.text == learner.guide.values["recalled"]


async def test_a_lesson_whose_model_cannot_be_had_says_so_and_can_be_left(pets_file, tmp_path):
    async with learning(pets_file) as learner:
        await learner.start(small_lesson(19, tmp_path, published=tmp_path / "gone"))
        while learner.guide.phase != "strayed":
            await learner.onward("f8")
        assert "neither a model's folder" in str(learner.guide.sandbox.error)
        await learner.press("f12")
        await learner.until(lambda: not learner.panel)
