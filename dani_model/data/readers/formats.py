"""Tells a file's format by its content first and its name second, and hands it to that format's reader."""

import re
from pathlib import Path

from dani_model.data.readers import delimited, plain
from dani_model.data.readers.collector import Collector, listed
from dani_model.data.readers.limits import MAX_FILE_BYTES, check_lines, check_size
from dani_model.data.readers.options import FORMATS, Reading, ReadOptions
from dani_model.data.readers.records import read_json
from dani_model.data.readers.source import decode, load
from dani_model.messages import DaniError, Note

_ZIP = b"PK\x03\x04"
_JSON_START = re.compile(r'\s*+(?:\[\s*+)*+(?:\{\s*+"[^"\n]*"\s*:|(?<=[\[\s])"[^"\n]*"\s*,\s*["\d])')
_GUESSES = {
    "prose": Note("It was read as prose, sentence by sentence. --format lines keeps each line whole."),
    "lines": Note(
        "It was read as text, one item a line. --format prose reads sentences, and --format csv reads pairs."
    ),
}


def read_file(path: Path, options: ReadOptions) -> Reading:
    if options.format not in (None, *FORMATS):
        raise DaniError("--format must be one of these: {formats}.", formats=listed(FORMATS))
    if options.max_words is not None and options.max_words < 1:
        raise DaniError("--max-words must be 1 or more.")
    raw, out = load(path), Collector(options.max_words)
    if options.format == "xlsx" or (options.format is None and raw.startswith(_ZIP)):
        from dani_model.data.readers.workbook import read_workbook

        read_workbook(raw, options, out)
        return out.finish("xlsx")

    text = decode(raw, out.notes)
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if options.format == "json" or (options.format is None and _is_json(text, suffix)):
        read_json(text, options, out)
        return out.finish("json")

    check_size(len(raw), MAX_FILE_BYTES)
    check_lines(text)
    format = options.format or _format_of(text, suffix, options)
    if format in _GUESSES and options.format is None:
        out.notes.append(_GUESSES[format])
    if format == "prose":
        plain.read_prose(text, out)
    elif format == "lines":
        plain.read_lines(text, out)
    else:
        delimited.read_delimited(text, options, out, "\t" if format == "tsv" else None)
    return out.finish(format)


def _is_json(text: str, suffix: str) -> bool:
    opens = text[:1000].lstrip().startswith(("{", "["))
    return suffix in (".json", ".jsonl", ".ndjson") or (opens and _JSON_START.match(text[:1000]) is not None)


def _format_of(text: str, suffix: str, options: ReadOptions) -> str:
    if delimited.DECLARATION.match(text):
        return "csv"
    promised = suffix in (".csv", ".tsv", ".xls", ".xlsx") or options.question_column or options.answer_column
    delimiter = delimited.header_delimiter(text, options)
    if delimiter and delimiter != "\t" and (promised or delimited.is_table(text, delimiter)):
        return "csv"
    if delimiter == "\t" or suffix == ".tsv" or delimited.has_tabs_throughout(text):
        return "tsv"
    if promised:
        return "csv"
    return "prose" if plain.looks_like_prose(text) else "lines"
