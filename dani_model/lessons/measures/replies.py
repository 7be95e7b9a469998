"""Measures of whole replies, which the network writes greedily."""

from dataclasses import replace

from dani_model.evaluation.scores import Scores, evaluate
from dani_model.explain.gradient_step import column_named
from dani_model.explain.provenance import provenance
from dani_model.inference.chat import answer
from dani_model.inference.generation import branch
from dani_model.inference.model import LanguageModel
from dani_model.inference.sampling import GREEDY
from dani_model.lessons.asking import Position, Question, index_of
from dani_model.lessons.measures.registry import measure
from dani_model.messages import DaniError
from dani_model.training.run import Run


@measure("text")
def reply(model: LanguageModel, question: Question) -> str:
    return question.put_to(model).text


@measure("tokens")
def reply_tokens(model: LanguageModel, question: Question) -> str:
    return " ".join(token.text or token.token for token in question.put_to(model).tokens)


@measure("count")
def reply_length(model: LanguageModel, question: Question) -> int:
    return len(question.put_to(model).tokens)


@measure("tokens")
def question_tokens(model: LanguageModel, question: Question) -> str:
    return " ".join(word.token for word in model.prompt(question.text).tokens)


@measure("text")
def unknown_words(model: LanguageModel, question: Question) -> str:
    return ", ".join(question.put_to(model).unknown_words)


@measure("text")
def answered_by(model: LanguageModel, question: Question) -> str:
    return answer(model, question.text).source


@measure("text")
def origin(model: LanguageModel, question: Question) -> str:
    """Lesson files call any whole training reply copied, whatever its question."""
    kind = provenance(model, question.put_to(model)).kind
    return "copied" if kind == "known" else kind


@measure("text")
def branched_reply(model: LanguageModel, question: Question, token: Position, word: str) -> str:
    column, original = column_named(model.vocabulary, word), question.put_to(model)
    return branch(model, original, index_of(token, original), column, GREEDY).text


def _scores(run: Run, split: str) -> Scores:
    if not (exchanges := run.snapshot.corpus.split(split)):
        raise DaniError("This lesson has no {split} examples. Name a file of them.", split=split)
    return evaluate(run.snapshot, exchanges)


@measure("number")
def loss(run: Run, split: str = "validation") -> float:
    return _scores(run, split).loss


@measure("share")
def token_accuracy(run: Run, split: str = "validation") -> float:
    return _scores(run, split).next_token_accuracy


@measure("share")
def reply_accuracy(run: Run, split: str = "validation") -> float:
    run.snapshot.corpus.require_questions()
    return _scores(run, split).exact_reply or 0.0


@measure("share")
def silenced_accuracy(run: Run, unit: str, split: str = "validation") -> float:
    silenced = run.snapshot.silencing(frozenset({run.snapshot.network.unit_named(unit)}))
    return reply_accuracy(replace(run, snapshot=silenced), split)
