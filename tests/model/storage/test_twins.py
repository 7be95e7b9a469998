from dataclasses import replace

import numpy as np
import pytest

from dani_model.evaluation.comparison import contest, probes
from dani_model.inference.generation import generate
from dani_model.messages import DaniError
from dani_model.storage.taught import as_lines
from dani_model.storage.twins import Change, ScratchLibrary, is_control, with_data
from dani_model.training.trainer import Trainer, finish
from tests.pets import HELD_OUT, PETS


def begun(run, change):
    choices = change.choices(run.snapshot.settings)[1]
    return ScratchLibrary(given=run.snapshot.corpus, data=change.value if change.setting == "data" else None).fresh(
        choices
    )


@pytest.mark.parametrize(("setting", "value"), [("batch", 2), ("optimizer", "sgd"), ("tokens", "letters")])
def test_no_default_follows_the_changed_setting(any_run, setting, value):
    twin = begun(any_run, Change(setting, value)).run.snapshot
    assert twin.settings.as_choices() == {**any_run.snapshot.settings.as_choices(), setting: value}


def test_a_twin_begins_with_the_same_weights(any_run):
    twin = begun(any_run, Change("rate", 0.001)).run.snapshot.network.weights
    assert all(np.array_equal(twin[name], first) for name, first in any_run.timeline[0].network.weights.items())


def test_a_finished_run_is_its_own_control_until_it_is_trained_further(classic_run, home):
    control, _ = Change("rate", 0.001).choices(classic_run.snapshot.settings)
    job = ScratchLibrary(given=classic_run.snapshot.corpus).fresh(control)
    again = finish(job.trainer())
    job.keep(again)
    assert np.array_equal(again.history.train, classic_run.history.train)
    assert not home.exists()
    longer = Trainer(classic_run)
    longer.extend(1)
    assert is_control(classic_run, control) and not is_control(finish(longer), control)


@pytest.mark.parametrize("change", [Change("rate", 0.02), Change("rate", -1.0), Change("layers", 3)])
def test_a_change_that_is_none_or_cannot_work_is_refused(classic_run, change):
    with pytest.raises(DaniError):
        change.choices(classic_run.snapshot.settings)


def test_half_the_data_keeps_the_settings_and_what_is_held_out(classic_run):
    twin = begun(classic_run, Change("data", "half")).run.snapshot
    assert len(twin.corpus.train) == len(PETS) // 2 and set(twin.corpus.train) < set(PETS)
    assert (twin.corpus.validation, twin.settings) == (HELD_OUT, classic_run.snapshot.settings)


def test_another_file_cannot_bring_in_a_held_out_question(classic_run, tmp_path):
    file = tmp_path / "more.jsonl"
    file.write_text(as_lines([*HELD_OUT, *PETS[:3]]), encoding="utf-8")
    assert with_data(classic_run.snapshot.corpus, file).train == PETS[:3]
    file.write_text(as_lines(HELD_OUT), encoding="utf-8")
    with pytest.raises(DaniError, match="held out"):
        with_data(classic_run.snapshot.corpus, file)


def test_a_contest_lists_exactly_the_held_out_questions_answered_differently(classic_run):
    trained, early = classic_run.snapshot, classic_run.timeline[5]
    result = contest(trained, early)
    replies = {each: (generate(trained, each.question).text, generate(early, each.question).text) for each in HELD_OUT}
    assert {each.exchange: each.replies for each in result.differences} == {
        exchange: pair for exchange, pair in replies.items() if pair[0] != pair[1]
    }
    assert (result.split, result.probes) == ("validation", {})
    assert result.scores[0].exact_reply > result.scores[1].exact_reply
    assert contest(trained, trained).differences == []


def test_with_nothing_held_out_there_are_no_scores_and_a_taught_probe_is_no_probe(classic_run):
    taught = probes()["typo"][0]
    corpus = replace(classic_run.snapshot.corpus, validation=(), bundled=True, taught=(taught,))
    result = contest(*[replace(classic_run.snapshot, corpus=corpus)] * 2)
    assert (result.split, result.scores) == (None, ())
    assert [each.exchange for each in result.probes["typo"]] == probes()["typo"][1:]
