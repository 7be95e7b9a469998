"""Plain text becomes documents: a line each, or a sentence each."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from dani_model.data.readers.collector import Collector
from dani_model.data.readers.limits import check_rows
from dani_model.data.readers.markup import without_tags
from dani_model.data.remarks import Remark
from dani_model.text import printable

PIECE_WORDS = 60
_SHORTEST_PIECE = 10
_SAMPLE = 200_000  # Characters by which the look of a file is judged.
_CLOSERS = "\"'»”’)]"
_STOP = re.compile(r"""[.!?…]["'»”’)\]]{0,3}\s+(?=[-—–"'«“‘(\[¿¡]{0,3}(\w))""")
_ABBREVIATION = re.compile(
    r"(?<!\w)(?:[A-ZÁÉÍÓÚÑ]|(?i:sr|sra|srta|sres|dr|dra|dña|ud|uds|vd|prof|lic|ing|sto|sta|av|avda|ej|pág|núm|ee"
    r"|mr|mrs|ms|st|vs))\.\Z"
)
_GUTENBERG_START = re.compile(r"\*\*\* ?START OF TH\w+ PROJECT GUTENBERG[^*]*\*\*\*")
_GUTENBERG_END = re.compile(r"\n(?:\*\*\* ?END OF TH\w+ PROJECT GUTENBERG|End of (?:the )?Project Gutenberg)")
_CUE = re.compile(r"^[ \t]*(?:\d+:)?\d+:\d+[,.]\d+ *--> *\d.*\n((?:(?!\d+\s*\n.*-->).*\S.*(?:\n|\Z))*)", re.MULTILINE)
_CUE_MARKS = re.compile(r"</?(?:[cv]|lang|[\d:.]+)\b[^<>]*>|\{\\[^{}]*\}|</?[biu]>|^ *- ?", re.MULTILINE)


def without_wrapping(text: str, out: Collector) -> str:
    """Without Project Gutenberg's header and licence, or the numbers, times and styles of subtitles."""
    if start := _GUTENBERG_START.search(text, 0, _SAMPLE):
        out.notes.append(Remark.GUTENBERG())
        end = _GUTENBERG_END.search(text, start.end())
        text = "\n" * text.count("\n", 0, start.end()) + text[start.end() : end.start() + 1 if end else None]
    elif _CUE.search(text, 0, 2_000) and (
        out.format in ("prose", "lines") or re.match(r"\s*(WEBVTT|\d+\s*\n|\d+:)", text)
    ):
        out.notes.append(Remark.SUBTITLES())
        text, out.format = (
            "".join(without_tags(_CUE_MARKS.sub("", cue)) for cue in _CUE.findall(text)),
            out.format or "prose",
        )
    return text


def read_lines(text: str, out: Collector) -> None:
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    check_rows(len(lines))
    for number, line in lines:
        out.add(number, None, line)


def read_prose(text: str, out: Collector) -> None:
    text = printable(text)
    out.text = text.lstrip("\n")
    place, last = len(text) - len(out.text), len(text.rstrip())
    for number, paragraph in _paragraphs(text):
        for sentence in _sentences(paragraph):
            words = sentence.split()
            for piece in _pieces(words) if len(words) > PIECE_WORDS else [" ".join(words)]:
                found = _words(piece.count(" ") + 1).match(text, place)
                start, place = place, found.end() if found and found.end() < last else len(text)
                out.add_sentence(number, piece, text[start:place])


@cache
def _words(count: int) -> re.Pattern[str]:
    return re.compile(rf"(?:\s*+\S++){{{count}}}")


def looks_like_prose(text: str) -> bool:
    """Prose is wrapped at a margin, or is verse, or has most of its words in paragraphs of several sentences."""
    lines = _sample(text)
    if _is_wrapped(lines) or _is_verse(lines):
        return True
    filled = [line for line in lines if line]
    set_apart = len(lines) - len(filled) >= (len(filled) - 1) / 2
    paragraphs = [
        line
        for line in filled
        if (words := len(line.split())) > PIECE_WORDS or ((set_apart or words > 25) and len(list(_sentences(line))) > 1)
    ]
    return sum(map(len, paragraphs)) > sum(map(len, filled)) / 2


def _sample(text: str) -> list[str]:
    return [line.strip() for line in text[:_SAMPLE].strip().split("\n")]


def _ends_sentence(line: str) -> bool:
    return line.rstrip(_CLOSERS).endswith((".", "!", "?", "…"))


def _is_verse(lines: list[str]) -> bool:
    """Whether many lines of several words stop at a pause, as no list's do."""
    filled = [line for line in lines if line]
    paused = sum(line.endswith((",", ";", ":")) and " " in line for line in filled)
    return len(filled) > 3 and paused > 0.15 * len(filled) and any(map(_ends_sentence, filled))


def _is_wrapped(lines: list[str]) -> bool:
    """Whether sentences run on from line to line, breaking where the next word would pass the margin."""
    lengths = sorted(len(line) for line in lines if line)
    neighbours = [(line, below) for line, below in pairwise(lines) if line and below]
    if not neighbours or not any(map(_ends_sentence, lines)):
        return False
    margin = lengths[len(lengths) * 9 // 10]
    broken = [
        below
        for line, below in neighbours
        if not _ends_sentence(line) and len(line) + 1 + len(below.split()[0]) > 0.75 * margin
    ]
    run_on = sum(below[0].islower() for below in broken)
    return margin >= 30 and len(broken) >= 0.4 * len(neighbours) and run_on >= len(broken) / 2


def _paragraphs(text: str) -> Iterator[tuple[int, str]]:
    """Each paragraph on one line, with the number of the line where it starts."""
    wrapped = _is_wrapped(sample := _sample(text)) or _is_verse(sample)
    start, held = 0, list[str]()
    for number, line in enumerate([*map(str.strip, text.split("\n")), ""], 1):
        if held and not (line and (wrapped or line[0].islower())):
            yield start, " ".join(held)
            held = []
        if line:
            start = start if held else number
            held.append(line)


def _sentences(paragraph: str) -> Iterator[str]:
    start = 0
    for stop in _STOP.finditer(paragraph):
        mark = stop.start() + 1
        numbered = mark - start < 5 and paragraph[start : mark - 1].isdigit()
        if not (stop[1].islower() or numbered or _ABBREVIATION.search(paragraph, max(0, mark - 6), mark)):
            yield paragraph[start : stop.end()]
            start = stop.end()
    yield paragraph[start:]


def _pieces(words: list[str]) -> Iterator[str]:
    """A sentence whole, or cut after the last strong pause that fits, else the last comma, else the last word."""
    start = 0
    while len(words) - start > PIECE_WORDS:
        cuts = range(min(start + PIECE_WORDS, len(words) - _SHORTEST_PIECE), start + _SHORTEST_PIECE, -1)
        pauses = (cut for marks in (".;:!?", ",)—") for cut in cuts if words[cut - 1][-1] in marks)
        cut = next(pauses, cuts[0])
        yield " ".join(words[start:cut])
        start = cut
    yield " ".join(words[start:])
