"""What the training data holds of a reply and of its question. It compares texts, so it cannot say how the network
came by them: one that adds 98 and 43 writes a "141" that it also met as the sum of other numbers.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from dani_model.data.asked import asking
from dani_model.data.corpus import Corpus
from dani_model.data.examples import Example, question_of
from dani_model.evaluation.nearest_question import NearestQuestion
from dani_model.inference.generation import Reply
from dani_model.inference.model import LanguageModel
from dani_model.tokenizers.words import question_key

RUN = 3  # words or signs in a row that count as a piece; letters, for a model that reads by letters
STITCHED = 0.8  # the share of a reply that its pieces must cover
MOST_COMPARED = 60  # examples with the same text, of which the one with the nearest question is shown


@dataclass(frozen=True)
class Match:
    text: str
    example: Example  # a training example that contains it


@dataclass(frozen=True)
class Provenance:
    kind: Literal["copied", "known", "stitched", "new", "unknown"]
    pieces: tuple[Match, ...] = ()
    question_seen: bool | None = None  # None when it continues text, or the training data is not at hand


def provenance(model: LanguageModel, reply: Reply) -> Provenance:
    """Copied: this question has this reply in training. Known: only other questions have. Stitched: nearly all of it
    is in pieces of training replies. Else new, or unknown without the training data.
    """
    corpus = model.corpus
    if corpus is None:
        return Provenance("unknown")
    asked = [] if model.continues else asking(corpus, reply.question)
    seen = None if model.continues else bool(asked)
    texts, whole = _texts(corpus)
    if same := [each for each in asked if each.answer == reply.text]:
        return Provenance("copied", (Match(reply.text, same[0]),), seen)
    if reply.text in texts:
        piece = Match(reply.text, _nearest(texts[reply.text], reply.question))
        return Provenance("copied" if model.continues else "known", (piece,), seen)

    by_letters = model.settings.tokens == "letters"
    units = [match.span() for match in re.finditer("." if by_letters else r"\w+|\S", reply.text)]
    pieces, covered, start = [], set[int](), 0
    while start + RUN <= len(units):
        stop, text, place = start + RUN - 1, "", 0
        while stop < len(units):  # a longer run cannot first occur before the shorter one does
            longer = reply.text[units[start][0] : units[stop][1]]
            if (found := _find(whole, longer, place, by_letters)) < 0:
                break
            stop, text, place = stop + 1, longer, found
        if text and not covered.issuperset(range(start, stop)):
            holder = whole[whole.rfind("\0", 0, place) + 1 : whole.index("\0", place)]
            pieces.append(Match(text, texts[holder][0]))
            covered.update(range(start, stop))
        start = max(start + 1, stop - RUN + 1)  # pieces overlap where the network slid from one reply into another
    return Provenance("stitched" if pieces and len(covered) >= STITCHED * len(units) else "new", tuple(pieces), seen)


@lru_cache(maxsize=2)
def _texts(corpus: Corpus) -> tuple[dict[str, list[Example]], str]:
    """The examples with each text, and the distinct texts as one string to search."""
    texts = defaultdict(list)
    for example in corpus.examples:
        texts[example.text].append(example)
    return dict(texts), "\0".join(texts) + "\0"


def _find(whole: str, text: str, start: int, inside_words: bool) -> int:
    if "\0" in text:
        return -1
    while (start := whole.find(text, start)) >= 0 and not inside_words:
        edges = whole[start - 1] + text[0], text[-1] + whole[start + len(text)]
        if not any(map(str.isalnum, edges)):
            break
        start += 1
    return start


def _nearest(examples: list[Example], question: str) -> Example:
    keys = [question_key(question_of(each)) for each in examples[:MOST_COMPARED]]
    return examples[NearestQuestion(keys).row(question_key(question)) or 0]
