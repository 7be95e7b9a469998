"""Tells a file's format by its content first and its name second, and hands it to that format's parser."""

import gc
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from dani_model.data.readers import cards, chat_exports, delimited, gift, plain, syntax, written
from dani_model.data.readers.collector import Collector, listed
from dani_model.data.readers.gathering import gather
from dani_model.data.readers.limits import MAX_FILE_BYTES, check_lines, check_size
from dani_model.data.readers.loading import OLD_OFFICE, ZIP, decode, load
from dani_model.data.readers.nested import nested
from dani_model.data.readers.options import FORMATS, ReadOptions, Rejected
from dani_model.data.readers.records import Record
from dani_model.data.readers.table import table
from dani_model.data.remarks import Remark
from dani_model.messages import DaniError
from dani_model.text import spaced

_JSON_START = re.compile(r'\s*+(?=[{\[])(?:\[\s*+)*+(?:\{\s*+"[^"\n]*"\s*:|(?<=[\[\s])"[^"\n]*"\s*,\s*["\d])')
_CHATTERBOT = re.compile(r"^conversations:\s*\n\s*- +- ", re.MULTILINE)
_BY_SUFFIX = {".json": "json", ".jsonl": "json", ".ndjson": "json", ".yml": "yaml", ".yaml": "yaml"}
_BY_SUFFIX |= {".gift": "pairs", ".qna": "pairs", ".srt": "prose", ".vtt": "prose"}
_LOG_LEVELS = {f"{level}:" for level in ("DEBUG", "INFO", "WARN", "WARNING", "ERROR")}
_OFFICE = ("xlsx", "xls", "ods", "docx")


@contextmanager
def collect(path: Path, options: ReadOptions, rejected: Rejected) -> Iterator[Collector]:
    """All that the file holds. Any error, here or in the caller's block, names the file."""
    collecting = gc.isenabled()
    gc.disable()  # Rows hold no cycles, and looking for some takes a quarter of the time.
    try:
        if options.format not in (None, *FORMATS):
            raise DaniError("The format must be one of these: {formats}.", formats=listed(FORMATS), remedy="format")
        if options.max_words is not None and options.max_words < 1:
            raise DaniError("The most words must be 1 or more.", remedy="max_words")
        if options.first_option not in (None, 0, 1):
            raise DaniError("The first option must be 0 or 1.", remedy="first_option")
        out = Collector(options, rejected)
        gather(_parse(path, out), out)
        yield out
    except DaniError as error:
        raise DaniError("Cannot read {file}. {problem}", file=spaced(str(path)), problem=error.note) from error
    finally:
        if collecting:
            gc.enable()


def _parse(path: Path, out: Collector) -> Iterable[Record]:
    options = out.options
    raw, suffix = load(path, options.sheet, out.notes)
    if raw.startswith((ZIP, OLD_OFFICE)) or options.format in _OFFICE:
        from dani_model.data.readers.office import office

        content = office(raw, out)
        if not isinstance(content, str):
            return table(content, out)
        text, suffix = content, ".docx"
    else:
        text = decode(raw, out.notes, options.encoding)
    head = text[:20_000]
    chosen = None if options.format in _OFFICE else options.format
    out.format = chosen or ("json" if _JSON_START.match(head[:1000]) else _BY_SUFFIX.get(suffix, ""))
    if out.format in ("json", "yaml") or (not out.format and _CHATTERBOT.search(head)):
        out.format = out.format or "yaml"
        return nested(syntax.from_json(text) if out.format == "json" else syntax.from_yaml(text), out)

    check_size(len(text if suffix == ".docx" else raw), MAX_FILE_BYTES)
    check_lines(text)
    if out.format == "whatsapp" or (not out.format and _is_whatsapp(head)):
        out.format = "whatsapp"
        return chat_exports.whatsapp(text, out)
    text = plain.without_wrapping(text, out)
    out.format = out.format or delimited.format_of(text, suffix, options)
    if out.format in ("csv", "tsv"):
        return delimited.delimited(text, out, "\t" if out.format == "tsv" else None)
    if out.format in ("", "pairs"):
        pairs = gift.gift(text, out) if suffix == ".gift" or gift.is_gift(text) else None
        pairs = (
            pairs
            or written.written(text, out, suffix, out.format == "pairs" or "\n# ? " in f"\n{head}")
            or cards.cards(text, out)
        )
        if pairs or out.format:
            out.format = "pairs"
            return pairs or ()
    if suffix == ".docx":
        text = re.sub(r"(?m)^#+ ", "", text)
    if not out.format:
        out.format = "prose" if plain.looks_like_prose(text) else "lines"
        out.notes.append(Remark.AS_PROSE() if out.format == "prose" else Remark.AS_LINES())
    (plain.read_prose if out.format == "prose" else plain.read_lines)(text, out)
    return ()


def _is_whatsapp(head: str) -> bool:
    """A log has such stamps too, but no person speaks after them."""
    stamps = list(chat_exports.STAMP.finditer(head))
    names = [
        found[0]
        for stamp in stamps
        if (found := re.match(r"[^:\n]{1,40}:(?=\s)", head[stamp.end() : stamp.end() + 50]))
    ]
    return bool(stamps) and head.count("\n", 0, stamps[0].start()) < 3 and bool({*names} - _LOG_LEVELS)
