"""The options under a written question, and which of them is right."""

import re
from collections.abc import Sequence

from dani_model.data.readers.quiz import LETTERED, MARK

_BOX = re.compile(r"[-*] (?=\[[ xX]\] )")
_BULLET = re.compile(r"(?:[-*•]|\d[.)]) ")
_KEY = re.compile(r"[a-hA-H0-8]\)?")
_MOST_OPTIONS = 8


def is_option(line: str) -> bool:
    return bool(_BOX.match(line) or LETTERED.match(MARK.sub("", line).lstrip("- ")))


def opens_question(below: str, body: Sequence[str]) -> bool:
    """Whether a line with no question mark is the next question of a quiz, to judge by the line below it."""
    if len(body) > 2 and _KEY.fullmatch(body[0]):
        return below.isalpha() and bool(_KEY.fullmatch(below))
    return sum(map(is_option, body)) > 1 and bool(re.match(r"\W*[aA]\W", below)) and is_option(below)


def lettered(lines: Sequence[str]) -> tuple[list[str], list[str], str]:
    """The lines above the options, the options, each with its wrapped lines, and any key alone below them."""
    places = [at for at, line in enumerate(lines) if is_option(line)]
    if len(places) < 2:
        return list(lines), [], ""
    end = places[-1] + 1
    while end < len(lines) and lines[end][0].islower() and not _KEY.fullmatch(lines[end]):
        end += 1
    options = [" ".join(lines[at:stop]).lstrip("- ") for at, stop in zip(places, [*places[1:], end], strict=True)]
    return list(lines[: places[0]]), options, lines[end] if end < len(lines) and _KEY.fullmatch(lines[end]) else ""


def unlettered(lines: Sequence[str]) -> tuple[str, list[str]] | None:
    """The key and the options, if these lines could be a quiz's. So could a list, so only a whole file can tell."""
    if not 1 < len(lines) <= _MOST_OPTIONS + 1 or any(line.startswith("```") for line in lines):
        return None
    options = [line[2:].lstrip() for line in lines] if all(map(_BULLET.match, lines)) else list(lines)
    if len(options) > 2:
        for key, others in ((options[0], options[1:]), (options[-1], options[:-1])):
            if (_KEY.fullmatch(key) and key[0].isalpha()) or key in others:
                return key, others
        if _KEY.fullmatch(options[-1]):
            return options[-1], options[:-1]
    marked = [option for option in options if MARK.search(option)]
    heading = options == list(lines) and any(option.endswith("**") for option in marked)  # Bold counts in a list only.
    return ("", options) if len(marked) == 1 and not heading else None
