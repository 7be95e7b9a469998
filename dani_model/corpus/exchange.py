"""The unit that Dani learns from."""

from typing import NamedTuple


class Exchange(NamedTuple):
    """A question and its reply, both cleaned. Plain text has an empty question."""

    question: str
    answer: str
