"""Values out of a lesson's TOML. Each knows its place in the file, so that a mistake can name it."""

import math
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from dani_model.messages import DaniError, Note
from dani_model.text import clean

MOST_ITEMS = 100
MOST_CHARACTERS = 2000


@dataclass(frozen=True)
class Place:
    file: str
    step: int | None = None  # from 1
    path: tuple[str, ...] = ()

    def within(self, name: str) -> "Place":
        return Place(self.file, self.step, (*self.path, clean(name)[:40]))

    def mistake(self, problem: Note) -> "Mistake":
        file, field = self.file, ".".join(self.path)
        step = Note("step {number}", number=self.step) if self.step else ""
        if step and field:
            return Mistake(
                Note("{file}, {step}, {field}: {problem}", file=file, step=step, field=field, problem=problem)
            )
        if step or field:
            return Mistake(Note("{file}, {place}: {problem}", file=file, place=step or field, problem=problem))
        return Mistake(Note("{file}: {problem}", file=file, problem=problem))

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Gives this place to any error that has none yet."""
        try:
            yield
        except Mistake:
            raise
        except DaniError as error:
            raise self.mistake(error.note) from error


class Mistake(DaniError):
    """An error that names its place."""

    def __init__(self, note: Note) -> None:
        super().__init__(note.template, **note.details)


@dataclass(frozen=True)
class Field:
    value: Any  # None when it was left out
    place: Place

    def __bool__(self) -> bool:
        return self.value is not None

    def __getitem__(self, name: str) -> "Field":
        return Field(self.value.get(name) if self else None, self.place.within(name))

    def require(self, sound: object, problem: Note) -> None:
        if not sound:
            raise self.place.mistake(problem if self else Note("It is missing. Add it."))

    def table(self, allowed: Collection[str] | None = None) -> dict[str, "Field"]:
        """Empty when it was left out."""
        if not self:
            return {}
        self.require(isinstance(self.value, dict), Note("It must be a table, as in {{ name = value }}."))
        self._require_few()
        for name in self.value:
            if allowed is not None and name not in allowed:
                raise self[name].place.mistake(Note("There is no such field. Use: {names}.", names=", ".join(allowed)))
        return {name: self[name] for name in self.value}

    def items(self) -> list["Field"]:
        """A single value counts as a list of one."""
        if not isinstance(self.value, list):
            return [self] if self else []
        self._require_few()
        return [Field(value, self.place.within(str(number))) for number, value in enumerate(self.value, 1)]

    def _require_few(self) -> None:
        self.require(len(self.value) <= MOST_ITEMS, Note("It can have at most {most} items.", most=MOST_ITEMS))

    def lines(self) -> str:
        self.require(isinstance(self.value, str) and clean(self.value), Note("It must be some text, in quotes."))
        self.require(
            len(self.value) <= MOST_CHARACTERS, Note("It can have at most {most:,} characters.", most=MOST_CHARACTERS)
        )
        return "\n".join(map(clean, self.value.splitlines())).strip()

    def text(self) -> str:
        return clean(self.lines())

    def word(self, allowed: Collection[str]) -> str:
        sound = isinstance(self.value, str) and self.value in allowed
        self.require(sound, Note("It must be one of these: {names}.", names=", ".join(allowed)))
        return str(self.value)

    def whole(self, most: int = 1000) -> int:
        sound = type(self.value) is int and 1 <= self.value <= most
        self.require(sound, Note("It must be a whole number from 1 to {most}.", most=most))
        return int(self.value)

    def number(self, least: float) -> float:
        sound = type(self.value) in (int, float) and least <= self.value <= 1e6 and math.isfinite(self.value)
        self.require(sound, Note("It must be a number from {least:g} to a million.", least=least))
        return float(self.value)

    def flag(self) -> bool:
        self.require(isinstance(self.value, bool), Note("It must be true or false."))
        return bool(self.value)
