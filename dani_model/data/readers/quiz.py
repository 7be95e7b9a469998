"""A quiz's key, be it an index, a letter or a flag, becomes the text of the option that it points to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from dani_model.data.readers.collector import listed
from dani_model.data.readers.headers import OPTION, RIGHT, plain
from dani_model.data.readers.records import Record, text_of
from dani_model.messages import DaniError

LETTERED = re.compile(r"\(?([a-hA-H])(?:\)|\.[-)]|[.:]\s|\s?- )\s*(?=\S)")
MARK = re.compile(  # On the right option: a star at either end, bold, a tick, or a word in brackets.
    r"^\s*(?:\*(?=[^*]+$)|\[[xX]\])|(?<!\S)\*\*(?=[^*]+\*\*$)|(?<=[^*])\*\*?$|[✓✔✅]\ufe0f?"
    r"|[(\[](?i:(?:respuesta |opción )?correct[ao]?(?: answer)?)[)\]]"
)
_YES, _NO = {"true", "1", "si", "yes", "verdadero", "x"}, {"false", "0", "no", "falso", ""}
_LABELS = ("id", "label", "letra", "letter", "key", "clave")
_NOT_OPTIONS = re.compile("tag|etiqueta|key|clave|categor|tema|topic|incorrect|wrong|pregunta|question")
_POINTS = re.compile("punt|point|score|fraction|nota|grade")
_NO_KEY = re.compile(r"\b(id|n|num\w*)\b|nivel|level|diff?icult|prior|orde|punt|point|score|categor|tema|tipo|type")


@dataclass(frozen=True)
class Quiz:
    options: list[str]
    keys: list[str]
    labels: dict[str, int]  # What a key may call each option. There are none where the keys are surely texts.

    def numbers(self) -> list[int]:
        return [int(key) for key in self.keys if re.fullmatch("[0-9]{1,2}", key) and int(key) <= len(self.options)]

    def reply(self, first: int, counting: bool) -> str:
        """Empty if a key points to no option. With `counting`, a number is a position, whatever the labels say."""
        found = []
        for key in self.keys:
            lettered = LETTERED.match(key)
            at = None if counting and key.isdigit() else self.labels.get(plain(lettered[1] if lettered else key))
            if at is None and re.fullmatch("-?[0-9]{1,2}|[a-hA-H]", key):
                at = -1 if key.isalpha() else int(key) - first
            text = "" if re.fullmatch("(?i)n/?a|nan|null|none|[-?]", key) else key
            found.append(text if at is None else self.options[at] if 0 <= at < len(self.options) else "")
        return ", ".join(found) if all(found) else ""


def replies(quizzes: Sequence[Quiz], first: int | None) -> list[str]:
    """The whole file decides whether "2" is an option's text or its position, and what the first position is."""
    spelt = [not quiz.labels or {*quiz.keys} <= {*quiz.options} for quiz in quizzes]
    positions = sum(not is_text and bool(quiz.numbers()) for quiz, is_text in zip(quizzes, spelt, strict=True))
    words = sum(not quiz.numbers() and not re.fullmatch("[a-hA-H]|", "".join(quiz.keys)) for quiz in quizzes)
    by_position = positions > 2 * words or (first is not None and not words)
    for at, quiz in enumerate(quizzes):
        if quiz.labels and "".join(quiz.keys).isdigit() and any(map(str.isdigit, quiz.options)):
            spelt[at] = not by_position
    pointing = [quiz for quiz, is_text in zip(quizzes, spelt, strict=True) if not is_text]
    numbers = [(number, quiz) for quiz in pointing for number in quiz.numbers()]
    zero = any(number == 0 and "0" not in quiz.labels for number, quiz in numbers)
    last = any(number == len(quiz.options) for number, quiz in numbers)
    if first is None and zero == last and any(str(number) not in quiz.labels for number, quiz in numbers):
        number, quiz = max(numbers, key=lambda pair: 0 < pair[0] < len(pair[1].options))
        earlier, later = (listed([text]) for text in ["", *quiz.options, ""][number : number + 2])
        raise DaniError(
            "It is unclear whether the quiz counts its options from 0 or from 1: the answer {number} could be"
            " “{later}” or “{earlier}”. Say which number is the first.",
            number=number,
            earlier=earlier,
            later=later,
            remedy="first_option",
        )
    counting, first = zero or first is not None, int(not zero) if first is None else first
    return [
        ", ".join(q.keys) if is_text else q.reply(first, counting) for q, is_text in zip(quizzes, spelt, strict=True)
    ]


def flagged(options: Any) -> list[bool] | None:
    """Which options say of themselves that they are right, as in {"text": …, "correct": true}."""
    options = _scored(options)
    if not isinstance(options, list) or not all(isinstance(each, dict) for each in options):
        return None
    flags = [{plain(text_of(value)) for key, value in each.items() if RIGHT.fullmatch(plain(key))} for each in options]
    return [bool(each & _YES) for each in flags] if any(flags) and set().union(*flags) <= _YES | _NO else None


def _scored(options: Any) -> Any:
    """Options that are each a text and a flag or points, under any name or none, in the usual form."""
    if not isinstance(options, list) or not 1 < len(options) <= 8:
        return options
    if not all(isinstance(each, list | dict) and len(each) == 2 for each in options):
        return options
    counts_points = isinstance(options[0], list) or _POINTS.search(plain(list(options[0])[1]))
    texts, scores = zip(*(each.values() if isinstance(each, dict) else each for each in options), strict=True)
    right = [score for score in map(text_of, scores) if score.lower() not in ("false", "0", "0.0")]
    if len(right) != 1 or not re.fullmatch(r"(?i:true)|[\d.]+" if counts_points else "(?i:true)", right[0]):
        return options
    return [{"text": text, "correct": text_of(score) == right[0]} for text, score in zip(texts, scores, strict=True)]


def unnamed_key(records: Sequence[Record]) -> str | None:
    """A field that could point into each record's list of replies, where the first would be learnt in its stead."""
    columns = records[0].columns
    if len(records) < 2 or any(each.columns != columns for each in records):
        return None
    lists = [each.values[columns.answer] for each in records]
    if not all(isinstance(each, list) and len(each) > 1 for each in lists):
        return None
    for at, name in enumerate(columns.names):
        keys = [text_of(each.values[at]) for each in records]
        if (
            all(re.fullmatch("[0-5a-eA-E]", key) for key in keys)
            and len({*keys}) > 1
            and not _NO_KEY.search(plain(name))
        ):
            return name
    return None


def quiz_of(record: Record) -> Quiz | None:
    key = record.values[record.columns.answer]
    names, given = _options_of(record)
    if isinstance(given, str):  # A row for each option, with its flag.
        return Quiz([given], [given] * (flag in _YES), {}) if (flag := plain(text_of(key))) in _YES | _NO else None
    given, is_key = _scored(given), given is key
    flags = flagged(given)
    if not isinstance(given, list) or not given or (is_key and not (flags or record.columns.options)):
        return None
    options = [_text(each).strip() for each in given]
    if flags or key in (None, "") or record.columns.options == (record.columns.answer,):
        flags = flags or [bool(MARK.search(option)) for option in options]
        options = _unlettered([MARK.sub("", option).strip() for option in options])
        return Quiz(options, [option for option, flag in zip(options, flags, strict=True) if flag], {})
    labels = {prefix + letter: at for at, letter in enumerate("abcdefgh"[: len(options)]) for prefix in ("", "opcion ")}
    labels |= {
        "true" if plain(each) in _YES else "false": at for at, each in enumerate(options) if plain(each) in _YES | _NO
    }
    for at, name in enumerate(map(plain, names or map(_label, given))):
        short = OPTION.fullmatch(name)
        labels |= {name: at, short[1] if short else name: at} if name else {}
    keys = [text_of(each).strip() for each in (key if isinstance(key, list) else [key])]
    keys = [each if each in options else re.sub(r"^([0-9]+)\.0$", r"\1", each) for each in keys]  # As pandas writes.
    if len(keys) == 1 and keys[0] not in options and re.fullmatch(r"\w([,;] ?\w)+", keys[0]):
        keys = re.findall(r"\w", keys[0])
    return Quiz(_unlettered(options), keys, labels)


def _options_of(record: Record) -> tuple[list[str], Any]:
    """Their names, if they have any, and the options."""
    _, values, columns = record
    key = values[columns.answer]
    if len(columns.options) > 1:
        return [columns.names[at] for at in columns.options], [values[at] for at in columns.options]
    if not columns.options:  # Then a key of one character points into any list beside it.
        beside = (
            each for name, each in zip(columns.names, values, strict=False) if not _NOT_OPTIONS.search(plain(name))
        )
        lists = [each for each in beside if isinstance(each, list) and each is not values[(*columns.question, 0)[0]]]
        return [], key if not isinstance(key, str) else lists[0] if len(lists) == 1 and len(lists[0]) > 1 else None
    match given := values[columns.options[0]]:
        case str() if plain(columns.names[columns.options[0]]).endswith("s"):
            separator = next((mark for mark in ("|", "\n", ";", '",', "',") if mark in given), ",")
            return [], [part.strip(" \"'") for part in given.strip("[]").split(separator) if separator in given]
        case {"text": list(texts), "label": list(labels)} if len(texts) == len(labels):
            return list(map(text_of, labels)), texts
        case dict() if given is key:
            return [], [{"text": text, "correct": flag} for text, flag in given.items()]
        case dict():
            return list(given), list(given.values())
    return [], given


def _label(option: Any) -> str:
    return next((text_of(option[key]) for key in _LABELS if key in option), "") if isinstance(option, dict) else ""


def _text(option: Any) -> str:
    if not isinstance(option, dict):
        return text_of(option)
    rest = {key: each for key, each in option.items() if isinstance(each, str) and not RIGHT.fullmatch(plain(key))}
    texts = [each for key, each in rest.items() if re.search("op[ct]i|resp|answ|text", plain(key))]
    return text_of(option) or max(texts or [each for key, each in rest.items() if key != "id"], key=len, default="")


def _unlettered(options: list[str]) -> list[str]:
    marks = [LETTERED.match(option) for option in options]
    in_order = len(marks) > 1 and all(mark and mark[1].lower() == chr(97 + at) for at, mark in enumerate(marks))
    return [LETTERED.sub("", option, count=1) for option in options] if in_order else options
