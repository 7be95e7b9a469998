"""The exchanges that a user has taught: a text file that they may also edit by hand."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from dani_model.corpus.exchange import Exchange
from dani_model.corpus.readers.limits import MAX_CHARACTERS, MAX_WORDS
from dani_model.messages import DaniError
from dani_model.storage.files import locked, shown, write_text
from dani_model.text import clean
from dani_model.tokenizer import question_key

FORMAT, VERSION = "dani-taught", 1

Taught = tuple[Exchange, ...]


def teachable(question: str, answer: str) -> Exchange:
    exchange = Exchange(clean(question), clean(answer))
    if not question_key(exchange.question) or not exchange.answer:
        raise DaniError("To teach Dani, give both a question with at least one word and an answer.")
    if len(" ".join(exchange).split()) > MAX_WORDS or len(" ".join(exchange)) > MAX_CHARACTERS:
        raise DaniError("That is too long to teach: the limit is {limit} words.", limit=MAX_WORDS)
    return exchange


def as_lines(exchanges: Iterable[Exchange]) -> str:
    return "".join(json.dumps(exchange._asdict(), ensure_ascii=False) + "\n" for exchange in exchanges)


@dataclass(frozen=True)
class TaughtFile:
    path: Path

    def read(self) -> Taught:
        """Oldest first. A line that cannot be read is an error, so that no later write can drop it."""
        if not self.path.exists():
            return ()
        from dani_model.corpus.readers.source import decode, load

        try:
            text = decode(load(self.path), [])
        except DaniError as error:
            raise DaniError("Cannot read {file}. {problem}", file=shown(self.path), problem=error.note) from error
        exchanges = []
        for number, line in enumerate(text.split("\n"), 1):
            if not line.strip():
                continue
            try:
                record = json.loads(line)
                newer = record.get("format") == FORMAT and record["version"] > VERSION
                if record.get("format") != FORMAT:
                    exchanges.append(teachable(str(record["question"]), str(record["answer"])))
            except (AttributeError, DaniError, KeyError, RecursionError, TypeError, ValueError) as error:
                raise DaniError(
                    "Line {line} of {file} is not a question and an answer. Mend it or delete it.",
                    line=number,
                    file=shown(self.path),
                ) from error
            if newer:
                raise DaniError("{file} was saved by a newer Dani. Update Dani to open it.", file=shown(self.path))
        return tuple(exchanges)

    def last(self) -> Exchange:
        if not (taught := self.read()):
            raise DaniError("Nothing has been taught on this corpus, so there is nothing to undo.")
        return taught[-1]

    def add(self, *exchanges: Exchange) -> Taught:
        """Skips any that is already the answer in force. A newer answer overrules an older one, until it is removed."""

        def appended(taught: Taught) -> Taught:
            answers = {question_key(question): answer for question, answer in taught}
            for exchange in exchanges:
                if answers.get(question_key(exchange.question)) != exchange.answer:
                    answers[question_key(exchange.question)] = exchange.answer
                    taught += (exchange,)
            return taught

        return self._change(appended)

    def replace(self, old: Exchange, new: Exchange | None) -> Taught:
        """Changes the newest copy of an exchange, or removes it."""

        def replaced(taught: Taught) -> Taught:
            if old not in taught:
                raise DaniError("That exchange is no longer among the taught ones.")
            place = len(taught) - 1 - taught[::-1].index(old)
            return (*taught[:place], *([new] if new else []), *taught[place + 1 :])

        return self._change(replaced)

    def _change(self, change: Callable[[Taught], Taught]) -> Taught:
        with locked(self.path):
            taught = change(self.read())
            write_text(self.path, json.dumps({"format": FORMAT, "version": VERSION}) + "\n" + as_lines(taught))
        return taught
