from dataclasses import replace

import pytest

from dani_model.data.examples import Exchange
from dani_model.data.readers import ReadOptions
from dani_model.inference.generation import generate
from dani_model.messages import DaniError
from dani_model.storage.library import library_for
from dani_model.storage.model_file import share_run
from dani_model.storage.shelf import KEPT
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
    assert (run.snapshot.step, run.choices) == (0, {"model": "classic", **QUICK["classic"]})
    assert says(library, OWL) and says(library, COW)
    with pytest.raises(DaniError, match="data has changed"):
        library.restore(list(library.shelf.runs())[-1])


def test_reading_options_are_remembered_and_held_out_files_too_unless_training_as_given(pets_file, tmp_path):
    (tmp_path / "exam.jsonl").write_text(as_lines(HELD_OUT), encoding="utf-8")
    done(library_for(pets_file, test=tmp_path / "exam.jsonl", options=ReadOptions(max_words=80)).fresh(BRIEF))
    plain = library_for(pets_file)
    assert plain.current().ready
    remembered, as_given = (plain.fresh(BRIEF, as_given=flag).run.source for flag in (False, True))
    assert (remembered.test, as_given.test, as_given.options.max_words) == (tmp_path / "exam.jsonl", None, 80)
    (tmp_path / "exam.jsonl").unlink()
    assert plain.current().run.snapshot.corpus.test == HELD_OUT


def test_recent_runs_are_kept_and_one_can_be_restored(library):
    runs = [done(library.fresh({**BRIEF, "seed": seed})) for seed in range(KEPT["trained"])]
    kept = list(library.shelf.runs())
    assert [each.about.choices["seed"] for each in kept] == list(reversed(range(KEPT["trained"])))
    library.restore(kept[-1])
    assert bytes_of(library.current().run) == bytes_of(runs[0])


def test_a_diverged_run_is_never_in_use_and_never_pushes_out_the_last_good_one(library):
    good = library.current().path
    for _ in range(KEPT["trained"] + 1):
        assert done(library.fresh({**BRIEF, "rate": 1e9})).diverged
    assert library.current().path == library.current(unfinished=True).path == good
    with pytest.raises(DaniError, match="diverged"):
        library.restore(next(library.shelf.runs()))


def test_an_unfinished_run_is_not_in_use_until_it_is_resumed(library):
    good, job = library.current().path, library.fresh(BRIEF)
    trainer = job.trainer()
    trainer.advance(1)
    job.keep(trainer.run())
    assert library.current().path == good
    assert bytes_of(done(library.resumed({}))) == bytes_of(library.current().run) == bytes_of(finish(trainer))
    assert [kept.about.finished for kept in library.shelf.runs()] == [True, True]


def test_training_longer_makes_a_new_run_and_needs_one_to_start_from(library, pets_file):
    done(library.resumed({"epochs": 2}))
    assert [kept.about.epoch for kept in library.shelf.runs()] == [62, 60]
    with pytest.raises(DaniError, match="no run to resume"):
        library_for(pets_file, "transformer").resumed({"epochs": 2})


def test_a_damaged_run_gives_way_to_the_one_before_and_is_reported(library):
    good, newer = library.current().path, library.fresh(BRIEF)
    done(newer)
    newer.path.write_bytes(b"PK")
    job = library.current()
    assert job.path == good and newer.path.name in str(job.passed_over[0])


def test_undoing_restores_the_very_weights_of_before(library):
    weights = [bytes_of(library.current().run)]
    for exchange in (COW, OWL):
        library.teach(exchange)
        weights.append(bytes_of(done(library.current())))
    assert says(library, COW) and says(library, OWL)
    for before in weights[1::-1]:
        library.shelf.taught.replace(library.shelf.taught.last(), None)
        assert library.current().ready and bytes_of(library.current().run) == before
    with pytest.raises(DaniError, match="since been removed"):
        library.restore(next(library.shelf.runs()))


def test_an_edit_by_hand_is_learnt_and_what_it_replaced_is_gone(library):
    library.teach(COW)
    assert says(library, COW)
    path = library.shelf.taught.path
    path.write_text(path.read_text("utf-8").replace("muge", "pasta"), encoding="utf-8")
    assert says(library, Exchange(COW.question, "La vaca pasta."))
    assert "muge" not in library.current().run.snapshot.vocabulary.ids


def test_a_restored_run_learns_what_was_taught_since(library):
    library.teach(COW)
    done(library.current())
    library.restore(list(library.shelf.runs())[-1])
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
    assert moved.orphans() == [library.shelf]
    assert (moved.attach(), moved.taught(), moved.orphans(), moved.attach(pets_file)) == (1, (COW,), [], 0)


def test_a_saved_model_is_taught_and_untaught_without_being_written_to(saved, classic_run):
    contents = saved.load.read_bytes()
    done(saved.resumed({"epochs": 1}))
    saved.teach(COW)
    assert says(saved, COW) and saved.current(whole=False).ready
    assert saved.current().run.snapshot.epoch == classic_run.snapshot.epoch
    saved.shelf.taught.replace(COW, None)
    assert bytes_of(saved.current().run) == bytes_of(classic_run)
    assert saved.load.read_bytes() == contents


def test_teaching_follows_a_saved_model_that_is_replaced(saved, transformer_run):
    saved.teach(COW)
    done(saved.current())
    share_run(replace(transformer_run, timeline=()), saved.load, replace=True)
    job = saved.current()
    assert (job.run.snapshot.settings.model, job.untaught) == ("transformer", (COW,))


def test_no_output_may_replace_an_input(library, saved, pets_file):
    library.teach(COW)
    for each, path in [(library, pets_file), (library, library.shelf.taught.path), (saved, saved.load)]:
        with pytest.raises(DaniError, match="own inputs"):
            each.require_writable(path, replace=True)
