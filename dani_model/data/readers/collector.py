"""Gathers a file's exchanges, and keeps account of all that is left out."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

from dani_model.data.examples import Document, Example, Exchange
from dani_model.data.readers.limits import MAX_CHARACTERS, MAX_WORDS, check_rows
from dani_model.data.readers.options import Reading
from dani_model.messages import DaniError, Note
from dani_model.text import clean

NO_QUESTION = Note("There is no question.")
NO_REPLY = Note("There is no reply.")
TOO_LONG = Note(
    "An exchange may have at most {words} words and {characters} characters.",
    words=MAX_WORDS,
    characters=MAX_CHARACTERS,
)


def listed(names: Iterable[object], most: int = 12) -> str:
    """The first few of a user's names or numbers, fit to stand in a message."""
    first = [clean(str(name)[:60]) for name in islice(names, most + 1)]
    return ", ".join(first[:most]) + (", …" if len(first) > most else "")


class Collector:
    """A place is the number, from 1, of a line, of a sheet's row or of a JSON list's item: `unit` says which."""

    def __init__(self, max_words: int | None) -> None:
        self.unit = "line"
        self.notes: list[Note] = []
        self._exchanges: list[Example] = []
        self._skipped: defaultdict[Note, list[int]] = defaultdict(list)
        self._seen = 0
        self._max_words = max_words or MAX_WORDS
        self._filtered = Note("The exchange is longer than --max-words {words}.", words=self._max_words)

    def add(self, place: int, question: str | None, answer: str) -> None:
        """Take an exchange, or note why not. Plain text has None for a question."""
        if len(question or "") + len(answer) > MAX_CHARACTERS:
            self.skip(place, TOO_LONG)
            return
        exchange = Exchange(clean(question or ""), clean(answer))
        words = exchange.question.count(" ") + bool(exchange.question) + exchange.answer.count(" ") + 1
        if not exchange.answer:
            self.skip(place, NO_REPLY)
        elif not exchange.question and question is not None:
            self.skip(place, NO_QUESTION)
        elif words > MAX_WORDS:
            self.skip(place, TOO_LONG)
        elif words > self._max_words:
            self.skip(place, self._filtered)
        else:
            self._count()
            self._exchanges.append(Document(exchange.answer) if question is None else exchange)

    def skip(self, place: int, reason: Note) -> None:
        self._count()
        self._skipped[reason].append(place)

    def places(self, numbers: Iterable[int]) -> Note:
        distinct = sorted(set(numbers))
        shown, one = listed(distinct, 8), len(distinct) == 1
        if self.unit == "row":
            return Note("row {number}", number=shown) if one else Note("rows {numbers}", numbers=shown)
        if self.unit == "item":
            return Note("item {number}", number=shown) if one else Note("items {numbers}", numbers=shown)
        return Note("line {number}", number=shown) if one else Note("lines {numbers}", numbers=shown)

    def finish(self, format: str) -> Reading:
        commonest_first = sorted(self._skipped.items(), key=lambda item: -len(item[1]))
        skips = [
            Note("Skipped {count} ({places}). {reason}", count=len(places), places=self.places(places), reason=reason)
            for reason, places in commonest_first
        ]
        if self._exchanges:
            return Reading(tuple(self._exchanges), format, (*self.notes, *skips))
        if skips:
            raise DaniError("No exchange is left. {skipped}", skipped=skips[0])
        raise DaniError("It holds no exchanges. Add a question with its reply, or some text.")

    def _count(self) -> None:
        self._seen += 1
        check_rows(self._seen)
