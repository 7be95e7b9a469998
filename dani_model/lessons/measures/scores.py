"""Measures of one prediction: token number `token` of the reply to `question`, or `word` in its place."""

import math
from dataclasses import replace

import numpy as np

from dani_model.explain.gradient_step import column_named
from dani_model.explain.heads import decisive_head
from dani_model.explain.prediction import Prediction, predict
from dani_model.explain.sources import sources
from dani_model.inference.model import LanguageModel
from dani_model.inference.sampling import Sampling
from dani_model.lessons.asking import Position, Question, index_of
from dani_model.lessons.measures.registry import measure
from dani_model.messages import DaniError
from dani_model.tokenizers.vocabulary import CONTROL_TOKENS, START


def prediction_of(model: LanguageModel, question: Question, token: Position, word: str = "") -> Prediction:
    reply = question.put_to(model)
    prediction = predict(model, reply, index_of(token, reply))
    return replace(prediction, column=column_named(model.vocabulary, word)) if word else prediction


@measure("tokens")
def written(model: LanguageModel, question: Question, token: Position) -> str:
    return prediction_of(model, question, token).text.strip()


@measure("count")
def features(model: LanguageModel, question: Question, token: Position) -> int:
    return sum(each.values.size for each in prediction_of(model, question, token).trace.inputs)


@measure("number")
def score(model: LanguageModel, question: Question, token: Position, word: str = "", temperature: float = 1) -> float:
    return prediction_of(model, question, token, word).logit / temperature


@measure("share")
def probability(
    model: LanguageModel, question: Question, token: Position, word: str = "", temperature: float = 1
) -> float:
    prediction = prediction_of(model, question, token, word)
    return float(Sampling(temperature).chances(prediction.trace.logits)[prediction.column])


@measure("number")
def exp_score(
    model: LanguageModel, question: Question, token: Position, word: str = "", temperature: float = 1
) -> float:
    return float(np.exp(score(model, question, token, word, temperature)))


@measure("share")
def naive_probability(
    model: LanguageModel, question: Question, token: Position, word: str = "", temperature: float = 1
) -> float:
    """Softmax as its formula reads, without subtracting the maximum."""
    prediction = prediction_of(model, question, token, word)
    exps = np.exp(prediction.trace.logits.astype(np.float64) / temperature)
    return float(exps[prediction.column] / exps.sum())


@measure("number")
def token_loss(model: LanguageModel, question: Question, token: Position, word: str = "") -> float:
    return prediction_of(model, question, token, word).surprise * math.log(2)


@measure("number")
def bias(model: LanguageModel, question: Question, token: Position) -> float:
    return prediction_of(model, question, token).bias


@measure("number")
def contributions(model: LanguageModel, question: Question, token: Position) -> float:
    return float(prediction_of(model, question, token).contributions.sum())


@measure("text")
def strongest_unit(model: LanguageModel, question: Question, token: Position) -> str:
    return model.network.units[int(np.abs(prediction_of(model, question, token).contributions).argmax())]


@measure("number")
def contribution(model: LanguageModel, question: Question, token: Position, unit: str = "") -> float:
    chosen = model.network.unit_named(unit or strongest_unit(model, question, token))
    return float(prediction_of(model, question, token).contributions[chosen])


def _silenced(model: LanguageModel, question: Question, token: Position, unit: str) -> Prediction:
    silenced = frozenset({model.network.unit_named(unit or strongest_unit(model, question, token))})
    reply = question.put_to(model)
    return predict(model, replace(reply, silenced=silenced), index_of(token, reply))


@measure("number")
def silenced_score(model: LanguageModel, question: Question, token: Position, unit: str = "") -> float:
    return _silenced(model, question, token, unit).logit


@measure("share")
def silenced_probability(model: LanguageModel, question: Question, token: Position, unit: str = "") -> float:
    return _silenced(model, question, token, unit).probability


def attention_of(prediction: Prediction, head: int) -> list[tuple[float, str]]:
    """Each word's share of that head's attention."""
    trace = prediction.trace
    assert trace.attention is not None
    words = [prediction.feature_text(each) or CONTROL_TOKENS[START] for each in trace.features]
    pattern = trace.attention.reshape(-1, len(words))[prediction.model.network.heads.index(head)]
    return list(zip(pattern.tolist(), words, strict=True))


def _attention(model: LanguageModel, question: Question, token: Position) -> list[tuple[float, str]]:
    """Of the head that mattered most."""
    prediction = prediction_of(model, question, token)
    if (head := decisive_head(prediction)) is None:
        raise DaniError("This network has no attention. Set the lesson's model to the transformer or the GPT.")
    return attention_of(prediction, head.unit)


@measure("tokens")
def attended(model: LanguageModel, question: Question, token: Position) -> str:
    return max(_attention(model, question, token))[1]


@measure("share")
def attention(model: LanguageModel, question: Question, token: Position) -> float:
    return max(_attention(model, question, token))[0]


@measure("text")
def source(model: LanguageModel, question: Question, token: Position) -> str:
    return "".join(each.example.text for each in sources(prediction_of(model, question, token), 1))
