"""A quiz's key, be it an index, a letter or a flag, becomes the text of the option that it points to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from dani_model.data.readers import headers
from dani_model.data.readers.collector import listed
from dani_model.data.readers.records import Record, text_of
from dani_model.messages import DaniError

LETTERED = re.compile(r"\(?([a-hA-H])(?:\)|\.[-)]|[.:]\s|\s?- )\s*(?=\S)")
MARK = re.compile(r"^\s*(?:\*(?=[^*]+$)|\[[xX]\])|[✓✔✅]\ufe0f?|(?<=\s)\*$|[(\[](?i:correct[ao]?)[)\]]")
_YES, _NO = {"true", "1", "si", "yes", "verdadero", "x"}, {"false", "0", "no", "falso", ""}
_LABELS = ("id", "label", "letra", "letter", "key", "clave")


@dataclass(frozen=True)
class Quiz:
    options: list[str]
    labels: dict[str, int]  # What a key may call each option.
    keys: list[str]

    def numbers(self) -> list[int]:
        return [int(key) for key in self.keys if re.fullmatch("[0-9]{1,2}", key) and int(key) <= len(self.options)]

    def is_spelt_out(self) -> bool:
        return all(key in self.options for key in self.keys)

    def reply(self, first: int) -> str:
        """Empty if a key points to no option."""
        found = []
        for key in self.keys:
            lettered = LETTERED.match(key)
            at = self.labels.get(lettered[1].lower() if lettered else headers.plain(key))
            if at is None and re.fullmatch("-?[0-9]{1,2}|[a-hA-H]", key):
                at = int(key) - first if not key.isalpha() else -1
            found.append(key if at is None else self.options[at] if 0 <= at < len(self.options) else "")
        return ", ".join(found) if all(found) else ""


def flagged(options: Any) -> list[bool] | None:
    """Which options say of themselves that they are right, as in {"text": …, "correct": true}."""
    if not isinstance(options, list) or not all(isinstance(each, dict) for each in options):
        return None
    flags = [
        [headers.plain(text_of(value)) for key, value in each.items() if headers.RIGHT.fullmatch(headers.plain(key))]
        for each in options
    ]
    said = {flag for each in flags for flag in each}
    return [bool(_YES & {*each}) for each in flags] if said and said <= _YES | _NO else None


def quiz_of(record: Record) -> Quiz | None:
    columns, values = record.columns, record.values
    key, names = values[columns.answer], []
    given = values[columns.options[0]] if columns.options else key
    if len(columns.options) > 1:
        names, given = [columns.names[at] for at in columns.options], [values[at] for at in columns.options]
    elif isinstance(given, str) and columns.options:
        if not headers.plain(columns.names[columns.options[0]]).endswith("s"):  # A row for each option, with its flag.
            flag = headers.plain(text_of(key))
            return Quiz([given], {}, [given] * (flag in _YES)) if flag in _YES | _NO else None
        separator = next((mark for mark in ("|", "\n", ";", '",', "',") if mark in given), ",")
        given = [part.strip(" \"'") for part in given.strip("[]").split(separator)]
    if isinstance(given, dict) and isinstance(given.get("text"), list) and isinstance(given.get("label"), list):
        given = dict(zip(map(text_of, given["label"]), given["text"], strict=False))
    if isinstance(given, dict) and {text_of(flag).lower() for flag in given.values()} == {"true", "false"}:
        given = [{"text": text, "correct": flag} for text, flag in given.items()] if key is given else given
    if isinstance(given, dict):
        names, given = list(given), list(given.values())
    flags = flagged(given)
    if not isinstance(given, list) or not (columns.options or flags):
        return None
    options = [_text(each).strip() for each in given]
    if flags or not key or columns.options == (columns.answer,):
        flags = flags or [bool(MARK.search(option)) for option in options]
        options = _unlettered([MARK.sub("", option).strip() for option in options])
        return Quiz(options, {}, [option for option, flag in zip(options, flags, strict=True) if flag])
    names = names or [
        next((text_of(each[k]) for k in _LABELS if k in each), "") for each in given if type(each) is dict
    ]
    labels = {letter: at for at, letter in enumerate("abcdefgh"[: len(options)])}
    for at, name in [*enumerate(f"opcion {letter}" for letter in labels), *enumerate(map(headers.plain, names))]:
        short = headers.OPTION.fullmatch(name)
        labels |= {name: at, short[1] if short else name: at}
    keys = [text_of(each).strip() for each in (key if isinstance(key, list) else [key])]
    if keys[0] not in options and re.fullmatch(r"\w([,;] ?\w)+", keys[0]):
        keys = re.findall(r"\w", keys[0])
    return Quiz(_unlettered(options), {name: at for name, at in labels.items() if name}, keys)


def _text(option: Any) -> str:
    if not isinstance(option, dict):
        return text_of(option)
    rest = [value for key, value in option.items() if not headers.RIGHT.fullmatch(headers.plain(key)) and key != "id"]
    texts = [value for key, value in option.items() if re.search("op[ct]i|resp|answ|text", key) and value in rest]
    return text_of(option) or max((each for each in texts or rest if isinstance(each, str)), key=len, default="")


def _unlettered(options: list[str]) -> list[str]:
    marks = [LETTERED.match(option) for option in options]
    in_order = len(marks) > 1 and all(mark and mark[1].lower() == chr(97 + at) for at, mark in enumerate(marks))
    return [LETTERED.sub("", option, count=1) for option in options] if in_order else options


def replies(quizzes: Sequence[Quiz], first: int | None) -> list[str]:
    """The whole file decides whether "2" is an option's text or its position, and what the first position is."""
    positions = [quiz for quiz in quizzes if not quiz.is_spelt_out() and (quiz.numbers() or len(quiz.keys[0]) == 1)]
    texts = [quiz for quiz in quizzes if quiz.is_spelt_out() and not quiz.numbers() and quiz.keys]
    by_position = len(positions) > len(texts) or (first is not None and not texts)
    spelt = [quiz.is_spelt_out() and not (by_position and quiz.labels) for quiz in quizzes]
    pointing = [quiz for quiz, is_text in zip(quizzes, spelt, strict=True) if not is_text]
    numbers = [(number, quiz) for quiz in pointing for number in quiz.numbers()]
    zero = any(number == 0 and "0" not in quiz.labels for number, quiz in numbers)
    last = any(number == len(quiz.options) for number, quiz in numbers)
    if first is None and zero == last and any(str(number) not in quiz.labels for number, quiz in numbers):
        raise DaniError(
            "It is unclear whether the quiz counts its options from 0 or from 1: the answer {number} could be"
            " “{later}” or “{earlier}”. Say which number is the first.",
            remedy="first_option",
            **_doubt(numbers),
        )
    if zero or first is not None:  # Then a key counts, whatever number the option's header has.
        for quiz in pointing:
            for label in [label for label in quiz.labels if label.isdigit()]:
                del quiz.labels[label]
    first = int(not zero) if first is None else first
    return [", ".join(q.keys) if is_text else q.reply(first) for q, is_text in zip(quizzes, spelt, strict=True)]


def _doubt(numbers: list[tuple[int, Quiz]]) -> dict[str, object]:
    number, quiz = max(numbers, key=lambda pair: 0 < pair[0] < len(pair[1].options))
    earlier, later = (listed([text]) for text in ["", *quiz.options, ""][number : number + 2])
    return {"number": number, "earlier": earlier, "later": later}
