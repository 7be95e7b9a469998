"""A note in a model file. It goes by name, so that it reads in today's words and keeps its translation."""

from dani_model.data.remarks import Remark
from dani_model.messages import Note
from dani_model.storage.schema import StoredNote

_BY_TEMPLATE = {remark.value.template: remark for remark in Remark}
_REWORDED = {  # Version 1 stored only the English.
    "The text was read as Windows-1252. If its accents look wrong, save it as UTF-8.": Remark.WINDOWS_1252,
    "It was read as prose, sentence by sentence. --format lines keeps each line whole.": Remark.AS_PROSE,
    "It was read as text, one item a line. --format prose reads sentences, and --format csv reads pairs.": (
        Remark.AS_LINES
    ),
    "Only sheet “{sheet}” was read. --sheet chooses another: {names}.": Remark.ONE_SHEET,
    "Only the messages in “{language}” were read. --data-language chooses among: {languages}.": Remark.ONE_LANGUAGE,
    "No header was found, so the first row is an exchange. If it is a header, give its names to"
    " --question-column and --answer-column.": Remark.NO_HEADER,
    "The exchange is longer than --max-words {words}.": Remark.FILTERED,
    "{count} rare tokens, such as {examples}, are beyond --vocabulary {limit} and count as unknown.": (
        Remark.RARE_TOKENS
    ),
    "{count} questions are cut to --context {limit} tokens.": Remark.QUESTIONS_CUT,
}


def name_of(note: Note) -> str:
    return _BY_TEMPLATE[note.template].name if note.template in _BY_TEMPLATE else ""


def worded(stored: StoredNote, details: dict[str, object]) -> Note:
    """One that has no name, or a name from a later version, keeps the English that was stored with it."""
    remark = Remark.__members__.get(stored.name) or _REWORDED.get(stored.template)
    return remark(**details) if remark else Note(stored.template, **details)
