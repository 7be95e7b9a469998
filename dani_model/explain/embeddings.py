"""The vocabulary as points in space: search, neighbours and a flat map."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from dani_model.arrays import Floats, Ints
from dani_model.data.sequences import Batch
from dani_model.data.typos import resemblances
from dani_model.inference.model import LanguageModel
from dani_model.text import clean, fold
from dani_model.tokenizers.vocabulary import CONTROL_TOKENS, Vocabulary
from dani_model.training.snapshots import Snapshot

FIRST_WORD = len(CONTROL_TOKENS)
LANDMARKS = 150  # the words that decide how the map is turned


@lru_cache(maxsize=2)
def _spellings(vocabulary: Vocabulary) -> list[str]:
    return [fold(vocabulary.text(id_)).strip() for id_ in range(len(vocabulary))]


def search(model: LanguageModel, query: str) -> list[int]:
    """Ids of the tokens that contain the query: exact matches, then those that begin with it, most telling first."""
    wanted, spellings = fold(clean(query)), _spellings(model.vocabulary)
    found = [id_ for id_ in _ranked(model) if wanted in spellings[id_]]
    if not wanted:
        return found
    return sorted(found, key=lambda id_: (spellings[id_] != wanted, not spellings[id_].startswith(wanted)))


def spelt_alike(vocabulary: Vocabulary, query: str) -> list[str]:
    return sorted(resemblances(fold(clean(query)), set(_spellings(vocabulary))))


@lru_cache(maxsize=2)
def _uses(examples: Batch, size: int) -> tuple[Ints, Ints]:
    asked = examples.questions.ids
    return np.bincount(asked[asked >= 0], minlength=size), np.bincount(examples.targets.ids, minlength=size)


@lru_cache(maxsize=2)
def telling_words(examples: Batch, size: int) -> list[int]:
    """Every word's id. First come those asked often but with few different replies, which say most about the reply."""
    asked, said = _uses(examples, size)
    scores = said.astype(np.float64)
    if asked.any():
        seen: dict[bytes, int] = {}
        replies = np.array([seen.setdefault(examples.targets.row(i).tobytes(), i) for i in range(len(examples))])
        known = examples.questions.ids >= 0
        pairs = np.unique(replies[examples.questions.owners()[known]] * size + examples.questions.ids[known])
        scores = asked / np.bincount(pairs % size, minlength=size).clip(1) ** 0.8 + 1e-9 * said
    return [id_ for id_ in np.argsort(-scores, kind="stable").tolist() if id_ >= FIRST_WORD]


def _ranked(model: LanguageModel) -> list[int]:
    if isinstance(model, Snapshot):
        return telling_words(model.examples, len(model.vocabulary))
    return _whole_words_first(model.vocabulary)


@lru_cache(maxsize=1)
def _whole_words_first(vocabulary: Vocabulary) -> list[int]:
    """Without the data, the order of the ids is all there is to go by: BPE learns the commonest tokens first."""
    texts = [vocabulary.text(id_) for id_ in range(len(vocabulary))]
    return sorted(range(len(texts)), key=lambda id_: not re.fullmatch(r" [^\W\d]{7,}", texts[id_]))


@dataclass(frozen=True, eq=False)
class WordCard:
    id: int
    text: str
    vector: Floats
    in_questions: int | None  # neither is known without the training data
    in_replies: int | None
    neighbours: dict[int, float]  # ids, nearest first, with the cosine between the two vectors


def word_card(model: LanguageModel, id_: int, count: int = 8) -> WordCard:
    """A token seen only once or twice has hardly moved from where chance put it, so it is nobody's neighbour."""
    vectors = model.network.word_vectors()
    cosines = _along(vectors, _directions(vectors[[id_]])[0]).clip(-1, 1)
    eligible, uses = np.arange(len(vectors)) != id_, [None, None]
    if isinstance(model, Snapshot):
        asked, said = _uses(model.examples, len(vectors))
        seen, uses = asked + said, [asked[id_].item(), said[id_].item()]
        eligible &= seen >= min(3, np.median(seen[FIRST_WORD:]))
        eligible[:FIRST_WORD] = False
    order = np.argsort(-cosines)
    neighbours = {other: float(cosines[other]) for other in order[eligible[order]][:count].tolist()}
    return WordCard(id_, model.vocabulary.text(id_), vectors[id_], uses[0], uses[1], neighbours)


@dataclass(frozen=True, eq=False)
class WordMap:
    points: Floats  # (len(vocabulary), 2)
    landmarks: list[int]  # most telling first
    kept: float  # the share of the landmarks' variation that two directions hold


def word_map(model: LanguageModel, previous: WordMap | None = None) -> WordMap:
    """The vectors, flattened onto the two directions in which the landmarks differ most.

    Those directions have no sign or order of their own, so the map is turned to match the one before it.
    """
    vectors, landmarks = model.network.word_vectors(), _ranked(model)[:LANDMARKS]
    marks = _directions(vectors[landmarks])
    centred = np.pad(marks - marks.mean(axis=0), ((0, 0), (0, 1)))  # never fewer than two numbers
    spreads, axes = np.linalg.eigh(centred.T @ centred)
    plane = axes[:-1, :-3:-1]
    points = _along(vectors, plane) - marks.mean(axis=0) @ plane
    if previous and (shared := [id_ for id_ in landmarks if id_ < len(previous.points)]):
        left, _, right = np.linalg.svd(points[shared].T @ previous.points[shared])
        points = points @ left @ right
    return WordMap(points, landmarks, min(1.0, float(spreads[-2:].sum() / spreads.sum())) if spreads.any() else 1.0)


def _along(vectors: Floats, axes: Floats) -> Floats:
    """Each vector's direction, times the axes. A part at a time, as a published model's table is 100 MB or more."""
    return np.concatenate([_directions(part) @ axes for part in np.array_split(vectors, 1 + len(vectors) // 1024)])


def _directions(vectors: Floats) -> Floats:
    wide = vectors.astype(np.float64)  # the squares of a run about to diverge overflow in float32
    directions: Floats = wide / np.linalg.norm(wide, axis=1, keepdims=True).clip(1e-12)
    return directions
