"""What the classic network cannot learn however long it trains: two predictions with one input and two targets."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from math import gcd
from typing import Literal

from dani_model.tokenizers.vocabulary import Tokenized

Obstacle = Literal["repeats", "order"]


def obstacles(exchanges: Sequence[Tokenized], window: int) -> dict[int, Obstacle]:
    """The rows that it is bound to get wrong. Of questions that it takes for the same, it can answer the first."""
    found: dict[int, Obstacle] = {}
    answers: dict[Hashable, dict[tuple[str, ...], list[list[str]]]] = defaultdict(dict)  # by bag, then by question
    for row, (question, reply) in enumerate(exchanges):
        alike = answers[_bag(question)]
        alike.setdefault(tuple(question), []).append(reply)
        if _forks(reply, window):
            found[row] = "repeats"
        elif reply not in next(iter(alike.values())):
            found[row] = "order"
    return found


def _bag(question: Sequence[str]) -> Hashable:
    """Equal for two questions with the same mean."""
    if len(words := frozenset(question)) == len(question):
        return words
    counts = Counter(question)
    common = gcd(*counts.values())
    return frozenset(word if count == common else (word, count // common) for word, count in counts.items())


def _forks(reply: Sequence[str], window: int) -> bool:
    """Whether one run of tokens, as long as the window, goes on in two ways. The end of the reply is one way."""
    following: dict[tuple[str, ...], str] = {}
    nexts = [*reply[window:], ""] if len(reply) > window else []
    return any(following.setdefault(tuple(reply[at : at + window]), each) != each for at, each in enumerate(nexts))
