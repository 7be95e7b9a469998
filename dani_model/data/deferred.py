"""Examples that are not read until they are needed, so that a model of a large corpus gives its first answer soon."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from dani_model.data.examples import Example


@dataclass(frozen=True, eq=False)
class Deferred(Sequence[Example]):
    first: tuple[Example, ...]  # at hand
    length: int
    read_rest: Callable[[], tuple[Example, ...]]

    @cached_property
    def _all(self) -> tuple[Example, ...]:
        return self.first + self.read_rest()

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[Example]:
        yield from self.first
        yield from self._all[len(self.first) :]

    def __getitem__(self, index: Any) -> Any:
        rows = range(self.length)[index]
        if isinstance(rows, int):
            return (self.first if rows < len(self.first) else self._all)[rows]
        at_hand = rows.step > 0 and rows.stop <= len(self.first)
        return self.first[rows.start : rows.stop : rows.step] if at_hand else self._all[index]
