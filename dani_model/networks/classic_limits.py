"""What the classic network cannot learn however long it trains: two predictions with one input and two targets."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from math import gcd
from typing import Literal

from dani_model.tokenizers.vocabulary import Tokenized

type Obstacle = Literal["repeats", "order"]


def obstacles(exchanges: Sequence[Tokenized], window: int) -> dict[int, Obstacle]:
    """The rows that it cannot learn, or can only at the cost of another."""
    bags: dict[Hashable, list[int]] = defaultdict(list)
    for row, each in enumerate(exchanges):
        bags[_bag(each.question)].append(row)
    found: dict[int, Obstacle] = {}
    for rows in (rows for rows in bags.values() if len(rows) > 1):
        answers = defaultdict(set)
        for question, reply in (exchanges[row] for row in rows):
            answers[tuple(question)].add(tuple(reply))
        if not set.intersection(*answers.values()):
            found.update(dict.fromkeys(rows, "order"))
    found.update((row, "repeats") for row, each in enumerate(exchanges) if _forks(each.target, window))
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
