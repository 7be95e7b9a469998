"""Flash cards typed by hand: a front and a back on each line, or on two."""

import re
from collections.abc import Iterator
from itertools import groupby

from dani_model.data.readers.collector import Collector
from dani_model.data.readers.delimited import HEAD, delimited, top_rows
from dani_model.data.readers.records import PAIR, Record
from dani_model.data.readers.table import Row, table

_SEPARATORS = {  # Each separator, with the fewest cards that show it and the most words on a front that is no question.
    r":::?": (2, 40),
    r"[-=]{1,2}>|→": (2, 40),
    r"\|": (2, 40),
    r"=(?!=)": (2, 8),
    r";(?! )|(?<=\?) ?[;,:#]|(?<= );": (2, 40),
    r" [-–—] ": (3, 8),
    r": ": (3, 8),
    r"(?<=\?) ": (3, 8),
    r"(?<=[^\W\d])[:,](?=[^\s/])": (3, 20),
}


def cards(text: str, out: Collector) -> Iterator[Record] | None:
    """None unless nearly every line has one same separator, after words that are seldom repeated as a speaker's are."""
    sample = [line for line in text[:HEAD].split("\n") if line.strip() and not line.startswith(("# ", "## ", "//"))]
    for delimiter in ";|,":
        rows = top_rows("\n".join(sample), delimiter)
        if (
            len(rows) > 1
            and all(len(row.cells) > 3 for row in rows)
            and sum(f"?{delimiter}" in each for each in sample) > len(sample) / 2
        ):
            return delimited(text, out, delimiter)
    for pattern, (fewest, longest) in _SEPARATORS.items():
        separator = re.compile(pattern)
        sides = [parts for line in sample if len(parts := separator.split(line, maxsplit=1)) == 2 and all(parts)]
        fronts = [front for front, _ in sides if "?" in front or len(front.split()) <= longest]
        enough = max(fewest, len(sample) * (0.75 if len(sample) < 10 else 0.9))
        if len(fronts) >= enough and len({*fronts}) > 0.7 * len(fronts):
            lines = [(at, re.sub(r"^\s*(?:[-*•]|\d+[.)]) ", "", line)) for at, line in enumerate(text.split("\n"), 1)]
            return table([Row(at, separator.split(line, maxsplit=1)) for at, line in lines if line.strip()], out)
    return _two_line_cards(text, out) if _are_two_line_cards(text[:HEAD]) else None


def _blocks(text: str) -> Iterator[Row]:
    for filled, group in groupby(enumerate(map(str.strip, text.split("\n")), 1), key=lambda line: bool(line[1])):
        if filled:
            places, lines = zip(*group, strict=True)
            yield Row(places[0], list(lines))


def _are_two_line_cards(head: str) -> bool:
    """Couplets and wrapped paragraphs come in twos as well, but their sentences run on into the second line."""
    blocks = [block.cells for block in _blocks(head)]
    twos = [lines for lines in blocks if len(lines) == 2]
    running = sum(front[-1] in ",;" or (back[0].islower() and back[-1] in ".,;!?") for front, back in twos)
    return len(twos) >= max(3, 0.9 * len(blocks) - 1) and running <= len(twos) / 5


def _two_line_cards(text: str, out: Collector) -> Iterator[Record]:
    return (Record(place, [lines[0], " ".join(lines[1:])], PAIR) for place, lines in _blocks(text))
