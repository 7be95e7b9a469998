"""Gathers a file's examples, and keeps account of all that is left out."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from dani_model.data.examples import Document, Example, Exchange, exchanges_in
from dani_model.data.readers.limits import MAX_CHARACTERS, MAX_WORDS, check_rows
from dani_model.data.readers.options import Preference, Preferences, Reading, ReadOptions, Rejected
from dani_model.data.remarks import Remark
from dani_model.messages import DaniError, Note
from dani_model.text import clean, fold
from dani_model.tokenizers.roles import Conversation

_UNITS = {"line": (Remark.LINE, Remark.LINES), "row": (Remark.ROW, Remark.ROWS), "item": (Remark.ITEM, Remark.ITEMS)}


def listed(names: Iterable[object], most: int = 12) -> str:
    """The first few of a user's names or numbers, fit to stand in a message."""
    first = [clean(str(name)[:60]) for name in islice(names, most + 1)]
    return ", ".join(first[:most]) + (", …" if len(first) > most else "")


def find(choice: str, names: Sequence[str]) -> int | None:
    """The position that an option means: a number from 1, else a name, whatever its case and accents."""
    if re.fullmatch(r"[0-9]{1,9}", choice.strip()):
        return int(choice) - 1 if 1 <= int(choice) <= len(names) else None
    if choice in names:
        return names.index(choice)
    wanted = fold(clean(choice))
    return next((index for index, name in enumerate(names) if fold(clean(name[:200])) == wanted), None)


def pick(wanted: str | None, names: Sequence[str]) -> str:
    """The sheet, list or zipped file that the user chose."""
    if not wanted:
        raise DaniError("It holds several sets of data ({names}). Choose one.", names=listed(names), remedy="sheet")
    if (at := names.index(wanted) if wanted in names else find(wanted, names)) is None:
        raise DaniError(
            "It has no sheet “{name}”. Name one of these: {names}.", name=listed([wanted]), names=listed(names)
        )
    return names[at]


class Collector:
    """A place is the number, from 1, of a line, of a sheet's row or of a JSON list's item: `unit` says which."""

    def __init__(self, options: ReadOptions, rejected: Rejected = "skipped") -> None:
        self.options, self.rejected = options, rejected
        self.unit, self.format, self.text = "line", "", ""
        self.notes: list[Note] = []
        self._examples: list[Example] = []
        self._skipped: defaultdict[Remark, list[int]] = defaultdict(list)
        self._seen = 0
        self._max_words = min(options.max_words or MAX_WORDS, MAX_WORDS)

    def add(self, place: int, question: str | None, answer: str, history: Conversation = ()) -> Example | None:
        """Take an example, or note why not. A document has None for a question."""
        if len(question or "") + len(answer) > MAX_CHARACTERS:
            self.skip(place, Remark.TOO_LONG)
            return None
        question, answer = question and clean(question), clean(answer)
        words = (question.count(" ") + 1 if question else 0) + answer.count(" ") + 1
        if not answer or question == "":
            self.skip(place, Remark.NO_QUESTION if answer else Remark.NO_REPLY)
        elif words > self._max_words:
            self.skip(place, Remark.TOO_LONG if words > MAX_WORDS else Remark.FILTERED)
        else:
            self._count()
            self._examples.append(Exchange(question, answer, history) if question else Document(answer))
            return self._examples[-1]
        return None

    def add_sentence(self, place: int, text: str, written: str) -> None:
        """The same for running text. It is clean already, which halves the time that a book takes."""
        if len(text) < 2 * self._max_words:
            self._count()
            self._examples.append(Document(text, written=written))
        elif self.add(place, None, text):
            self._examples[-1] = Document(text, written=written)

    def prefer(self, last: Exchange, rejected: str) -> None:
        """The exchange just taken was chosen over that reply."""
        self._examples[-1] = replace(last, rejected=rejected)

    def skip(self, place: int, reason: Remark) -> None:
        self._count()
        self._skipped[reason].append(place)

    def places(self, numbers: Iterable[int]) -> Note:
        distinct = sorted(set(numbers))
        one, many = _UNITS[self.unit]
        return one(number=str(distinct[0])) if len(distinct) == 1 else many(numbers=listed(distinct, 8))

    def reading(self) -> Reading:
        return Reading(tuple(self._examples), self.format, self._account(bool(self._examples)), self.text)

    def preferences(self) -> Preferences:
        chosen = (each for each in exchanges_in(self._examples) if each.rejected)
        rows = tuple(Preference(each.question, each.answer, each.rejected, each.history) for each in chosen)
        return Preferences(rows, self._account(bool(rows)))

    def _account(self, any_left: bool) -> tuple[Note, ...]:
        limits = {
            Remark.TOO_LONG: {"words": MAX_WORDS, "characters": MAX_CHARACTERS},
            Remark.FILTERED: {"words": self._max_words},
        }
        skips = [
            Remark.SKIPPED(count=len(places), places=self.places(places), reason=reason(**limits.get(reason, {})))
            for reason, places in sorted(self._skipped.items(), key=lambda item: -len(item[1]))
        ]
        if any_left:
            return (*self.notes, *skips)
        if skips:
            raise DaniError("No exchange is left. {skipped}", skipped=skips[0])
        raise DaniError("It holds no exchanges. Add a question with its reply, or some text.")

    def _count(self) -> None:
        self._seen += 1
        check_rows(self._seen, 2 if self.text else 1)  # Sentences are cheaper than exchanges.
