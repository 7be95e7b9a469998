import pytest

from dani_model.lessons.course import course
from dani_tui.screens.lessons.progress import progress_in
from dani_tui.screens.lessons.step_view import call_lines, step_lines
from dani_tui.strings import LANGUAGES, set_language
from tests.tui.lessons.learner import learning


def overflowing(learner):
    """The languages in which the step has to be scrolled."""
    width, height = learner.panel.size
    too_long = []
    for language in reversed(LANGUAGES):  # ends in English
        set_language(language)
        text, call = step_lines(learner.guide, width - 1), call_lines(learner.guide, width - 1)
        too_long += [(learner.guide.place + 1, language)] * (len(text) + len(call) + bool(call) >= height)
    return too_long


@pytest.mark.parametrize("number", range(1, 11))
async def test_a_learner_can_do_every_step_and_each_fits_a_small_terminal(number, pets_file):
    lesson = course()[number - 1]
    async with learning(pets_file) as learner:
        await learner.start(number)
        for place, step in enumerate(lesson.steps):
            assert learner.guide.place == place
            assert overflowing(learner) == []
            assert not learner.guide.problems
            assert [claim.text for claim in step.claims if not claim.holds(learner.guide.values)] == []
            if step.task:
                assert learner.guide.phase == "doing"
                await learner.do_task()
            elif step.choices:
                await learner.press("1")
            if place in lesson.verdicts:
                await learner.until(lambda: learner.panel.text.startswith(("✓ You predicted it!", "✗ Surprise!")))
            await learner.onward()
        await learner.sees("1 of 10 finished")
    assert progress_in(lesson).finished
