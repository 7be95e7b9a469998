"""The many ways to say one thing, written as patterns: `(dime|di) mi nombre( ya|)` stands for four wordings."""

import re
import tomllib
from functools import cache
from typing import Any

from dani_model.data.generators.draws import Draws, split_of
from dani_model.data.resources import DATA

_INNERMOST_CHOICE = re.compile(r"\(([^()]*)\)")


@cache
def parts(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))


def text_of(value: object) -> str:
    """All the text in a table of parts."""
    if isinstance(value, dict):
        value = list(value.values())
    return " ".join(map(text_of, value)) if isinstance(value, list) else str(value)


@cache
def listed(text: str) -> list[str]:
    """The items of a list written with commas between them."""
    return [" ".join(item.split()) for item in text.split(",") if item.strip()]


def expand(pattern: str) -> list[str]:
    """Every wording of a pattern, beginning with the one that takes the first of each choice."""
    choice = _INNERMOST_CHOICE.search(pattern)
    if not choice:
        return [pattern]
    before, after = pattern[: choice.start()], pattern[choice.end() :]
    return list(dict.fromkeys(each for option in choice[1].split("|") for each in expand(before + option + after)))


@cache
def wordings(patterns: str, split: str | None = None) -> list[list[str]]:
    """The wordings of each line: all, or those of one split. A line's first is its plainest, and is trained on."""
    lines = [expand(line) for line in patterns.strip().splitlines()]
    if split is None:
        return lines
    plainest = {line[0] for line in lines}
    kept = ([each for each in line if ("train" if each in plainest else split_of(each)) == split] for line in lines)
    return [line for line in kept if line] or wordings(patterns, "train")


def word(draws: Draws, patterns: str, split: str | None = None) -> str:
    """One way to put it. The line is drawn first, so that one with many choices does not drown the rest."""
    return draws.pick(draws.favour_first(wordings(patterns, split)))
