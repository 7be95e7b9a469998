"""The app loses no work, and answers from no stale data."""

from dataclasses import replace

import pytest

from dani_model.data.examples import Exchange
from dani_model.messages import DaniError
from dani_model.storage.library import library_for
from dani_model.storage.model_file import save_run
from dani_model.storage.taught import as_lines
from dani_tui.session.last_opened import last_opened, remember_opened
from dani_tui.session.undo import UndoLog
from tests.pets import HELD_OUT, PETS
from tests.tui.user import using

COW, OWL, ELK = (Exchange(f"¿Qué hace el {pet}?", "Ruido.") for pet in ("toro", "búho", "alce"))
BRIEF = {"epochs": 1}


@pytest.fixture
def library(kept, classic_run):
    return kept(replace(classic_run, timeline=(), choices={"model": "classic", **BRIEF}))


def test_undoing_takes_back_only_what_this_window_did(library):
    log = UndoLog()
    library.teach(COW)
    log.teach(library, COW)
    log.teach(library, OWL)
    library.teach(ELK)
    log.replace(library, COW, PETS[0])
    assert [log.undo(library), log.undo(library)] == [PETS[0], OWL]
    with pytest.raises(DaniError, match="nothing to undo"):
        log.undo(library)
    assert library.taught() == (COW, ELK)


async def test_ctrl_z_leaves_teaching_alone_while_typing_and_a_removal_can_be_brought_back(library):
    async with using(library) as user:
        await user.trained()
        await user.send(f"/teach {COW.question} = {COW.answer}")
        await user.until(library.taught)
        await user.type("h")
        await user.press("ctrl+z")
        await user.until(lambda: not user.session.tasks.pending)
        assert library.taught() == (COW,)
        await user.press("backspace")
        await user.until(lambda: not user.lab.chat.entry.value)
        await user.press("ctrl+z")
        await user.sees("(/removed)")
        assert library.taught() == ()
        await user.send("/removed")
        await user.sees("toro? → Ruido.")
        await user.press("enter")
        await user.until(library.taught)


async def test_an_edit_is_followed_and_exports_hold_this_models_chat_and_no_folders(library, pets_file, monkeypatch):
    async def export(command, name, *keys):
        await user.send(f"{command} {pets_file.with_name(name)}")
        await user.sees("if it exists")
        await user.press(*keys, "enter")
        await user.until(lambda: f"{name}." in "".join(user.screen.split()).replace("┃", "").replace("│", ""))
        await user.until(pets_file.with_name(name).exists)
        return pets_file.with_name(name).read_text("utf-8")

    monkeypatch.setattr("dani_tui.session.watching.LOOK_EVERY", 0)
    monkeypatch.setattr("dani_tui.session.worker.LOOK_EVERY", 0.02)
    async with using(library, size=(200, 40)) as user:
        await user.trained()
        await user.ask("primera")
        pets_file.write_text(as_lines([*PETS[:4], OWL]), encoding="utf-8")
        await user.sees("pets.jsonl has changed")
        assert OWL in user.session.run.snapshot.corpus.train
        await user.ask("segunda")
        chat = await export("/markdown", "chat.md")
        assert "segunda" in chat and "primera" not in chat
        assert "segunda" not in await export("/export", "page.html", "down", "down", "right")
        picture = await export("/screenshot", "screen.svg")
        assert "Saved\xa0chat.md" in picture and pets_file.parent.name not in picture
        assert "segunda" in picture and "primera" not in picture
        assert "segunda" not in await export("/screenshot", "bare.svg", "down", "down", "right")
        await user.sees(pets_file.parent.name)


async def test_a_save_that_failed_is_tried_again_on_quitting(pets_file, monkeypatch):
    def full(*_):
        raise DaniError("Cannot write {file}: {reason}.", file="run", reason="No space")

    monkeypatch.setattr("dani_model.storage.active_run.save_run", full)
    async with using(library_for(pets_file), BRIEF) as user:
        await user.sees("No space")
        monkeypatch.setattr("dani_model.storage.active_run.save_run", save_run)
    assert library_for(pets_file).current().ready


async def test_with_none_named_the_model_last_open_opens_and_one_that_has_gone_is_explained(library, monkeypatch):
    async with using(library) as user:
        await user.until(lambda: last_opened() == library)
    async with using(None) as user:
        await user.sees("pets · classic")
    remember_opened(library_for(load="gone.npz"))
    monkeypatch.setattr("dani_tui.session.worker.Library", lambda: library)  # the bundled corpus is slow to train
    async with using(None) as user:
        await user.sees("last used did not open")


async def test_a_file_is_scored_in_the_report(library, tmp_path):
    (tmp_path / "exam.jsonl").write_text(as_lines(HELD_OUT[:3]), encoding="utf-8")
    async with using(library) as user:
        await user.trained()
        await user.send(f"/evaluar {tmp_path / 'exam.jsonl'}")
        await user.until(lambda: "report" in user.app.pages.made)
        grading = user.app.pages.made["report"].grading
        await user.until(lambda: grading.graded and "test" in grading.graded.card.splits)
        split = grading.split(grading.graded.card)
        assert (split.name, split.exchanges) == ("test", 3) and not user.session.run.snapshot.corpus.test


async def test_files_are_added_shown_by_name_and_their_conflicts_settled(library, pets_file):
    other = pets_file.with_name("zoe.jsonl")
    other.write_text(as_lines([Exchange(PETS[0].question, "Ronronea.")]), encoding="utf-8")
    both = library_for([pets_file, other], "classic")
    active = both.fresh(BRIEF)
    active.keep(active.run)
    async with using(library) as user:
        await user.trained()
        await user.send(f"/add {other}")
        await user.sees("(/conflicts)")
        await user.send("/find zoe")
        await user.until(lambda: any("zoe.jsonl" in row and "Ronronea." in row for row in user.screen.split("\n")))
        await user.send("/conflicts")
        await user.sees("2 answers")
        await user.press("enter")
        await user.until(lambda: "2 answers" not in user.screen and "zoe.jsonl" in user.screen)
        await user.press("down", "enter")
        await user.until(both.taught)
    assert both.taught() == (Exchange(PETS[0].question, "Ronronea."),)
