"""What the user may say about a file, and what comes back from reading it."""

from dataclasses import dataclass

from dani_model.data.examples import Example, Exchange, exchanges_in
from dani_model.messages import Note

FORMATS = ("csv", "tsv", "xlsx", "json", "prose", "lines")
SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".json", ".jsonl", ".ndjson", ".txt", ".md", ".gz")


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is left as None is worked out from the file."""

    format: str | None = None
    question_column: str | None = None  # A header, a JSON key, or a number from 1.
    answer_column: str | None = None
    sheet: str | None = None  # A sheet, or one of the lists in a JSON object.
    language: str | None = None  # OpenAssistant only.
    max_words: int | None = None  # Question and reply together.


@dataclass(frozen=True)
class Reading:
    """A file's exchanges in order, with a note for all that was left out or decided."""

    examples: tuple[Example, ...]
    format: str
    notes: tuple[Note, ...]

    @property
    def exchanges(self) -> tuple[Exchange, ...]:
        return exchanges_in(self.examples)
