"""What the user may say about a file, and what comes back from reading it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from dani_model.data.examples import Example, Exchange, exchanges_in
from dani_model.messages import Note
from dani_model.tokenizers.roles import Conversation

FORMATS = ("csv", "tsv", "xlsx", "xls", "ods", "docx", "json", "yaml", "pairs", "whatsapp", "prose", "lines")
_ENDINGS = "csv tsv xlsx xlsm xls ods json jsonl ndjson yaml yml txt md docx qna gift srt vtt gz zip"
SUFFIXES = tuple(f".{ending}" for ending in _ENDINGS.split())
type Rejected = Literal["skipped", "kept", "required"]  # What becomes of a row's rejected reply.


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is left as None is worked out from the file."""

    format: str | None = None
    question_column: str | None = None  # A header, a JSON key, or a number from 1.
    answer_column: str | None = None  # The same, or the person who replies in a WhatsApp chat.
    sheet: str | None = None  # A sheet, one of the lists in a JSON object, or a file in a zip.
    language: str | None = None  # OpenAssistant only.
    max_words: int | None = None  # Question and reply together.
    encoding: str | None = None
    first_option: int | None = None  # The number that a quiz gives its first option: 0 or 1.


@dataclass(frozen=True)
class Reading:
    """A file's examples in order, with a note for all that was left out or decided."""

    examples: tuple[Example, ...]
    format: str
    notes: tuple[Note, ...]
    text: str = ""  # Prose as it runs, with its own line breaks.

    @property
    def exchanges(self) -> tuple[Exchange, ...]:
        return exchanges_in(self.examples)


class Preference(NamedTuple):
    prompt: str
    chosen: str
    rejected: str
    history: Conversation = ()


class Preferences(NamedTuple):
    rows: tuple[Preference, ...]
    notes: tuple[Note, ...]
