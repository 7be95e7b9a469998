"""Measures of a GPT in conversation: its tokens, its context window, and the heads that copy."""

from functools import lru_cache

from dani_model.data.examples import exchanges_in
from dani_model.evaluation.scores import whole_replies_right
from dani_model.explain.copying import copying_heads
from dani_model.inference.context import window
from dani_model.inference.generation import generate, greedy_replies
from dani_model.inference.model import LanguageModel
from dani_model.lessons.asking import Position, Question
from dani_model.lessons.measures.registry import measure
from dani_model.lessons.measures.scores import attention_of, prediction_of
from dani_model.messages import DaniError
from dani_model.training.run import Run

_copying = lru_cache(maxsize=1)(copying_heads)


@measure("tokens")
def pieces(model: LanguageModel, word: str) -> str:
    """As it is cut within a sentence, where a space comes before it."""
    return " ".join(filter(None, (each.text.strip() for each in model.tokenize(f" {word}"))))


@measure("count")
def piece_count(model: LanguageModel, word: str) -> int:
    return len(pieces(model, word).split())


@measure("count")
def context_room(model: LanguageModel) -> int:
    return window(model, ()).room


@measure("count")
def turns_dropped(model: LanguageModel, question: Question) -> int:
    return window(model, question.history(model), question.text).dropped


@measure("share")
def skill(run: Run, name: str) -> float:
    cases = [each for each in exchanges_in(run.snapshot.corpus.split("validation")) if each.origin == name]
    if not cases:
        raise DaniError("This lesson has no {split} examples. Name a file of them.", split=name[:40])
    return sum(whole_replies_right(cases, greedy_replies(run.snapshot, cases))) / len(cases)


@measure("count")
def heads(model: LanguageModel) -> int:
    return len(model.network.heads)


@measure("text")
def copier(model: LanguageModel) -> str:
    """The head that looks most at the token to be copied."""
    return next(iter(_copying(model).scores))


def _copiers_attention(model: LanguageModel, question: Question, token: Position) -> tuple[float, str]:
    return max(attention_of(prediction_of(model, question, token), model.network.unit_named(copier(model))))


@measure("text")
def copier_attended(model: LanguageModel, question: Question, token: Position) -> str:
    return _copiers_attention(model, question, token)[1].strip()


@measure("share")
def copier_attention(model: LanguageModel, question: Question, token: Position) -> float:
    return _copiers_attention(model, question, token)[0]


@measure("text")
def reply_without_copiers(model: LanguageModel, question: Question) -> str:
    silenced = frozenset(map(model.network.unit_named, _copying(model).heads))
    return generate(model, question.text, history=question.history(model), silenced=silenced).text


@measure("share")
def name_probability(model: LanguageModel) -> float:
    return _copying(model).intact.name


@measure("share")
def name_probability_without_copiers(model: LanguageModel) -> float:
    return _copying(model).silenced.name


@measure("share")
def name_probability_without_others(model: LanguageModel) -> float:
    return _copying(model).control.name
