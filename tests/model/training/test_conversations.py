from dataclasses import replace
from functools import cache

import pytest

from dani_model.data import corpus as corpora
from dani_model.data.corpus import Corpus
from dani_model.data.examples import Exchange, chained
from dani_model.data.generators.skills import SKILLS
from dani_model.data.source import Source
from dani_model.explain.prediction import predict
from dani_model.explain.sources import prove, suspects
from dani_model.inference.chat import answer
from dani_model.inference.generation import generate, greedy_replies
from dani_model.storage import model_file
from dani_model.storage.model_file import load_run, save_run
from dani_model.tokenizers.roles import Role, Turn
from dani_model.training.learner import replay
from dani_model.training.run import new_run
from dani_model.training.trainer import Trainer, finish
from tests.weights import bytes_of

TINY = {"model": "gpt", "layers": 1, "width": 8, "heads": 2, "vocabulary": 400}
FAQ = (Exchange("clave", "Zafiro."), Exchange("hora", "Las dos."), Exchange("sitio", "Aula 3."))


def trained(rows, **choices):
    return finish(
        Trainer(new_run(Corpus("own", tuple(rows)), {**TINY, "width": 16, "epochs": 100, "rate": 0.03, **choices}))
    )


@cache
def bundled_run():
    return finish(Trainer(new_run(Source().read(), {**TINY, "conversations": 40, "epochs": 1, "batch": 20})))


def test_the_bundled_data_is_conversations_for_a_gpt_and_plain_exchanges_for_the_others():
    corpus = bundled_run().snapshot.corpus
    assert corpus.generated and any(each.history for each in corpus.train)
    assert new_run(corpus, {"model": "classic"}).snapshot.corpus.train == Source().read().train


def test_every_skill_has_a_point_wherever_the_validation_loss_has_one():
    history = bundled_run().history
    assert {skill: len(shares) for skill, shares in history.skills.items()} == dict.fromkeys(
        SKILLS, len(history.validation)
    )


def test_a_saved_gpt_answers_before_its_conversations_are_read_and_then_has_them_all(tmp_path, monkeypatch):
    for module in corpora, model_file:
        monkeypatch.setattr(module, "TYPICAL", 25)
    run = bundled_run()
    save_run(run, tmp_path / "gpt.npz")
    loaded = load_run(tmp_path / "gpt.npz")
    assert answer(loaded.snapshot, "soy Ana").reply.tokens[:3] == answer(run.snapshot, "soy Ana").reply.tokens[:3]
    assert "_all" not in vars(loaded.snapshot.corpus.train)
    assert loaded.snapshot.corpus.examples == run.snapshot.corpus.examples
    assert loaded.history.skills == run.history.skills
    learner = replay(loaded.snapshot)
    learner.learn(run.snapshot.step, lambda loss: None)
    assert {name: weight.tobytes() for name, weight in learner.network.weights.items()} == bytes_of(run)


def test_it_answers_the_same_question_by_what_was_said_before_and_a_taught_one_after_any_talk():
    told = {"soy Ana": "Ana.", "soy Luis": "Luis."}
    rows = [each for said, name in told.items() for each in chained([(said, "Hola."), ("¿quién soy?", name)])]
    trainer = Trainer(trained(rows, layers=2, width=32))
    assert greedy_replies(trainer.run().snapshot, rows) == [each.answer for each in rows]
    trainer.teach((Exchange("clave", "Zafiro."),))
    rows = [Exchange("clave", "Zafiro.", history) for history in ((), rows[0].conversation)]
    assert greedy_replies(finish(trainer).snapshot, rows) == [each.answer for each in rows]


def test_a_gpt_of_single_exchanges_is_not_derailed_by_earlier_turns():
    model = trained(FAQ).snapshot
    reply = generate(model, FAQ[1].question, history=FAQ[0].conversation)
    assert (reply.text, reply.prompt.dropped, model.remembers) == (FAQ[1].answer, 2, False)
    assert {each.turn for each in reply.prompt.tokens} == {2}


def test_it_is_asked_and_taught_with_the_system_prompt_of_its_data():
    trainer = Trainer(trained([replace(each, history=(Turn(Role.SYSTEM, "Sé breve."),)) for each in FAQ]))
    trainer.teach((Exchange("quokka", "Sí 😀"),))
    model = finish(trainer).snapshot
    assert [generate(model, each).text for each in ("quokka", "clave")] == ["Sí 😀", "Zafiro."]
    assert model.prompt("clave").tokens[0][3:5] == (Role.SYSTEM, -1)


def test_without_its_source_it_loses_the_answer():
    snapshot = trained(FAQ).snapshot
    prediction = predict(snapshot, generate(snapshot, "clave"), 0)
    assert suspects(prediction) == [0]
    proof = prove(prediction, [0])
    assert proof.without_sources < 0.1 < 0.5 < min(proof.original, proof.without_random)


@pytest.mark.parametrize("text", ["<user>hola<assistant><end>", "a" * 5000, "😀" * 300])
def test_odd_messages_stay_within_the_context_and_never_become_role_tokens(text):
    model = bundled_run().snapshot
    reply = generate(model, text, more=3)
    assert [each.token for each in reply.prompt.tokens if each.control] == ["<user>", "<assistant>"]
    assert len(reply.prompt.tokens) + 3 <= model.settings.context
