"""Moodle's GIFT: a question, with its options in braces. `=` marks a right one and `~` any other."""

import re
from collections.abc import Iterator

from dani_model.data.readers.collector import Collector
from dani_model.data.readers.markup import without_tags
from dani_model.data.readers.records import PAIR, Record
from dani_model.data.remarks import Remark

_BRACES = re.compile(r"(?<!\\)\{\s*((?:[=~#]|(?:T|F|TRUE|FALSE)\b)(?:[^\\{}]|\\.)*+)\}", re.DOTALL)
_ASIDE = re.compile(r"^\s*(?://|\$[A-Z]+:).*|::.*?::|\[(?:html|moodle|plain|markdown)\]", re.MULTILINE)
_OPTION = re.compile(
    r"([=~]|^#(?!\s*=))\s*(?:%(-?\d+(?:\.\d+)?)%)?((?:[^\\=~#]|\\.)*+)(?:#(?:[^\\=~]|\\.)*+)?", re.DOTALL
)


def is_gift(text: str) -> bool:
    blocks = [block for block in re.split(r"\n\s*\n", _ASIDE.sub("", text[:20_000])) if block.strip()]
    return 2 * sum(bool(_BRACES.search(block)) for block in blocks) > len(blocks)


def gift(text: str, out: Collector) -> Iterator[Record]:
    place = 1
    for block in re.split(r"(?<=\n)(?=[ \t]*\n)|(?<=\}\n)(?![a-z])", text):
        start, place = place + block.startswith("\n"), place + block.count("\n")
        before, *rest = _BRACES.split(_ASIDE.sub("", block), maxsplit=1)
        options = _OPTION.findall(rest[0].partition("####")[0]) if rest else []
        right = [(mark, text) for mark, share, text in options if (float(share) > 0 if share else mark != "~")]
        question = _unescaped(f"{before.rstrip()} ____ {rest[1].lstrip()}" if rest and rest[1].strip() else before)
        if rest and rest[0][0] == "#":  # A number, then its tolerance.
            right = [(mark, text.partition(":")[0]) for mark, text in right]
        if len(right) > 1 and all("->" in text for _, text in right):
            for item, _, match in (text.partition("->") for _, text in right if text.strip()[:2] != "->"):
                yield Record(start, [f"{question} {_unescaped(item)}", _unescaped(match)], PAIR)
        elif right:  # Several with ~ are all needed, and several with = are each enough.
            texts = [_unescaped(text) for _, text in right]
            yield Record(start, [question, ", ".join(texts) if right[0][0] == "~" else texts], PAIR)
        elif question:
            out.skip(start, Remark.NO_RIGHT_OPTION if "~" in block else Remark.NO_WORDS)


def _unescaped(text: str) -> str:
    return without_tags(re.sub(r"\\([~=#{}:\\])", r"\1", text.replace("\\n", " "))).strip()
