from contextlib import asynccontextmanager
from dataclasses import replace

import pytest

from dani_model.data.examples import Exchange
from dani_model.storage.library import library_for
from dani_model.storage.taught import as_lines
from dani_model.storage.twins import Change
from dani_model.training.trainer import finish
from dani_tui.screens.compare.twin_form import typed_change
from dani_tui.strings import set_language
from tests.pets import HELD_OUT, QUICK
from tests.tui.user import using


@asynccontextmanager
async def comparing(pets_file, size=(120, 36)):
    held_out = pets_file.with_name("held-out.jsonl")
    held_out.write_text(as_lines(HELD_OUT), encoding="utf-8")
    async with using(library_for(pets_file, validation=held_out), QUICK["classic"], size) as user:
        await user.trained()
        await user.press("f3")
        await user.sees("Classic against transformer")
        yield user, user.app.pages.page


def models(page):
    runs = page.comparer.comparison.pair.runs
    return runs and [run.snapshot.settings.model for run in runs]


async def test_the_two_networks_answer_side_by_side_and_keep_up_with_the_lab(pets_file):
    async with comparing(pets_file) as (user, page):
        assert page.comparer.comparison is None
        job = replace(user.session.status.library, model="transformer").fresh(QUICK["transformer"])
        job.keep(finish(job.trainer()))
        await user.press("enter")
        await user.sees("Of 8 unseen questions")
        await user.type("¿Qué come el pato?")
        await user.press("enter")
        await user.until(lambda: page.replies.text.count("El pato come semillas.") == 2)
        await user.click("semillas", page.replies)
        await user.until(lambda: page.replies.text.count("● semillas") == 2)
        assert "question vector: identical" in page.order.text and "last layer: different" in page.order.text

        taught = Exchange("¿Qué come el lobo?", "El lobo come ovejas.")
        user.session.teach(taught)
        await user.until(
            lambda: all(run.snapshot.corpus.taught == (taught,) for run in page.comparer.comparison.pair.runs)
        )
        await user.press("ctrl+n")
        await user.sees("Choose a model")
        await user.press("enter")
        await user.until(lambda: models(page) == ["transformer", "classic"])


async def test_a_twin_differs_in_one_setting_and_is_never_kept(pets_file):
    async with comparing(pets_file, (48, 24)) as (user, page):
        shelf, own = user.session.status.library.store, user.session.run
        await user.until(lambda: list(shelf.runs()))
        await user.send("/twin rate 0,0001")
        await user.click("Questions")
        await user.sees("✓ ✗")
        await user.press("down")
        await user.sees("Both read: dime el sonido del")
        first, twin = page.comparer.comparison.pair.runs
        assert first is own and twin.snapshot.settings == replace(own.snapshot.settings, rate=0.0001)
    assert [kept.about.choices["rate"] for kept in shelf.runs()] == [0.02]


async def test_escape_pauses_a_twin_and_other_data_ends_the_comparison(pets_file, tmp_path):
    async with comparing(pets_file) as (user, page):
        await user.send("/twin epochs 100000")
        await user.sees("B epochs 100000")
        await user.press("escape")
        await user.sees("Of 8 unseen questions")
        assert "paused" in page.curves.text
        other = tmp_path / "one.jsonl"
        other.write_text(as_lines([Exchange("hola", "[/]")]), encoding="utf-8")
        user.session.worker.open(library_for(other), {"epochs": 1})
        await user.sees("The Lab has other data now")
        assert page.comparer.comparison is None


async def test_a_twin_that_cannot_be_trained_says_why(pets_file):
    async with comparing(pets_file) as (user, page):
        await user.press("7")
        await user.sees("Train a twin")
        await user.press("down")
        await user.type("0.02")
        await user.press("enter")
        await user.sees("That is the value that it has now")
        await user.press("escape")
        await user.send(f"/twin data {pets_file.with_name('missing.csv')}")
        await user.until(lambda: page.comparer.news)
        assert "missing.csv" in str(page.comparer.news) and page.panes == [page.offer]


@pytest.mark.parametrize(
    ("typed", "change"),
    [("hidden 12", Change("hidden", 12)), ("Capa oculta 12", Change("hidden", 12)), ("datos", Change("data", "half"))],
)
def test_a_change_is_typed_in_either_language(classic_run, typed, change):
    set_language("es")
    assert typed_change(classic_run.snapshot.settings, typed) == change


async def test_the_other_network_is_kept_even_if_the_app_ends_while_it_trains(pets_file):
    async with comparing(pets_file) as (user, page):
        await user.press("enter")
        await user.until(lambda: (runs := page.comparer.comparison.pair.runs) and runs[1].snapshot.step)
        shelf = user.session.status.library.store
    assert sorted(kept.model for kept in shelf.runs()) == ["classic", "transformer"]
