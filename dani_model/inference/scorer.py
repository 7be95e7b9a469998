"""A linear score of how much a message reads like one about harm, for the wordings that no pattern foresaw.

Its features are words, clues (data/support/clues.toml) and pairs of each: "me + hit" says more than "me" and "hit" do.
Their weights are fitted by logistic regression to data/support/examples.txt, and listed in weights.tsv.
"""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import combinations, pairwise

from dani_model.data.resources import DATA

FOLDER = DATA / "support"
BIAS = "(bias)"
SHORT = 70  # features, as in a message of about eight words
WORRYING = ("body", "death", "harm", "life", "lure", "means", "pain", "scorn", "sex")  # groups of clues
STEM = 5  # letters of a word that count
PASSAGE, STEP = 36, 24  # words; only so many are weighed together


@cache
def clues() -> dict[str, dict[str, str]]:
    """The words of each "group.clue", by language."""
    groups = tomllib.loads((FOLDER / "clues.toml").read_text(encoding="utf-8"))
    return {f"{group}.{name}": words for group, named in groups.items() for name, words in named.items()}


def passages(words: list[str], found: list[set[str]]) -> Iterator[set[str]]:
    """The features of each stretch of a message. `found` holds the clues that begin at each word."""
    for start in range(0, max(1, len(words) - PASSAGE + STEP), STEP):
        stems = [word[:STEM] for word in words[start : start + PASSAGE]]
        near = found[start : start + PASSAGE]
        named = sorted({clue for begun in near for clue in begun})
        groups = sorted({clue.partition(".")[0].upper() for clue in named})
        worrying = sum(clue.startswith(WORRYING) for clue in named)
        yield {
            *(f"(worrying clues > {count})" for count in range(min(worrying, 5))),
            *(*stems, *named, *groups),
            *map(" ".join, pairwise(stems)),
            *map(" + ".join, (*combinations(named, 2), *combinations(groups, 2))),
            *(
                f"{one} > {other}"
                for first, second in pairwise(filter(None, near))
                for one in first
                for other in second
            ),
        }


def strength(features: set[str]) -> float:
    """How much each of a passage's features counts: less in a long one, as pairs grow with the square of its length."""
    return min(1.0, SHORT / len(features))


def score(features: set[str], weights: Mapping[str, str | float] | None = None) -> float:
    """Above zero for a passage about harm."""
    weights = weights or _weights()
    return float(weights[BIAS]) + strength(features) * sum(float(weights.get(each, 0)) for each in features)


@cache
def _weights() -> dict[str, str]:
    cells = (FOLDER / "weights.tsv").read_text(encoding="utf-8").replace("\t", "\n").splitlines()
    return dict(zip(cells[1::2], cells[::2], strict=True))
