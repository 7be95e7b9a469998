import json
import threading

import pytest

from dani_model.evaluation import report
from dani_model.storage.library import library_for
from dani_tui.screens.report import grading
from tests.pets import HELD_OUT, QUICK
from tests.tui.user import using

WRONG = [("dime el sonido del gato", "El gato hace [/]guau."), ("dime el sonido del pato", "El pato come semillas.")]


@pytest.fixture
def library(pets_file, tmp_path):
    """Its test split has two replies that the network is bound to get wrong."""
    test = tmp_path / "test.jsonl"
    rows = [json.dumps({"question": question, "answer": answer}) for question, answer in (*WRONG, *HELD_OUT[4:])]
    test.write_text("\n".join(rows), encoding="utf-8")
    return library_for(pets_file, test=test)


async def open_report(user):
    await user.trained()
    await user.press("f6")
    await user.sees("On 6 test questions")
    return user.app.pages.page


@pytest.mark.parametrize("model", QUICK)
async def test_enter_opens_that_very_failure_at_its_first_wrong_token(library, model):
    async with using(library, {"model": model, **QUICK[model]}) as user:
        page = await open_report(user)
        await user.sees("[/]guau")
        await user.press("tab", "down", "enter")
        await user.until(lambda: user.session.chat.turn)
        failure, reply = page.grading.graded.card.headline.failures[1], user.session.chat.turn.reply
        assert (reply.question, reply.text) == (WRONG[1][0], failure.generated)
        assert reply.tokens[user.session.chat.index].text == failure.generated[slice(*failure.generated_span)]
        assert user.app.pages.pane is user.lab.inspector and user.session.selection.moment is None
        await user.press("f6")
        await user.until(lambda: user.app.pages.pane is page.failures)
        assert page.failures.current == 1


async def test_a_report_keeps_to_its_weights_until_it_is_refreshed(library):
    async with using(library, QUICK["classic"]) as user:
        page = await open_report(user)
        scored = page.grading.graded
        user.session.worker.slow(True)
        user.session.worker.extend(50)
        await user.sees("epoch 60 · it has moved on")
        assert page.grading.graded is scored
        await user.click("[/]guau")
        await user.sees("moved on since the report")
        await user.until(lambda: user.session.chat.turn)
        assert user.session.chat.turn.reply.model is scored.run.snapshot
        await user.press("f6", "r")
        await user.until(lambda: page.grading.graded.card.step > scored.card.step)
        user.session.worker.slow(False)
        await user.until(lambda: page.grading.graded.card.epoch == 110)


async def test_escape_stops_the_scoring_and_r_starts_it_again(library, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(grading, "report", lambda run, progress: released.wait(30) and report(run, progress=progress))
    async with using(library, QUICK["classic"]) as user:
        await user.trained()
        await user.press("f6")
        await user.sees("Esc cancels")
        await user.press("escape")
        await user.sees("Stopped.")
        released.set()
        await user.press("r")
        await user.sees("On 6 test questions")


async def test_on_a_small_terminal_each_pane_and_split_is_within_reach(library):
    async with using(library, QUICK["classic"], size=(48, 24)) as user:
        await open_report(user)
        await user.press("right")
        await user.sees("training · examples")
        await user.click("Curve")
        await user.sees("epoch 60")
        await user.click("Calibration")
        await user.press("f")
        await user.sees("Too few predictions to judge")
        await user.click("Failures")
        await user.sees("of 6 test replies wrong")
        for size in ((130, 40), (6, 5), (130, 40)):
            await user.pilot.resize_terminal(*size)
        await user.sees("Curve: how training went")


async def test_a_run_that_diverges_is_reported_as_such(library):
    async with using(library, {"rate": 1e6, "optimizer": "sgd"}) as user:
        await open_report(user)
        await user.sees("Diverged.")
