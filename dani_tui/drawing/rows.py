"""Lists too long to draw whole."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from rich.text import Text


class Rows(Sequence[Text]):
    """Lines that are made only when they are looked at."""

    def __init__(self, count: int, make: Callable[[int], Text]) -> None:
        self._places, self._make = range(count), lru_cache(maxsize=256)(make)

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, index: Any) -> Any:
        places = self._places[index]
        return [*map(self._make, places)] if isinstance(places, range) else self._make(places)


def moved(place: int, count: int, key: str, page: int) -> int:
    """Where a key takes the cursor of a list."""
    step = {"up": -1, "down": 1, "pageup": -page, "pagedown": page}[key]
    return max(0, min(count - 1, place + step))
