"""Where each wrong reply first went wrong."""

from collections.abc import Sequence

import numpy as np

from dani_model.data.examples import Example, Exchange
from dani_model.evaluation.card import Failure
from dani_model.evaluation.figures import first_tokens
from dani_model.evaluation.scores import Scores
from dani_model.inference.model import LanguageModel
from dani_model.tokenizers.protocol import Tokenizer


def failures(model: LanguageModel, examples: Sequence[Example], scores: Scores) -> tuple[Failure, ...]:
    """A greedy reply follows its reference up to the first token that did not rank first, or to the length cap."""
    ranked_first = np.split(scores.forced.right, np.flatnonzero(first_tokens(scores.forced))[1:])
    of_exchanges = (tokens for tokens, each in zip(ranked_first, examples, strict=True) if isinstance(each, Exchange))
    return tuple(
        _failure(model.tokenizer, exchange, generated, min(model.length_cap - 1, int(np.append(tokens, 0).argmin())))
        for right, exchange, generated, tokens in zip(
            scores.right, scores.exchanges, scores.generated, of_exchanges, strict=True
        )
        if not right
    )


def _failure(tokenizer: Tokenizer, exchange: Exchange, generated: str, slip: int) -> Failure:
    agreed = len(tokenizer.join(tokenizer.split(exchange.answer)[:slip]))

    def span(text: str) -> tuple[int, int]:
        for token in tokenizer.split(text[agreed:])[:1]:
            spelling = tokenizer.join([token])
            start = max(agreed, text.find(spelling, agreed))  # a token may be only a part of a character
            return start, start + len(spelling)
        return len(text), len(text)

    question, expected = exchange
    return Failure(question, expected, generated, slip, span(expected), span(generated), exchange.history)
