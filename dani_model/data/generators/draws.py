"""Chance that is the same on every system, and the rule that holds things out."""

from collections.abc import Iterable, Sequence
from random import Random
from zlib import crc32

HELD_OUT = ("validation", "test")


class Draws:
    """Built on `random()` alone, the one method whose sequence Python promises to keep."""

    def __init__(self, *seed: object) -> None:
        self.uniform = Random(crc32(" ".join(map(str, seed)).encode())).random

    def chance(self, probability: float) -> bool:
        return self.uniform() < probability

    def between(self, low: int, high: int) -> int:
        """Both included."""
        return low + int(self.uniform() * (high - low + 1))

    def pick[T](self, options: Sequence[T]) -> T:
        return options[int(self.uniform() * len(options))]

    def favour_first[T](self, options: Sequence[T]) -> T:
        """The first option is about three times as likely as the last."""
        place = self.uniform()
        return options[int(place * (1 + place) / 2 * len(options))]

    def shuffled[T](self, options: Iterable[T]) -> list[T]:
        return sorted(options, key=lambda _: self.uniform())


def split_of(key: str, one_in: int = 16) -> str:
    """One key in so many goes to validation and another to test. Only the key decides, so no seed can leak one."""
    place = crc32(key.encode()) % 1009 % one_in
    return HELD_OUT[place] if place < len(HELD_OUT) else "train"
