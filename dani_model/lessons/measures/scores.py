"""Measures of one prediction: token number `token` of the reply to `question`, or `word` in its place."""

import math
from dataclasses import replace

import numpy as np

from dani_model.explain.gradient_step import column_named
from dani_model.explain.heads import decisive_head
from dani_model.explain.prediction import Prediction, predict
from dani_model.explain.sources import sources
from dani_model.inference.generation import generate
from dani_model.inference.sampling import Sampling
from dani_model.lessons.measures.registry import measure
from dani_model.messages import DaniError
from dani_model.tokenizers.vocabulary import CONTROL_TOKENS, START
from dani_model.training.run import Run


def prediction_of(run: Run, question: str, token: int, word: str = "") -> Prediction:
    prediction = predict(run.snapshot, generate(run.snapshot, question), token - 1)
    return replace(prediction, column=column_named(run.snapshot.vocabulary, word)) if word else prediction


@measure("tokens")
def written(run: Run, question: str, token: int) -> str:
    return prediction_of(run, question, token).text


@measure("count")
def features(run: Run, question: str, token: int) -> int:
    return sum(each.values.size for each in prediction_of(run, question, token).trace.inputs)


@measure("number")
def score(run: Run, question: str, token: int, word: str = "", temperature: float = 1) -> float:
    return prediction_of(run, question, token, word).logit / temperature


@measure("share")
def probability(run: Run, question: str, token: int, word: str = "", temperature: float = 1) -> float:
    prediction = prediction_of(run, question, token, word)
    return float(Sampling(temperature).chances(prediction.trace.logits)[prediction.column])


@measure("number")
def exp_score(run: Run, question: str, token: int, word: str = "", temperature: float = 1) -> float:
    return float(np.exp(score(run, question, token, word, temperature)))


@measure("share")
def naive_probability(run: Run, question: str, token: int, word: str = "", temperature: float = 1) -> float:
    """Softmax as its formula reads, without subtracting the maximum."""
    prediction = prediction_of(run, question, token, word)
    exps = np.exp(prediction.trace.logits.astype(np.float64) / temperature)
    return float(exps[prediction.column] / exps.sum())


@measure("number")
def token_loss(run: Run, question: str, token: int, word: str = "") -> float:
    return prediction_of(run, question, token, word).surprise * math.log(2)


@measure("number")
def bias(run: Run, question: str, token: int) -> float:
    return prediction_of(run, question, token).bias


@measure("number")
def contributions(run: Run, question: str, token: int) -> float:
    return float(prediction_of(run, question, token).contributions.sum())


@measure("text")
def strongest_unit(run: Run, question: str, token: int) -> str:
    return run.snapshot.network.units[int(np.abs(prediction_of(run, question, token).contributions).argmax())]


@measure("number")
def contribution(run: Run, question: str, token: int, unit: str = "") -> float:
    chosen = run.snapshot.network.unit_named(unit or strongest_unit(run, question, token))
    return float(prediction_of(run, question, token).contributions[chosen])


def _silenced(run: Run, question: str, token: int, unit: str) -> Prediction:
    silenced = frozenset({run.snapshot.network.unit_named(unit or strongest_unit(run, question, token))})
    return predict(run.snapshot, replace(generate(run.snapshot, question), silenced=silenced), token - 1)


@measure("number")
def silenced_score(run: Run, question: str, token: int, unit: str = "") -> float:
    return _silenced(run, question, token, unit).logit


@measure("share")
def silenced_probability(run: Run, question: str, token: int, unit: str = "") -> float:
    return _silenced(run, question, token, unit).probability


def _attention(run: Run, question: str, token: int) -> list[tuple[float, str]]:
    """Each word's share of the attention of the head that mattered most."""
    prediction = prediction_of(run, question, token)
    trace, head = prediction.trace, decisive_head(prediction)
    if trace.attention is None or head is None:
        raise DaniError("Only the transformer has attention. Set the lesson's model to it.")
    words = [prediction.feature_text(each) or CONTROL_TOKENS[START] for each in trace.features]
    pattern = trace.attention.reshape(-1, len(words))[prediction.model.network.heads.index(head.unit)]
    return list(zip(pattern.tolist(), words, strict=True))


@measure("tokens")
def attended(run: Run, question: str, token: int) -> str:
    return max(_attention(run, question, token))[1]


@measure("share")
def attention(run: Run, question: str, token: int) -> float:
    return max(_attention(run, question, token))[0]


@measure("text")
def source(run: Run, question: str, token: int) -> str:
    return "".join(each.example.text for each in sources(prediction_of(run, question, token), 1))
