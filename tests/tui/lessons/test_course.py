import pytest

from dani_model.lessons.course import course
from dani_tui.screens.lessons.progress import progress_in
from tests.tui.lessons.learner import learning


def test_a_step_that_points_somewhere_says_what_must_be_in_sight_there():
    steps = ((lesson.file.stem, step) for lesson in course() for step in lesson.steps)
    assert [(lesson, step.name) for lesson, step in steps if step.point and not step.shows] == []


@pytest.mark.parametrize("number", range(1, 11))
async def test_a_learner_can_do_every_step_and_sees_all_of_it_on_a_small_terminal(number, pets_file):
    lesson = course()[number - 1]
    async with learning(pets_file) as learner:
        assert await learner.walk(number) == []
        await learner.sees(f"1 of {len(course())} finished")
    progress = progress_in(lesson)
    assert progress.finished and not progress.skipped(lesson)
    assert {step.name for step in lesson.required} <= progress.answers.keys()
