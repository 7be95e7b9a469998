from dataclasses import replace

import pytest

from dani_model.data.examples import Exchange
from dani_model.data.readers import ReadOptions
from dani_model.inference.generation import generate
from dani_model.messages import DaniError
from dani_model.storage.library import library_for
from dani_model.storage.sharing import share_run
from dani_model.storage.taught import as_lines
from dani_model.training.trainer import finish
from tests.pets import HELD_OUT, PETS, QUICK
from tests.weights import bytes_of

COW, OWL = Exchange("¿Qué hace la vaca?", "La vaca muge."), Exchange("¿Y el búho?", "Ulula de noche.")
BRIEF = {"epochs": 1, "batch": 8, "rate": 0.5}


def done(job):
    if not job.ready:
        job.keep(finish(job.trainer()))
    return job.run


def says(library, exchange):
    return generate(done(library.current()).snapshot, exchange.question).text == exchange.answer


@pytest.fixture
def library(pets_file):
    library = library_for(pets_file)
    done(library.fresh(QUICK["classic"]))
    return library


@pytest.fixture
def saved(classic_run, tmp_path):
    share_run(classic_run, tmp_path / "saved.npz")
    return library_for(load=tmp_path / "saved.npz")


def test_a_model_is_trained_on_first_need_and_then_kept(pets_file):
    first = library_for(pets_file).current()
    assert (first.path, first.run.snapshot.step) == (None, 0)
    run = done(library_for(pets_file).fresh(BRIEF))
    again = library_for(pets_file).current(whole=False)
    assert again.ready and bytes_of(again.run) == bytes_of(run)


def test_changed_data_is_trained_again_with_the_earlier_choices_and_what_was_taught(library, pets_file):
    library.teach(COW)
    pets_file.write_text(as_lines([*PETS, OWL]), encoding="utf-8")
    run = library.current().run
    assert (run.snapshot.step, run.choices) == (0, QUICK["classic"])
    assert says(library, OWL) and says(library, COW)
    with pytest.raises(DaniError, match="data has changed"):
        library.restore(list(library.store.runs())[-1])


def test_reading_options_are_remembered_and_held_out_files_too_unless_training_as_given(pets_file, tmp_path):
    (tmp_path / "exam.jsonl").write_text(as_lines(HELD_OUT), encoding="utf-8")
    done(library_for(pets_file, test=tmp_path / "exam.jsonl", options=ReadOptions(format="json")).fresh(BRIEF))
    plain = library_for(pets_file)
    assert plain.current().ready
    remembered, as_given = (plain.fresh(BRIEF, as_given=flag).run.source for flag in (False, True))
    assert (remembered.test, as_given.test, as_given.options.format) == (tmp_path / "exam.jsonl", None, "json")
    (tmp_path / "exam.jsonl").unlink()
    assert plain.current().run.snapshot.corpus.test == HELD_OUT


def test_recent_runs_are_kept_and_one_can_be_restored(library):
    runs = [done(library.fresh({**BRIEF, "seed": seed})) for seed in range(3)]
    kept = list(library.store.runs())[:3]
    assert [each.about.choices["seed"] for each in kept] == list(reversed(range(3)))
    library.restore(kept[-1])
    assert bytes_of(library.current().run) == bytes_of(runs[0])


def test_a_diverged_run_is_never_in_use_and_never_pushes_out_the_last_good_one(library):
    good = library.current().path
    for _ in range(2):
        assert done(library.fresh({**BRIEF, "rate": 1e9})).diverged
    assert library.current().path == library.current(unfinished=True).path == good
    with pytest.raises(DaniError, match="diverged"):
        library.restore(next(library.store.runs()))


def test_an_unfinished_run_is_not_in_use_until_it_is_resumed(library):
    good, job = library.current().path, library.fresh(BRIEF)
    trainer = job.trainer()
    trainer.advance(1)
    job.keep(trainer.run())
    assert library.current().path == good
    assert bytes_of(done(library.resumed({}))) == bytes_of(library.current().run) == bytes_of(finish(trainer))
    assert [kept.about.finished for kept in library.store.runs()] == [True, True]


def test_training_longer_makes_a_new_run_and_needs_one_to_start_from(library, pets_file):
    done(library.resumed({"epochs": 2}))
    assert [kept.about.epoch for kept in library.store.runs()] == [62, 60]
    with pytest.raises(DaniError, match="no run to resume"):
        library_for(pets_file, "transformer").resumed({"epochs": 2})


def test_a_damaged_run_gives_way_to_the_one_before_and_is_reported(library):
    good, newer = library.current().path, library.fresh(BRIEF)
    done(newer)
    newer.path.write_bytes(b"PK")
    job = library.current()
    assert job.path == good and newer.path.name in str(job.notes[0])


def test_undoing_restores_the_very_weights_of_before(library):
    weights = [bytes_of(library.current().run)]
    for exchange in (COW, OWL):
        library.teach(exchange)
        weights.append(bytes_of(done(library.current())))
    assert says(library, COW) and says(library, OWL)
    for before in weights[1::-1]:
        library.store.taught.remove(library.taught()[-1])
        assert library.current().ready and bytes_of(library.current().run) == before
    with pytest.raises(DaniError, match="since been removed"):
        library.restore(next(library.store.runs()))


def test_an_edit_by_hand_is_learnt_and_what_it_replaced_is_gone(library):
    library.teach(COW)
    assert says(library, COW)
    path = library.store.taught.path
    path.write_text(path.read_text("utf-8").replace("muge", "pasta"), encoding="utf-8")
    assert says(library, Exchange(COW.question, "La vaca pasta."))
    assert "muge" not in library.current().run.snapshot.vocabulary.ids


def test_a_restored_run_learns_what_was_taught_since(library):
    library.teach(COW)
    done(library.current())
    library.restore(list(library.store.runs())[-1])
    assert library.current().untaught == (COW,) and says(library, COW)


def test_a_taught_answer_beats_a_conflicting_line_in_both_networks(library, pets_file):
    other, correction = library_for(pets_file, "transformer"), Exchange(PETS[0].question, "El gato ronronea.")
    done(other.fresh(QUICK["transformer"]))
    contents = pets_file.read_bytes()
    library.teach(correction)
    assert says(library, correction) and says(other, correction)
    assert other.current().run.snapshot.settings.model == "transformer"
    assert pets_file.read_bytes() == contents


@pytest.mark.parametrize("name", ["renamed.jsonl", "folder/pets.jsonl"])
def test_taught_exchanges_can_be_attached_after_the_file_moves(library, pets_file, name):
    library.teach(COW)
    (pets_file.parent / "folder").mkdir()
    moved = library_for(pets_file.rename(pets_file.parent / name))
    assert moved.related() == [library.store]
    assert (moved.attach(), moved.taught(), moved.related(), moved.attach(pets_file)) == ((COW,), (COW,), [], ())


def test_a_saved_model_is_taught_and_untaught_without_being_written_to(saved, classic_run):
    contents = saved.load.read_bytes()
    done(saved.resumed({"epochs": 1}))
    saved.teach(COW)
    assert says(saved, COW) and saved.current(whole=False).ready
    assert saved.current().run.snapshot.epoch == classic_run.snapshot.epoch
    saved.store.taught.remove(COW)
    assert bytes_of(saved.current().run) == bytes_of(classic_run)
    assert saved.load.read_bytes() == contents


def test_teaching_stays_with_a_saved_model_when_another_takes_its_path(saved, classic_run, transformer_run):
    saved.teach(COW)
    share_run(replace(transformer_run, timeline=()), saved.load, replace=True)
    other = library_for(load=saved.load)
    assert other.taught() == () and other.current().ready
    share_run(classic_run, saved.load, replace=True)
    assert library_for(load=saved.load).taught() == (COW,)
    assert library_for(load=saved.load.rename(saved.load.with_name("moved.npz"))).attach() == (COW,)


def test_no_output_may_replace_an_input(library, saved, pets_file):
    library.teach(COW)
    for each, path in [(library, pets_file), (library, library.store.taught.path), (saved, saved.load)]:
        with pytest.raises(DaniError, match="own inputs"):
            each.require_writable(path, replace=True)


def stopped(active):
    trainer = active.trainer()
    trainer.advance(1)
    active.keep(trainer.run())


def test_only_a_change_to_the_exchanges_is_a_change_of_data(library, pets_file, monkeypatch):
    longer = done(library.resumed({"epochs": 2}))
    pets_file.write_text("\n" + as_lines(PETS[::-1]) + '{"question": "a", "answer": ""}\n\n', encoding="utf-8")
    again = library.current()
    assert again.ready and bytes_of(again.run) == bytes_of(longer) and "Skipped 1" in str(again.notes)
    with monkeypatch.context() as patched:
        patched.setattr("dani_model.storage.changes.read_once", None)  # from now on, the file need not be read
        assert library.current().ready
    pets_file.write_text(as_lines(PETS[1:]), encoding="utf-8")
    assert library.current().trainer().run().snapshot.plan.epochs == 62


def test_undoing_keeps_the_epochs_added_since(library):
    library.teach(COW)
    done(library.current())
    done(library.resumed({"epochs": 3}))
    library.store.taught.remove(COW)
    snapshot = done(library.current()).snapshot
    assert (snapshot.epoch, snapshot.corpus.taught) == (63, ()) and library.current().ready


@pytest.mark.parametrize("before", ["nothing", "a run", "a run to teach"])
def test_a_stopped_run_waits_to_be_resumed_whatever_is_asked_meanwhile(pets_file, monkeypatch, before):
    library = library_for(pets_file)
    monkeypatch.setattr("dani_model.storage.library.Library._first_choices", lambda _: BRIEF)
    if before != "nothing":
        done(library.fresh(BRIEF))
    stopped(library.fresh({**BRIEF, "epochs": 7}))
    if before == "a run to teach":
        library.teach(COW)
    asked = library.current()
    assert "stopped before its end" in str(asked.notes) and done(asked).snapshot.epoch == 1
    assert library.current().ready
    assert done(library.resumed({})).snapshot.epoch >= 7 and library.current().run.snapshot.epoch >= 7


def test_a_first_training_that_was_stopped_is_carried_on_and_not_begun_again(pets_file):
    stopped(library_for(pets_file).current())
    active = library_for(pets_file).current()
    assert (active.run.snapshot.step, active.interim, active.notes) == (1, False, [])


def test_a_word_limit_belongs_to_one_run_or_one_command(pets_file):
    whole, limited = library_for(pets_file), library_for(pets_file, options=ReadOptions(max_words=7))
    assert len(done(limited.fresh(BRIEF)).snapshot.corpus.train) < len(PETS) and whole.current().ready
    assert done(whole.fresh(BRIEF)).snapshot.corpus.train == PETS
    other = library_for(pets_file, options=ReadOptions(max_words=8))
    assert len(done(other.current()).snapshot.corpus.train) < len(PETS) and other.current().ready
    assert whole.current().run.snapshot.corpus.train == PETS


def test_a_full_store_gives_up_its_cheapest_runs_and_says_so(pets_file, monkeypatch):
    library = library_for(pets_file)
    costly = library.fresh(BRIEF)
    costly.keep(replace(finish(costly.trainer()), seconds=900.0))
    monkeypatch.setattr("dani_model.storage.pruning.KEPT_BYTES", 4.5 * costly.path.stat().st_size)
    notes = []
    for seed in range(9):
        done(active := library.fresh({**BRIEF, "seed": seed}))
        notes += active.notes
    kept = [each.path for each in library.store.runs()]
    assert (kept[0], kept[-1]) == (active.path, costly.path) and len(kept) <= 4
    assert len(notes) == 10 - len(kept) and "removed the classic run" in str(notes[0])


@pytest.mark.parametrize("recorded", [True, False])
def test_the_newer_of_a_taught_answer_and_a_row_wins(library, pets_file, recorded):
    taught, corrected = (Exchange(PETS[0].question, answer) for answer in ("Ronronea.", "Maúlla."))
    library.teach(taught) if recorded else library.store.taught.add(taught)
    done(library.current())
    pets_file.write_text(as_lines([*PETS, OWL]), encoding="utf-8")
    assert library.current().notes == [] and library.taught() == (taught,)
    pets_file.write_text(as_lines([corrected, *PETS[1:]]), encoding="utf-8")
    assert "“Maúlla.”. That is newer than the taught “Ronronea.”" in str(library.current().notes)
    assert (library.taught(), library.store.taught.removed()) == ((), (taught,))
    library.teach(taught)
    assert library.current().run.snapshot.corpus.taught == (taught,)


def test_what_was_taught_is_offered_after_the_file_is_renamed_and_edited_or_joined_by_another(library, pets_file):
    library.teach(COW)
    assert "pets.jsonl" in str(library_for([pets_file, "bundled"]).offers())
    pets_file.unlink()
    for name, exchanges, offered in [("final.jsonl", [*PETS[3:], OWL], True), ("other.jsonl", [PETS[0], OWL], False)]:
        pets_file.with_name(name).write_text(as_lines(exchanges), encoding="utf-8")
        assert bool(library_for(pets_file.with_name(name)).offers()) == offered


def test_two_spellings_of_one_file_have_one_history(tmp_path):
    first, second, other = (tmp_path / name for name in ("a\u00f1o.jsonl", "An\u0303o.jsonl", "a\u00d1o.jsonl"))
    first.write_text(as_lines(PETS), encoding="utf-8")
    if not second.exists():  # on macOS it does
        second.hardlink_to(first)
    library_for(first).teach(COW)
    assert library_for(second).taught() == (COW,)
    if not other.exists():
        other.write_text(as_lines(PETS), encoding="utf-8")
        assert library_for(other).taught() == ()


def test_a_new_edition_of_the_bundled_corpus_leaves_the_run_in_use(pets_file, monkeypatch):
    monkeypatch.setattr("dani_model.data.source.BUNDLED", pets_file.parent)
    for split in ("train", "validation", "test"):
        pets_file.with_stem(split).write_text(as_lines(PETS), encoding="utf-8")
    done(library_for().fresh(BRIEF))
    pets_file.with_stem("train").write_text(as_lines([*PETS, OWL]), encoding="utf-8")
    assert library_for().current().ready and OWL in library_for().fresh(BRIEF).run.snapshot.corpus.train
