"""The exchanges that a user has taught: a text file that they may also edit by hand."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from dani_model.data.examples import Exchange
from dani_model.data.readers.limits import MAX_CHARACTERS, MAX_CONVERSATION, MAX_WORDS
from dani_model.data.remarks import Remark
from dani_model.messages import DaniError
from dani_model.storage.files import locked, reason, shown, write_text
from dani_model.text import clean
from dani_model.tokenizers.roles import Conversation, Role, Turn
from dani_model.tokenizers.words import question_key

FORMAT = "dani-taught"
VERSION = 2  # a file with no preference in it is still version 1, which older copies of Dani can read
MOST_TAUGHT = 2000
MOST_BYTES = 50_000_000

Taught = tuple[Exchange, ...]


class Line(NamedTuple):
    exchange: Exchange
    in_data: list[str] | None  # the data's own answers to the question when it was taught, if they were recorded
    text: str  # as in the file, where the user may have written more


class _Header(msgspec.Struct):
    version: int


class _Record(msgspec.Struct):
    question: str
    answer: str
    in_data: list[str] | None = None
    rejected: str | None = None
    history: list[tuple[Literal["system", "user", "assistant"], str]] = []


def teachable(question: str, answer: str) -> Exchange:
    exchange = Exchange(clean(question), clean(answer))
    if not question_key(exchange.question) or not exchange.answer:
        raise DaniError("To teach Dani, give both a question and an answer.")
    if len(" ".join(exchange).split()) > MAX_WORDS or len(" ".join(exchange)) > MAX_CHARACTERS:
        raise DaniError("That is too long to teach: the limit is {limit} words.", limit=MAX_WORDS)
    return exchange


def preferable(prompt: str, chosen: str, rejected: str, history: Conversation = ()) -> Exchange:
    """A choice between two replies. It is kept and undone as a taught exchange is."""
    if not (clean(prompt) and clean(chosen) and clean(rejected)):
        raise DaniError(Remark.NO_PREFERENCE.value.template)
    exchange, other = teachable(prompt, chosen), teachable(prompt, rejected)
    if exchange == other:
        raise DaniError(Remark.NO_DIFFERENCE.value.template)
    turns = tuple(Turn(role, clean(text)) for role, text in history[-2 * MAX_CONVERSATION :])
    return replace(exchange, history=turns, rejected=other.answer)


def learnt_by(model: str, taught: Taught) -> Taught:
    """A choice between two of a GPT's replies says nothing to the other networks on the same data."""
    return taught if model == "gpt" else tuple(each for each in taught if not each.rejected)


def as_lines(exchanges: Iterable[Exchange]) -> str:
    return "".join(_line(exchange).text + "\n" for exchange in exchanges)


def _line(exchange: Exchange, in_data: list[str] | None = None) -> Line:
    record: dict[str, object] = {**exchange.as_json(), **({} if in_data is None else {"in_data": in_data})}
    if exchange.rejected and exchange.history:
        record["history"] = [(role.name.lower(), text) for role, text in exchange.history]
    return Line(exchange, in_data, json.dumps(record, ensure_ascii=False))


@dataclass(frozen=True)
class TaughtFile:
    """Whatever Dani takes out of it goes to a second file beside it, from which it can be taught again."""

    path: Path

    def read(self) -> Taught:
        """Oldest first. A line that cannot be read is an error, so that no later write can drop it."""
        return tuple(line.exchange for line in self.lines())

    def removed(self) -> Taught:
        """Those that are not taught now, the last to go first."""
        taught = set(self.read())
        return tuple(each for each in dict.fromkeys(reversed(self._removed.read())) if each not in taught)

    def add(
        self,
        *exchanges: Exchange,
        in_data: Mapping[str, list[str]] | None = None,
        key_of: Callable[[str], str] = question_key,
    ) -> Taught:
        """Returns those that were not already the answer in force. A newer answer overrules an older one."""
        added = []
        with self._changing() as lines:
            answers = {
                key_of(line.exchange.question): line.exchange.answer for line in lines if not line.exchange.rejected
            }
            for exchange in exchanges:
                key = key_of(exchange.question)
                if exchange.rejected:
                    if all(line.exchange != exchange for line in lines):
                        lines.append(_line(exchange))
                        added.append(exchange)
                elif answers.get(key) != exchange.answer:
                    answers[key] = exchange.answer
                    lines.append(_line(exchange, None if in_data is None else in_data.get(key, [])))
                    added.append(exchange)
                self._check_count(lines)
        return tuple(added)

    def remove(self, *exchanges: Exchange) -> None:
        """The newest copy of each."""
        with self._changing() as lines:
            for exchange in exchanges:
                del lines[_place(exchange, lines)]

    def replace(self, old: Exchange, new: Exchange) -> None:
        with self._changing() as lines:
            lines[_place(old, lines)] = _line(new)

    def edit(self, editor: Callable[[Path], object]) -> None:
        """Lets another program change the file, with the same way back for what that takes out."""
        try:
            before = self.lines()
        except DaniError:  # the user has come to mend it
            before = []
        try:
            editor(self.path)
        finally:
            with locked(self.path):
                self._keep_removed(before, [])  # all of them, as the file may not be readable now

    @property
    def _removed(self) -> "TaughtFile":
        return TaughtFile(self.path.with_name("removed.jsonl"))

    @contextmanager
    def _changing(self) -> Iterator[list[Line]]:
        with locked(self.path):
            before = self.lines()
            yield (lines := list(before))
            self._keep_removed(before, lines)
            self._write(lines)

    def _keep_removed(self, before: list[Line], after: list[Line]) -> None:
        staying = {line.exchange for line in after}
        if gone := {line.exchange: line for line in before if line.exchange not in staying}:
            earlier = [line for line in self._removed.lines() if line.exchange not in gone]
            self._removed._write([*earlier, *gone.values()][-MOST_TAUGHT:])

    def _write(self, lines: list[Line]) -> None:
        header = json.dumps(
            {"format": FORMAT, "version": VERSION if any(line.exchange.rejected for line in lines) else 1}
        )
        write_text(self.path, "\n".join([header, *(line.text for line in lines), ""]))

    def lines(self) -> list[Line]:
        lines: list[Line] = []
        for number, text in enumerate(self._text().split("\n"), 1):
            try:
                parsed = _parsed(text) if text.strip() else None
            except (DaniError, RecursionError, ValueError, msgspec.ValidationError) as error:
                raise DaniError(
                    "Line {line} of {file} is not a question and an answer. Mend it or delete it.",
                    line=number,
                    file=shown(self.path),
                ) from error
            if isinstance(parsed, Line):
                lines.append(parsed)
                self._check_count(lines)
            elif parsed and parsed.version > VERSION:
                raise DaniError("{file} was saved by a newer Dani. Update Dani to open it.", file=shown(self.path))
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

    def _check_count(self, lines: list[Line]) -> None:
        if len(lines) > MOST_TAUGHT:
            raise DaniError(
                "{file} may hold {limit:,} taught exchanges at most. Put the rest in the data file.",
                file=shown(self.path),
                limit=MOST_TAUGHT,
            )


def _parsed(text: str) -> Line | _Header:
    document = json.loads(text, parse_int=str, parse_float=str)  # a number typed without quotes is text
    if isinstance(document, dict) and document.get("format") == FORMAT:
        return msgspec.convert(document, _Header, strict=False)
    record = msgspec.convert(document, _Record)
    if record.rejected is not None:
        history = tuple(Turn(Role[role.upper()], said) for role, said in record.history)
        return Line(preferable(record.question, record.answer, record.rejected, history), None, text)
    return Line(teachable(record.question, record.answer), record.in_data, text)


def _place(exchange: Exchange, lines: list[Line]) -> int:
    places = [place for place, line in enumerate(lines) if line.exchange == exchange]
    if not places:
        raise DaniError("That exchange is no longer among the taught ones.")
    return places[-1]
