from dataclasses import replace

import numpy as np
import pytest

from dani_model.data.assistant_data import running_text
from dani_model.data.corpus import Corpus
from dani_model.data.examples import Exchange
from dani_model.evaluation.stage_effects import overdone, preference_effects, stage_scores
from dani_model.explain.prediction import predict
from dani_model.explain.sources import prove, sources
from dani_model.inference.generation import generate
from dani_model.messages import DaniError
from dani_model.networks.layers import dense
from dani_model.storage.model_file import load_run, save_run
from dani_model.storage.sharing import share_run
from dani_model.training.assistant import three_stages
from dani_model.training.learner import replay
from dani_model.training.preference import encode_pairs, log_probabilities, preference_gradients
from dani_model.training.run import new_run
from dani_model.training.stages import after, phase_ends
from dani_model.training.trainer import Trainer, finish
from tests.pets import PETS
from tests.staged import PREFERENCES, TINY, assistant, book, quickly
from tests.weights import bytes_of

TUNING = {"epochs": 14, "batch": 8, "rate": 0.02}


def trained(run):
    return finish(Trainer(run))


def taught(run, *groups):
    trainer = Trainer(run)
    for group in groups:
        trainer.teach(group)
        trainer.advance()
    return trainer.run()


def replayed(run):
    learner = replay(run.snapshot)
    learner.learn(run.snapshot.step, lambda _: None)
    return replace(run, snapshot=learner.snapshot())


@pytest.fixture(scope="module")
def base():
    return trained(new_run(running_text("book", book(200)), {**TINY, "epochs": 12}))


@pytest.fixture(scope="module")
def tuned(base):
    return trained(after(base, Corpus("pets", PETS), TUNING))


def test_fine_tuning_keeps_the_tokenizer_and_the_rows_and_turns_continuing_into_answering(base, tuned):
    first, second = (end for _, end in phase_ends(tuned))
    assert first.continues and not second.continues and second.vocabulary is base.snapshot.vocabulary
    assert second.corpus.examples == base.snapshot.corpus.examples + PETS
    assert generate(second, PETS[0].question).text.startswith("El ")


def test_old_text_mixed_in_is_not_forgotten(base, tuned):
    unmixed = trained(after(base, Corpus("pets", PETS), {**TUNING, "mix": 0.0}))
    (_, kept), (before, lost) = ([each.bits_per_character for each in stage_scores(run)] for run in (tuned, unmixed))
    assert lost - before > 3 * (kept - before)


def test_a_model_of_letters_gains_the_letters_of_its_new_data():
    base = trained(new_run(running_text("book", book(20)), {**TINY, "tokens": "letters", "epochs": 1}))
    run = trained(after(base, Corpus("pets", PETS), {"epochs": 1}))
    assert "¿" in run.snapshot.vocabulary.ids.keys() - base.snapshot.vocabulary.ids.keys()
    assert bytes_of(replayed(run)) == bytes_of(run)


def test_the_gradient_of_dpo_matches_finite_differences(tuned):
    network, rng = tuned.snapshot.network, np.random.default_rng(0)
    network = replace(network, weights={name: weight.astype(np.float64) for name, weight in network.weights.items()})
    pairs, shares = encode_pairs(PREFERENCES, network), rng.random(len(PREFERENCES))
    reference = log_probabilities(network, pairs)
    assert preference_gradients(network, pairs, reference, 0.3, shares)[0] == pytest.approx(np.log(2) * shares.sum())
    reference += rng.normal(size=reference.shape)

    def loss_with(name, nudge):
        moved = replace(network, weights=network.weights | {name: network.weights[name] + nudge})
        return preference_gradients(moved, pairs, reference, 0.3, shares)[0]

    for name, gradient in preference_gradients(network, pairs, reference, 0.3, shares)[1].items():
        nudge = rng.normal(0, 1e-6, network.weights[name].shape)
        expected = np.sum(dense(gradient, nudge) * nudge)
        assert (loss_with(name, nudge) - loss_with(name, -nudge)) / 2 == pytest.approx(expected, rel=1e-4), name


def test_preferences_favour_the_chosen_reply_and_overdoing_them_changes_more(tuned):
    rivals = tuple(replace(each, answer=PETS[-1].answer, rejected=each.answer) for each in PETS[:4])
    run = trained(after(tuned, Corpus("preferences", rivals), {}))
    effects = preference_effects(run)
    assert all(shift.shares[1] > shift.shares[0] for shift in effects.shifts)
    assert preference_effects(run, overdone(run)).shares[1] > effects.shares[1]


def test_choices_made_one_by_one_give_the_model_that_all_at_once_would(tuned):
    run = taught(tuned, PREFERENCES[:1], PREFERENCES[1:2])
    assert bytes_of(run) == bytes_of(taught(tuned, PREFERENCES[:2])) == bytes_of(replayed(run))
    assert [phase.kind for phase in run.snapshot.phases] == ["pre-train", "fine-tune", "prefer"]
    assert not run.snapshot.corpus.overruled


def test_what_was_taught_between_stages_is_saved_and_replayed(tuned, tmp_path, monkeypatch):
    monkeypatch.setattr("dani_model.training.trainer.MOST_ATTEMPTS", 1)
    monkeypatch.setattr("dani_model.training.trainer.drill_schedule", lambda *_: (3, 0.1))
    parent = taught(tuned, (Exchange("hola", "Miau."), PREFERENCES[0]))
    share_run(parent, tmp_path / "parent.npz")
    run = trained(after(load_run(tmp_path / "parent.npz"), Corpus("more", PETS[:4]), {"epochs": 1}))
    save_run(run, tmp_path / "run.npz")
    loaded = load_run(tmp_path / "run.npz")
    assert loaded.snapshot.corpus.earlier.taught == parent.snapshot.corpus.taught
    assert bytes_of(replayed(loaded)) == bytes_of(run)


def test_a_run_stopped_in_any_stage_resumes_to_the_same_weights(tmp_path, monkeypatch):
    whole, run = assistant(monkeypatch), three_stages(TINY)
    first, second, _ = (phase.stop for phase in run.snapshot.phases)
    for step in (3, first, first + 2, second, second + 2):
        trainer = Trainer(run)
        trainer.advance(steps=step - run.snapshot.step)
        save_run(trainer.run(), tmp_path / "run.npz")
        run = load_run(tmp_path / "run.npz")
    assert bytes_of(trained(run)) == bytes_of(whole) == bytes_of(replayed(whole))


def test_another_mix_goes_on_from_the_pre_training_at_hand(monkeypatch):
    earlier = assistant(monkeypatch)
    run = three_stages({**TINY, "mix": 0.0}, earlier=earlier)
    assert run.snapshot.step == earlier.snapshot.phases[0].stop
    assert three_stages({**TINY, "seed": 1}, earlier=earlier).snapshot.step == 0


def test_a_choice_made_during_training_waits_for_its_end(monkeypatch):
    quickly(monkeypatch)
    run = taught(three_stages(TINY), PREFERENCES[:1])
    assert run.finished and [phase.opening.chosen for phase in run.snapshot.phases] == [False, False, False, True]


def test_sources_and_their_proof_reach_the_text_through_a_later_stage(base):
    about_others = tuple(each for each in PETS if "pato" not in each.question)
    snapshot = trained(after(base, Corpus("pets", about_others), {"epochs": 1, "rate": 0.001})).snapshot
    tokens = snapshot.tokenizer.split("El pato hace cuac")
    reply = generate(snapshot, "sonido del pato", given=tokens, more=0)
    prediction = predict(snapshot, reply, len(tokens) - 1)
    assert all("pato hace cuac" in each.example.text for each in sources(prediction))
    proof = prove(prediction, [each.row for each in sources(prediction, 100)])
    assert proof.without_sources < min(proof.original, proof.without_random) / 5


@pytest.mark.parametrize(
    ("data", "choices", "message"),
    [
        (PREFERENCES, {}, "Fine-tune it first"),
        (PETS, {"layers": 4}, "cannot change"),
        (PETS, {"beta": 1.0}, "only with"),
    ],
)
def test_a_stage_that_cannot_work_is_refused(base, data, choices, message):
    with pytest.raises(DaniError, match=message):
        after(base, Corpus("data", data), choices)
