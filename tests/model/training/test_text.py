import math
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dani_model
from dani_model.data.assistant_data import running_text
from dani_model.data.corpus import Corpus
from dani_model.data.examples import Document
from dani_model.data.text_windows import Windows
from dani_model.evaluation.bits import bits_per_character
from dani_model.storage.model_file import load_run, save_run
from dani_model.text import printable
from dani_model.training.learner import replay
from dani_model.training.run import new_run
from dani_model.training.trainer import Trainer, finish
from tests.staged import TINY, book
from tests.weights import bytes_of

BOOK = running_text("book", book())


@given(st.text("Aañ. ¿?\n\t\u00a0", max_size=80).map(lambda text: f"Sí{text}"))
def test_the_sentences_of_a_text_join_up_to_the_text(text):
    sentences = running_text("text", text).train
    assert "".join(each.written for each in sentences) == printable(text)
    assert [each.text for each in sentences] == [" ".join(each.written.split()) for each in sentences]


def test_the_last_tenth_is_held_out():
    held = "".join(each.written for each in BOOK.validation)
    assert book().endswith(held) and len(held) == pytest.approx(len(book()) / 10, abs=50)


@pytest.mark.parametrize("context", [1, 7, 32, 4096])
def test_windows_cover_the_text_and_know_the_sentence_of_every_token(context):
    sentences = new_run(BOOK, {**TINY, "context": context, "batch": 1}).snapshot.examples
    windows = Windows(sentences, context)
    spans, rows = windows.at(windows.shuffled(np.random.default_rng(0)))
    assert set(replace(sentences, spans=spans).sequences()[0].lengths) == {windows.length}
    assert {place for *_, cut, stop in spans.T for place in range(cut, stop)} == set(range(1, len(sentences.ids)))
    assert (sentences.spans[2, rows] <= spans[2]).all() and (spans[3] <= sentences.spans[3, rows]).all()


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    (file := tmp_path_factory.mktemp("text") / "book.txt").write_text(book(), encoding="utf-8")
    return dani_model.train(file, **{**TINY, "epochs": 12})


def test_a_text_gets_a_gpt_that_continues_it_across_sentences_and_lines(reader):
    assert reader.run.snapshot.settings.model == "gpt"
    assert re.match(r"El pato hace cuac y\ncome \w+\.\s+El ", reader.ask("El pato", temperature=0).text)


def test_a_text_model_samples_unless_told_not_to(reader):
    assert len({reader.ask("El", seed=seed).text for seed in range(4)}) > 1
    assert len({reader.ask("El", seed=seed, temperature=0).text for seed in range(2)}) == 1


def test_the_report_scores_text_in_bits_beside_counting(reader):
    split = reader.evaluate().headline
    assert split.network.bits_per_character.value == pytest.approx(reader.bits_per_character)
    assert 0 < split.word_counting.bits_per_character.value < 0.3


def blank(corpus, **choices):
    """A network to which every token is as likely as any other."""
    network = new_run(corpus, choices).snapshot.network
    return replace(network, weights={name: 0 * weight for name, weight in network.weights.items()})


def test_bits_are_counted_over_every_character_and_none_is_skipped_as_unknown():
    network, text = blank(BOOK, **TINY, tokens="letters"), running_text("new", "El gato.\n\nEl ñu.\n").train
    guess = math.log2(len(network.vocabulary))
    assert bits_per_character(network, text) == pytest.approx(guess + 3 * 8 / 17)  # two bytes of ñ, and their end
    words = blank(Corpus("list", (Document("a b"),)), model="classic", tokens="words")
    assert bits_per_character(words, [Document("a zz")]) == pytest.approx((2 * math.log2(3) + 3 * 8) / 5)


@pytest.mark.parametrize(
    ("choices", "model"), [({}, "gpt"), ({"model": "classic"}, "classic"), ({"hidden": 8}, "classic")]
)
def test_a_list_of_names_is_read_by_letters(choices, model):
    settings = new_run(Corpus("names", tuple(map(Document, ["maria", "mateo"]))), choices).snapshot.settings
    assert (settings.model, settings.tokens) == (model, "letters")


def test_the_older_networks_read_a_text_sentence_by_sentence():
    snapshot = new_run(BOOK, {"model": "transformer"}).snapshot
    assert snapshot.settings.tokens == "words" and not snapshot.examples.prompts.lengths.any()


def test_training_that_harms_stops_at_the_best_weights_and_still_replays_and_resumes(tmp_path):
    other = running_text("other", "Un pato come carne y\nhace guau. " * 5).train
    trainer = Trainer(new_run(replace(BOOK, validation=other), {**TINY, "epochs": 20}))
    planned, run = trainer.run().snapshot.plan.steps, finish(trainer)
    assert run.finished and run.snapshot.step < planned / 2
    assert (
        run.history.validation_loss
        == min(loss for _, loss in run.history.validation)
        < run.snapshot.plan.stages[0].harm
    )
    save_run(run, tmp_path / "best.npz")
    trainer = Trainer(load_run(tmp_path / "best.npz"))
    trainer.extend(2)
    trainer.advance(steps=2)
    learner = replay(trainer.run().snapshot)
    learner.learn(run.snapshot.step + 2, lambda _: None)
    assert bytes_of(replace(run, snapshot=learner.snapshot())) == bytes_of(trainer.run())
    assert finish(trainer).history.validation_loss <= 1.005 * run.history.validation_loss
