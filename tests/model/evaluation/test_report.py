import json
import math
from dataclasses import replace

import pytest

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Document, Exchange
from dani_model.evaluation import report, reporting
from dani_model.evaluation.scores import evaluate
from dani_model.inference.generation import generate
from dani_model.messages import DaniError
from dani_model.training.run import new_run
from dani_model.training.trainer import Trainer, finish

SOUNDS = {"gato": "miau", "perro": "guau", "vaca": "mu", "pato": "cuac"}


def asking(*phrasings):
    return tuple(Exchange(each.format(a), f"El {a} hace {s}.") for each in phrasings for a, s in SOUNDS.items())


TEST = (
    *asking("sonido del {}"),
    Exchange("el gato", "El gato hace ronroneos."),
    Exchange("perro", "El perro hace guau. El perro hace guau."),
)
CORPUS = Corpus("animals", asking("el {}", "que hace el {}", "{} sonido"), asking("y el {}"), TEST)


def trained(corpus, **choices):
    return finish(Trainer(new_run(corpus, {"optimizer": "adamw", "rate": 0.01, "batch": 12, "epochs": 120, **choices})))


@pytest.fixture(scope="module", params=[{}, {"model": "transformer", "width": 16}, {"tokens": "letters"}], ids=str)
def any_run(request):
    return trained(CORPUS, **request.param)


@pytest.fixture(scope="module")
def run():
    return trained(CORPUS)


def test_the_figures_equal_a_plain_evaluation(any_run):
    for name, split in report(any_run).splits.items():
        scores = evaluate(any_run.snapshot, CORPUS.split(name))
        assert split.network.loss.value == pytest.approx(scores.loss)
        assert split.network.perplexity.value == pytest.approx(math.exp(scores.loss))
        assert split.network.next_token_accuracy.value == scores.next_token_accuracy
        assert split.network.exact_reply.value == scores.exact_reply


def test_failures_and_first_tokens_match_the_replies_asked_one_by_one(any_run):
    card, split = report(any_run).headline, any_run.snapshot.vocabulary.tokenizer.split
    replies = {question: generate(any_run.snapshot, question) for question, _ in TEST}
    assert [each.question for each in card.failures] == [q for q, answer in TEST if replies[q].text != answer]
    for failure in card.failures:
        reply, index = replies[failure.question], failure.first_wrong
        said, expected = [token.token for token in reply.tokens], [*split(failure.expected), "<end>"]
        assert failure.generated == reply.text
        assert failure.generated[slice(*failure.generated_span)] == reply.tokens[index].text
        assert (failure.expected[slice(*failure.expected_span)] or "<end>") == expected[index]
        assert said[:index] == expected[:index] and said[index] != expected[index]
    first = [replies[question].tokens[0].token == split(answer)[0] for question, answer in TEST]
    assert card.network.first_token_accuracy.value == sum(first) / len(first)


def test_unknown_words_and_overlap_are_counted(run):
    card = report(run)
    test = card.splits["test"]
    assert (test.unknown_words, test.unknown_reply_tokens) == (4 / 15, 1 / 35)
    assert (test.seen_questions, test.seen_replies) == (1 / 6, 4 / 6)
    assert test.nearest_question.exact_reply.value == 4 / 6
    assert sum(each.count for each in test.calibration.bins) == test.tokens
    assert [note.details for note in card.notes] == [{"count": 1}]


def test_the_json_quotes_test_then_validation_and_never_training(run):
    assert report(run).as_json()["split"] == "test"
    assert report(run, test=()).as_json()["split"] == "validation"
    card = report(trained(Corpus("alone", CORPUS.train), epochs=1))
    plain = card.as_json()
    assert [plain[name] for name in ("split", "loss", "next_token_accuracy", "exact_reply")] == [None] * 4
    assert plain["reason"] and card.missing.keys() == {"validation", "test"} and card.splits["train"].failures


def test_the_json_has_no_infinity_even_for_one_exchange(run):
    plain = json.loads(json.dumps(report(run, test=TEST[:1]).as_json(), allow_nan=False))
    assert plain["splits"]["test"]["exchanges"] == 1 and plain["splits"]["test"]["network"]["loss"]["high"] is None


def test_any_reference_for_a_question_is_right(run):
    test = report(run, test=[CORPUS.train[0], Exchange(CORPUS.train[0].question, "Otra cosa.")]).headline
    assert test.network.exact_reply.value == test.nearest_question.exact_reply.value == 1 and not test.failures


def test_a_taught_question_is_no_longer_held_out(run):
    corpus = run.snapshot.corpus.with_taught(CORPUS.validation)
    card = report(replace(run, snapshot=replace(run.snapshot, corpus=corpus)))
    assert "taught" in str(card.missing["validation"]) and card.splits["train"].exchanges == 16


def test_only_a_very_large_training_split_is_sampled_and_always_alike(run, monkeypatch):
    monkeypatch.setattr(reporting, "MOST_TRAIN_TOKENS", 30)
    monkeypatch.setattr(reporting, "SAMPLED_TOKENS", 30)
    card = report(run)
    assert [split.scored < split.exchanges for split in card.splits.values()] == [True, False, False]
    assert "sample" in str(card.notes[0]) and card.as_json() == report(run).as_json()


def test_progress_rises_to_one_and_can_cancel(run):
    told = []
    report(run, progress=told.append)
    assert told == sorted(told) and (told[0], told[-1]) == (0, 1)
    with pytest.raises(ZeroDivisionError):
        report(run, progress=lambda done: 1 / (done < 0.5))


def test_plain_text_gets_what_applies():
    lines = tuple(Document(answer) for _, answer in CORPUS.train)
    run = trained(Corpus("text", lines, (Document("El lobo hace mu."),)), epochs=2, model="classic", tokens="words")
    split = report(run).headline
    assert split.network.loss and split.word_counting.loss and split.unknown_words == 1 / 5
    assert split.network.exact_reply is split.nearest_question is split.seen_questions is None
    with pytest.raises(DaniError, match="plain text"):
        report(run, test=TEST)
