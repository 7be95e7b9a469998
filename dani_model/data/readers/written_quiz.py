"""The options under a written question, and which of them is right."""

import re
from collections.abc import Sequence

from dani_model.data.readers.quiz import LETTERED, MARK

_BOX = re.compile(r"[-*] (?=\[[ xX]\] )")
_BULLET = re.compile(r"(?:[-*•]|\d[.)]) ")
_KEY = re.compile(r"[a-hA-H0-8]\)?")
_FIRST = re.compile(r"\W*[aA]\W")
_MOST_OPTIONS = 8
_IN_A_LINE = re.compile(r"\s+(?=\(?[b-hB-H]\) ?\S)")
_OPTIONS = re.compile(r"(?:opciones|options|alternativas|choices)\s?:\s*", re.IGNORECASE)
_KEY_LIST = re.compile(
    r"[#*_ ]*(?:(?:clave|hoja) de )?(?:respuestas(?: correctas)?|soluciones|solucionario|answers|answer key)[:*_ ]*",
    re.IGNORECASE,
)
_KEYS_IN_A_LINE = re.compile(r"(?<![^\s,;])(\d{1,4}) ?[-.):]{0,2} ?([a-hA-H])(?![^\s,;.)])")
_KEY_A_LINE = re.compile(r"(\d{1,4}) ?[-.):]{1,2} ?(.+)")


def key_list(lines: list[str]) -> tuple[list[str], dict[int, str]]:
    """The lines above a last section that answers the questions by number, and its answers."""
    start = next((at for at in reversed(range(len(lines))) if _KEY_LIST.fullmatch(lines[at])), len(lines))
    found: list[tuple[str, str]] = []
    for line in filter(None, lines[start + 1 :]):
        several = _KEYS_IN_A_LINE.findall(line)
        if not (keys := several if len(several) > 1 else _KEY_A_LINE.findall(line)) or not line[0].isdigit():
            return lines, {}
        found += keys
    above = [int(number[1]) for line in lines[:start] if (number := re.match(r"\W*(\d{1,4})\W", line))]
    answers = {int(number): key for number, key in found}
    in_step = len(found) > 1 and sorted(above) == sorted(int(number) for number, _ in found) == sorted(answers)
    return (lines[:start], answers) if in_step else (lines, {})


def one_a_line(lines: Sequence[str]) -> list[str]:
    """Lettered options that share a line are parted."""
    return [part for line in lines for part in (_IN_A_LINE.split(line) if is_option(line) else [line])]


def keyed(lines: Sequence[str], key: str) -> list[str]:
    """The options, if these lines are unlettered ones and the key is a position among them or one's text."""
    options = _without_bullets(lines)
    if options and (label := _OPTIONS.match(options[0])):
        options = [*filter(None, re.split(r"\s*[|;,]\s+", options[0][label.end() :])), *options[1:]]
        return _without_bullets(options)
    is_position = _KEY.fullmatch(key) and (key[0].isalpha() or options != list(lines))
    return options if len(options) > 1 and (is_position or key in (each.strip(".") for each in options)) else []


def _without_bullets(lines: Sequence[str]) -> list[str]:
    return [line[2:].lstrip() for line in lines] if all(map(_BULLET.match, lines)) else list(lines)


def is_option(line: str) -> bool:
    return bool(_BOX.match(line) or LETTERED.match(MARK.sub("", line).lstrip("- ")))


def opens_question(below: str, body: Sequence[str]) -> bool:
    """Whether a line with no question mark is the next question of a quiz, to judge by the line below it."""
    if len(body) > 2 and _KEY.fullmatch(body[0]):
        return below.isalpha() and bool(_KEY.fullmatch(below))
    return bool(_FIRST.match(below)) and is_option(below) and sum(map(is_option, body)) > 1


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
    options = _without_bullets(lines)
    if sorted(line[:2] for line in lines) == ["+ ", *["- "] * (len(lines) - 1)]:
        return min(lines)[2:], [line[2:] for line in lines]
    if len(options) > 2:
        for key, others in ((options[0], options[1:]), (options[-1], options[:-1])):
            if (_KEY.fullmatch(key) and key[0].isalpha()) or key in others:
                return key, others
        if _KEY.fullmatch(options[-1]):
            return options[-1], options[:-1]
    marked = [option for option in options if MARK.search(option)]
    heading = options == list(lines) and any(option.endswith("**") for option in marked)  # Bold counts in a list only.
    return ("", options) if len(marked) == 1 and not heading else None
