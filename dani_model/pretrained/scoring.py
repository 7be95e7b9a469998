"""A published model's score on a file. With no training data there are no baselines, and so no report card."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dani_model.data.examples import Example, Exchange
from dani_model.data.sequences import Batch
from dani_model.inference.model import LanguageModel
from dani_model.messages import DaniError
from dani_model.networks.loss import teacher_force

WINDOW = 512  # the most tokens that are predicted in one pass, each of which has a logit for every token


class Score(NamedTuple):
    examples: int
    tokens: int
    loss: float  # nats a token
    bits_per_character: float  # unlike the loss, it can be compared between tokenizers
    next_token_accuracy: float
    exact_reply: float | None  # the share of replies in which every token was the network's favourite


def score(model: LanguageModel, examples: Sequence[Example]) -> Score:
    """By teacher forcing. A reply is read after its question and history, and a document from its own beginning."""
    if model.continues and any(isinstance(each, Exchange) for each in examples):
        raise DaniError("This model learnt from plain text, so test it on plain text, without questions.")
    nats, tokens, right, exact = 0.0, 0, 0, []
    for example in examples:
        parts = [teacher_force(model.network, batch) for batch in _windows(model, example)]
        nats += sum(part.loss * len(part.right) for part in parts)
        tokens += sum(len(part.right) for part in parts)
        right += sum(int(part.right.sum()) for part in parts)
        exact += [all(part.right.all() for part in parts)] * isinstance(example, Exchange)
    bits = nats / math.log(2) / sum(len(each.text) + 1 for each in examples)  # the end counts as a character
    return Score(len(examples), tokens, nats / tokens, bits, right / tokens, sum(exact) / len(exact) if exact else None)


def _windows(model: LanguageModel, example: Example) -> Iterator[Batch]:
    vocabulary, context = model.vocabulary, model.settings.context
    end = vocabulary.tokens[vocabulary.stops[0]]
    read = list(model.template.opening or [end])  # in training, the end of another text came before each
    if isinstance(example, Exchange):
        read = [each.token for each in model.prompt(example.question, example.history).tokens]
    tokens, step = [*read, *model.tokenizer.split(example.text), end], max(1, min(WINDOW, context // 2))
    for start in range(len(read), len(tokens), step):
        target = tokens[start : start + step]
        yield Batch.of(vocabulary, [tokens[:start][len(target) - 1 - context :]], [vocabulary.ids_of(target)])
