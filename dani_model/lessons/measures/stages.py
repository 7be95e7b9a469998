"""Measures of what a GPT took from each stage of its training, and of what it makes up."""

import re
from random import Random

import numpy as np

from dani_model.data.examples import Document, exchanges_in
from dani_model.inference.generation import generate, score_reply
from dani_model.inference.model import LanguageModel
from dani_model.inference.sampling import Sampling
from dani_model.lessons.asking import Question
from dani_model.lessons.measures.registry import measure
from dani_model.messages import DaniError
from dani_model.training.run import Run

DRAWS = 10
MOST_QUESTIONS = 40
_SENTENCE = re.compile(r"\w[^.\n]{0,60}\.?")


@measure("count")
def times_read(run: Run, text: str) -> int:
    return sum(text in each.text for each in run.snapshot.corpus.examples if isinstance(each, Document))


@measure("count")
def times_said(run: Run, text: str) -> int:
    """In the training exchanges, by either side and in either case."""
    exchanges = exchanges_in(run.snapshot.corpus.examples)
    return sum(text.lower() in f"{question}\n{answer}".lower() for question, answer in exchanges)


@measure("text")
def first_sentence(model: LanguageModel, question: Question) -> str:
    """Of what the model itself wrote."""
    reply = question.put_to(model)
    written = reply.text.removeprefix(reply.question) if model.continues else reply.text
    return next(iter(_SENTENCE.findall(written)), "")


@measure("count")
def different_replies(model: LanguageModel, question: Question) -> int:
    """Of ten drawn at temperature 1, as far as their first sentences tell."""
    rng, history = Random(0), question.history(model)
    replies = (generate(model, question.text, Sampling(1.0), rng, history=history) for _ in range(DRAWS))
    return len({reply.text.partition(".")[0] for reply in replies})


@measure("share")
def ending_chance(run: Run, text: str) -> float:
    """Over held-out questions: the part that a right reply with this ending takes, beside the same without it."""
    model = run.snapshot
    ended = [each for each in exchanges_in(model.corpus.split("validation")) if each.answer.endswith(text)]
    if not ended:
        raise DaniError("No held-out reply ends with “{text}”.", text=text[:40])
    chances = np.array(
        [
            [score_reply(model, question, each).probability for each in (answer, answer.removesuffix(text).strip())]
            for question, answer in ended[:MOST_QUESTIONS]
        ]
    )
    return float(np.mean(chances[:, 0] / chances.sum(axis=1).clip(1e-300)))
