"""The vocabulary as points in space: search, neighbours and a flat map."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from dani_model.arrays import Floats, Ints
from dani_model.networks.batch import Batch
from dani_model.text import clean, fold
from dani_model.training.snapshots import Snapshot
from dani_model.vocabulary import CONTROL_TOKENS, Vocabulary


@lru_cache(maxsize=2)
def _spellings(vocabulary: Vocabulary) -> list[str]:
    return [fold(vocabulary.text(id_)) for id_ in range(len(vocabulary))]


def search(vocabulary: Vocabulary, query: str) -> list[int]:
    """Ids of the tokens that contain the query: exact matches, then those that begin with it, commonest first."""
    wanted, spellings = fold(clean(query)), _spellings(vocabulary)
    found = [id_ for id_ in range(len(CONTROL_TOKENS), len(vocabulary)) if wanted in spellings[id_]]
    return sorted(found, key=lambda id_: (spellings[id_] != wanted, not spellings[id_].startswith(wanted)))


@lru_cache(maxsize=2)
def _uses(examples: Batch, size: int) -> tuple[Ints, Ints]:
    asked = examples.questions.ids
    return np.bincount(asked[asked >= 0], minlength=size), np.bincount(examples.replies.ids, minlength=size)


@dataclass(frozen=True)
class WordCard:
    text: str
    vector: Floats
    in_questions: int
    in_replies: int
    neighbours: list[tuple[int, float]]  # ids, with the cosine between the two vectors


def word_card(snapshot: Snapshot, id_: int, count: int = 8) -> WordCard:
    """A token seen only once or twice has hardly moved from where chance put it, so it is nobody's neighbour."""
    vectors = snapshot.network.word_vectors()
    asked, said = _uses(snapshot.examples, len(vectors))
    directions = _directions(vectors)
    cosines = directions @ directions[id_]
    seen = asked + said
    eligible = seen >= min(3, np.median(seen) + 1, seen[len(CONTROL_TOKENS) :].max(initial=0))
    eligible[[id_, *range(len(CONTROL_TOKENS))]] = False
    nearest = [int(other) for other in np.argsort(-cosines) if eligible[other]][:count]
    neighbours = [(other, float(cosines[other])) for other in nearest]
    return WordCard(snapshot.vocabulary.text(id_), vectors[id_], int(asked[id_]), int(said[id_]), neighbours)


def telling_words(snapshot: Snapshot, count: int) -> list[int]:
    """Words that are used often but with few different replies, and so say most about which reply is coming."""
    examples, size = snapshot.examples, len(snapshot.vocabulary)
    asked, said = _uses(examples, size)
    scores = said.astype(np.float64)
    if asked.any():
        _, replies = np.unique([hash(each.answer) for each in snapshot.corpus.exchanges], return_inverse=True)
        known = examples.questions.ids >= 0
        pairs = np.unique(replies[examples.questions.owners()[known]] * size + examples.questions.ids[known])
        scores = asked / np.bincount(pairs % size, minlength=size).clip(1) ** 0.8 + 1e-9 * said
    return [int(id_) for id_ in np.argsort(-scores, kind="stable") if id_ >= len(CONTROL_TOKENS)][:count]


class WordMap:
    """Flattens the vectors onto the two directions in which some chosen words differ most."""

    def __init__(self, anchors: list[int]) -> None:
        self.anchors = anchors
        self._previous: Floats | None = None
        self.kept = 0.0  # the share of the anchors' variation that the latest frame shows

    def frame(self, snapshot: Snapshot, ids: list[int]) -> Floats:
        """(len(ids), 2). Each frame is turned to match the one before, since the directions have no sign or order."""
        vectors = _directions(snapshot.network.word_vectors()).astype(np.float64)
        vectors = np.pad(vectors - vectors[self.anchors].mean(axis=0), ((0, 0), (0, 1)))  # never fewer than two numbers
        anchors = vectors[self.anchors]
        spreads, axes = np.linalg.eigh(anchors.T @ anchors)
        plane = axes[:, :-3:-1]
        self.kept = float(spreads[-2:].sum() / max(spreads.sum(), 1e-12))
        if self._previous is not None:
            left, _, right = np.linalg.svd((anchors @ plane).T @ self._previous)
            plane = plane @ left @ right
        self._previous = anchors @ plane
        points: Floats = vectors[ids] @ plane
        return points


def _directions(vectors: Floats) -> Floats:
    directions: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)
    return directions
