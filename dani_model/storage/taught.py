"""The exchanges that a user has taught: a text file that they may also edit by hand."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dani_model.data.examples import Exchange
from dani_model.data.readers.limits import MAX_CHARACTERS, MAX_WORDS
from dani_model.messages import DaniError
from dani_model.storage.files import locked, reason, shown, write_text
from dani_model.text import clean
from dani_model.tokenizers.words import question_key

FORMAT, VERSION = "dani-taught", 1
MOST_TAUGHT = 2000
MOST_BYTES = 50_000_000

Taught = tuple[Exchange, ...]
_Lines = list[tuple[Exchange, str]]  # each exchange beside its line, in which the user may have written more


def teachable(question: str, answer: str) -> Exchange:
    exchange = Exchange(clean(question), clean(answer))
    if not question_key(exchange.question) or not exchange.answer:
        raise DaniError("To teach Dani, give both a question with at least one word and an answer.")
    if len(" ".join(exchange).split()) > MAX_WORDS or len(" ".join(exchange)) > MAX_CHARACTERS:
        raise DaniError("That is too long to teach: the limit is {limit} words.", limit=MAX_WORDS)
    return exchange


def as_lines(exchanges: Iterable[Exchange]) -> str:
    return "".join(_line(exchange) + "\n" for exchange in exchanges)


def _line(exchange: Exchange) -> str:
    return json.dumps(exchange.as_json(), ensure_ascii=False)


def _exchange(record: Any) -> Exchange:
    question, answer = record["question"], record["answer"]
    if not (isinstance(question, str) and isinstance(answer, str)):
        raise TypeError("not text")
    return teachable(question, answer)


@dataclass(frozen=True)
class TaughtFile:
    path: Path

    def read(self) -> Taught:
        """Oldest first. A line that cannot be read is an error, so that no later write can drop it."""
        return tuple(exchange for exchange, _ in self._lines())

    def last(self) -> Exchange:
        if not (taught := self.read()):
            raise DaniError("Nothing has been taught on this corpus, so there is nothing to undo.")
        return taught[-1]

    def add(self, *exchanges: Exchange) -> Taught:
        """Skips any that is already the answer in force. A newer answer overrules an older one, until it is removed."""

        def append(lines: _Lines) -> None:
            answers = {question_key(question): answer for (question, answer), _ in lines}
            for exchange in exchanges:
                if answers.get(question_key(exchange.question)) != exchange.answer:
                    answers[question_key(exchange.question)] = exchange.answer
                    lines.append((exchange, _line(exchange)))
                    self._check_count(lines)

        return self._change(append)

    def replace(self, old: Exchange, new: Exchange | None) -> Taught:
        """Changes the newest copy of an exchange, or removes it."""

        def replace(lines: _Lines) -> None:
            places = [place for place, (exchange, _) in enumerate(lines) if exchange == old]
            if not places:
                raise DaniError("That exchange is no longer among the taught ones.")
            lines[places[-1] : places[-1] + 1] = [(new, _line(new))] if new else []

        return self._change(replace)

    def _change(self, change: Callable[[_Lines], None]) -> Taught:
        with locked(self.path):
            lines = self._lines()
            change(lines)
            header = json.dumps({"format": FORMAT, "version": VERSION})
            write_text(self.path, "\n".join([header, *(line for _, line in lines), ""]))
        return tuple(exchange for exchange, _ in lines)

    def _lines(self) -> _Lines:
        lines: _Lines = []
        for number, line in enumerate(self._text().split("\n"), 1):
            if not line.strip():
                continue
            try:
                record = json.loads(line, parse_int=str, parse_float=str)  # a number typed without quotes is text
                version = int(record["version"]) if record.get("format") == FORMAT else None
                if version is None:
                    lines.append((_exchange(record), line))
            except (
                ArithmeticError,
                AttributeError,
                DaniError,
                KeyError,
                RecursionError,
                TypeError,
                ValueError,
            ) as error:
                raise DaniError(
                    "Line {line} of {file} is not a question and an answer. Mend it or delete it.",
                    line=number,
                    file=shown(self.path),
                ) from error
            if version and version > VERSION:
                raise DaniError("{file} was saved by a newer Dani. Update Dani to open it.", file=shown(self.path))
            self._check_count(lines)
        return lines

    def _text(self) -> str:
        """No other encoding is guessed at: the next write would make a wrong guess permanent."""
        file = shown(self.path)
        try:
            if self.path.stat().st_size > MOST_BYTES:
                raise DaniError("{file} is too large to be a file of taught exchanges.", file=file)
            return self.path.read_text("utf-8-sig")
        except (FileNotFoundError, NotADirectoryError):
            return ""
        except OSError as error:
            raise DaniError("Cannot open {file}: {reason}.", file=file, reason=reason(error)) from error
        except UnicodeDecodeError as error:
            raise DaniError("{file} is not UTF-8 text. Save it again as UTF-8.", file=file) from error

    def _check_count(self, lines: _Lines) -> None:
        if len(lines) > MOST_TAUGHT:
            raise DaniError(
                "{file} may hold {limit:,} taught exchanges at most. Put the rest in the data file.",
                file=shown(self.path),
                limit=MOST_TAUGHT,
            )
