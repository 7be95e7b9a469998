import pytest

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Exchange
from dani_model.explain.prediction import predict
from dani_model.explain.provenance import provenance
from dani_model.explain.sources import least_telling, prove, sources
from dani_model.inference.generation import generate, score_reply
from dani_model.inference.model import LanguageModel
from dani_model.messages import DaniError
from dani_model.training.learner import replay
from dani_model.training.run import new_run
from dani_model.training.trainer import Trainer, finish
from tests.pets import PETS

CAT = "¿Qué sonido hace el gato?"


def about(snapshot, question, index):
    return predict(snapshot, generate(snapshot, question), index)


@pytest.mark.parametrize(
    ("text", "kind", "pieces"),
    [
        ("El gato hace miau.", "copied", ["El gato hace miau."]),
        ("El perro hace guau.", "known", ["El perro hace guau."]),
        ("El gato hace guau.", "stitched", ["El gato hace", "hace guau."]),
        ("miau carne pato El jirafa", "new", []),
    ],
)
def test_a_reply_is_copied_stitched_or_new(classic_run, text, kind, pieces):
    found = provenance(classic_run.snapshot, score_reply(classic_run.snapshot, CAT, text))
    assert (found.kind, [piece.text for piece in found.pieces]) == (kind, pieces)
    assert all(piece.text in piece.example.text for piece in found.pieces)


def test_a_new_question_is_told_from_a_seen_one_and_its_reply_is_never_called_copied(classic_run):
    model = classic_run.snapshot
    seen, new = (
        provenance(model, score_reply(model, each, "El gato hace miau.")) for each in (CAT.upper(), "gato qué")
    )
    assert (seen.kind, seen.question_seen, new.kind, new.question_seen) == ("copied", True, "known", False)


def test_without_the_training_data_nothing_is_claimed(classic_run):
    model = LanguageModel(classic_run.snapshot.network, classic_run.snapshot.template)
    found = provenance(model, generate(model, CAT))
    assert (found.kind, found.question_seen) == ("unknown", None)


def test_the_sources_of_a_token_are_the_exchanges_most_like_it(any_run):
    ranked = sources(about(any_run.snapshot, CAT, 2))
    assert ranked[0].example.text == "El gato hace miau."
    assert all("hace" in each.example.text for each in ranked)
    assert [each.influence for each in ranked] == sorted((each.influence for each in ranked), reverse=True)


def test_the_very_same_context_has_an_influence_of_one(any_run):
    own = next(each for each in sources(about(any_run.snapshot, CAT, 3)) if each.example.question == CAT)
    assert own.influence == pytest.approx(1, abs=0.1)


def test_a_replay_with_nothing_removed_arrives_at_the_same_weights(any_run):
    moment = any_run.timeline[-5]
    learner = replay(moment)
    learner.learn(moment.step, lambda _: None)
    assert all((learner.network.weights[name] == weight).all() for name, weight in moment.network.weights.items())


def test_without_its_sources_a_token_is_never_learnt(any_run):
    prediction, seen = about(any_run.snapshot, CAT, 3), []
    proof = prove(prediction, [each.row for each in sources(prediction)], seen.append)
    assert (proof.removed, proof.lowest, proof.without_lowest) == (3, 0, None)
    assert proof.without_sources < 0.1 < 0.5 < min(proof.original, proof.without_random)
    assert seen == sorted(seen)
    assert seen[-1] == 1


def test_the_harder_control_takes_out_exchanges_that_have_the_token_but_rank_lowest(classic_run):
    prediction = about(classic_run.snapshot, CAT, 2)  # "hace", which every animal's sound has
    ranked = [each.row for each in sources(prediction, 100)]
    assert len(ranked) == 12 and least_telling(prediction, ranked[:3]) == ranked[:-4:-1]
    proof = prove(prediction, ranked[:3])
    assert proof.lowest == 3 and proof.without_sources < proof.without_lowest


def test_a_taught_falsehood_is_traced_to_its_lesson(classic_run):
    trainer, falsehood = Trainer(classic_run), Exchange("ruido del gato salvaje", "El gato hace guau.")
    trainer.teach((falsehood,))
    prediction = about(finish(trainer).snapshot, falsehood.question, 3)
    top = sources(prediction)[0]
    assert (prediction.text, top.example) == ("guau", falsehood)
    assert prove(prediction, [top.row]).without_sources < 0.1


def test_an_untrained_model_has_nothing_to_prove():
    with pytest.raises(DaniError, match="untrained"):
        prove(about(new_run(Corpus("pets", PETS), {}).snapshot, CAT, 0), [0])
