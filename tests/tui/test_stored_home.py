"""tests/stored/home-1.zip is a whole folder that Dani 0.1.0 wrote, with its data. Never write it again."""

import hashlib
import json
import os
import zipfile
from pathlib import Path

import pytest

from dani_model.data.examples import Exchange
from dani_model.lessons.course import course
from dani_model.storage.library import library_for
from dani_model.storage.model_file import load_run
from dani_model.storage.sharing import share_run
from dani_tui.preferences import preference, read_preferences, remember
from tests.command import dani

WIFI = Exchange("¿Hay wifi?", "Sí, en todo el centro.")


@pytest.fixture(autouse=True)
def unpacked(home, monkeypatch):
    """Moved here, each folder gets the name and the label that 0.1.0 would have given it."""
    monkeypatch.chdir(home.parent)
    with zipfile.ZipFile(Path(__file__).parents[1] / "stored" / "home-1.zip") as archive:
        archive.extractall()
    for label in list(home.glob("corpora/*/shelf.json")):
        document = json.loads(label.read_bytes())
        file = Path(Path(document["file"]).name).resolve()
        label.write_text(json.dumps({**document, "file": str(file)}))
        digest = hashlib.sha256(os.fsencode(os.path.normcase(file))).hexdigest()[:12]
        label.parent.rename(label.parent.with_name(f"{file.stem}-{digest}"))


def test_its_runs_are_still_in_use_and_answer_as_they_did(home):
    before = set(home.rglob("*"))
    for expected in json.loads(Path("replies.json").read_bytes()):
        if "transformer" not in expected["options"]:
            said = dani("ask", expected["question"], *expected["options"], "--json").json
            assert said["reply"] == expected["reply"]
            assert said["tokens"][0]["probability"] == pytest.approx(expected["probability"], rel=1e-3)
    assert library_for("faq.csv", "transformer").current().ready and set(home.rglob("*")) == before
    runs = [load_run(kept.path) for kept in library_for("faq.csv").store.runs()]
    assert [run.snapshot.epoch for run in runs] == [2, 45, 45, 40] and all(run.timeline for run in runs)


def test_its_runs_survive_a_blank_line_and_an_undo():
    Path("faq.csv").write_bytes(Path("faq.csv").read_bytes() + b"\n")
    library = library_for("faq.csv")
    assert library.current().ready and library.taught() == (WIFI,)
    library.store.taught.remove(WIFI)
    assert library.current().ready and library.current().run.snapshot.epoch == 45


def test_what_was_taught_stays_with_its_corpus_or_its_model(classic_run):
    assert library_for().taught() == (Exchange("¿Qué hace el ñu?", "Muge."),)
    assert library_for(load="shared.npz").taught() == (Exchange("¿Hay comedor?", "No hay."),)
    share_run(classic_run, Path("shared.npz"), replace=True)
    assert library_for(load="shared.npz").taught() == ()


def test_its_preferences_and_lesson_progress_open():
    from dani_tui.screens.lessons.progress import progress_in

    first, second = map(progress_in, course()[:2])
    assert first.finished and (second.step, second.finished, second.answers["2"].choice) == (3, False, 0)
    assert (read_preferences()["language"], read_preferences()["theme"]) == ("es", "light")


def test_preferences_that_cannot_be_read_are_set_aside_and_not_written_over(home):
    (home / "preferences.json").write_text(broken := '{"lessons": {},}')
    remember(theme="dark")
    assert preference("theme", str) == "dark" and preference("theme", int) is None
    assert (home / "preferences.unreadable").read_text() == broken
