"""What is wrong with a corpus, row by row."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from dani_model.data.corpus import Corpus

type Kind = Literal["duplicate", "conflict", "leak"]


class Place(NamedTuple):
    split: str
    row: int  # in corpus.examples for "train"; otherwise in corpus.validation or corpus.test


type Group = tuple[Place, ...]


@dataclass(frozen=True)
class Audit:
    """Each group holds the rows that share one fault. Questions are compared as the network sees them."""

    duplicates: tuple[Group, ...]  # the same question and answer, more than once in one split
    conflicts: tuple[Group, ...]  # one question with different answers, in any splits
    leaks: tuple[Group, ...]  # a training question that is held out too; for plain text, a line


def audit(corpus: Corpus) -> Audit:
    """Teaching has settled some rows, and they are left out: those overruled, and those no longer held out."""
    alike: dict[Hashable, list[tuple[Place, str]]] = defaultdict(list)
    for split, examples in (("train", corpus.examples), ("validation", corpus.validation), ("test", corpus.test)):
        for row, example in enumerate(examples):
            if not (row in corpus.overruled if split == "train" else corpus.taught and corpus.taught_answer(example)):
                alike[corpus.key_of(example)].append((Place(split, row), example.text))
    duplicates, conflicts, leaks = [], [], []
    for rows in (rows for rows in alike.values() if len(rows) > 1):
        group = tuple(place for place, _ in rows)
        copies = defaultdict(list)
        for place, answer in rows:
            copies[place.split, answer].append(place)
        duplicates += [tuple(places) for places in copies.values() if len(places) > 1]
        if len({answer for _, answer in rows}) > 1:
            conflicts.append(group)
        if group[0].split == "train" != group[-1].split:
            leaks.append(group)
    return Audit(tuple(duplicates), tuple(conflicts), tuple(leaks))
