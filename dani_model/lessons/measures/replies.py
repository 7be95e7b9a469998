"""Measures of whole replies, which the network writes greedily."""

from dataclasses import replace

from dani_model.evaluation.scores import Scores, evaluate
from dani_model.explain.gradient_step import column_named
from dani_model.explain.provenance import provenance
from dani_model.inference.chat import answer
from dani_model.inference.generation import branch, generate
from dani_model.inference.sampling import GREEDY
from dani_model.lessons.measures.registry import measure
from dani_model.messages import DaniError
from dani_model.training.run import Run


@measure("text")
def reply(run: Run, question: str) -> str:
    return generate(run.snapshot, question).text


@measure("tokens")
def reply_tokens(run: Run, question: str) -> str:
    return " ".join(token.text or token.token for token in generate(run.snapshot, question).tokens)


@measure("count")
def reply_length(run: Run, question: str) -> int:
    return len(generate(run.snapshot, question).tokens)


@measure("tokens")
def question_tokens(run: Run, question: str) -> str:
    return " ".join(word.token for word in run.snapshot.prompt(question).tokens)


@measure("text")
def unknown_words(run: Run, question: str) -> str:
    return ", ".join(generate(run.snapshot, question).unknown_words)


@measure("text")
def answered_by(run: Run, question: str) -> str:
    return answer(run.snapshot, question).source


@measure("text")
def origin(run: Run, question: str) -> str:
    """Lesson files call any whole training reply copied, whatever its question."""
    kind = provenance(run.snapshot, generate(run.snapshot, question)).kind
    return "copied" if kind == "known" else kind


@measure("text")
def branched_reply(run: Run, question: str, token: int, word: str) -> str:
    snapshot = run.snapshot
    column = column_named(snapshot.vocabulary, word)
    return branch(snapshot, generate(snapshot, question), token - 1, column, GREEDY).text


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
