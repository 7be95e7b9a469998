"""What the Words screen is looking at."""

from dataclasses import dataclass

from dani_model.explain.embeddings import WordCard, WordMap, search, spelt_alike, word_card, word_map
from dani_model.training.snapshots import Snapshot
from dani_tui.session.background import Background, Post


@dataclass(frozen=True, eq=False)
class WordsResult:
    """All of one moment, so that the list, the card and the map always agree."""

    snapshot: Snapshot
    query: str
    matches: list[int]
    alike: list[str]  # spellings to offer when nothing matches
    card: WordCard | None
    map: WordMap


class WordSearch:
    def __init__(self, post: Post) -> None:
        self.query = ""
        self.token: str | None = None  # by its text, as ids mean nothing to another model; None is the first match
        self.replaying = False
        self._found: Background[WordsResult] = Background(post)

    @property
    def found(self) -> WordsResult | None:
        """The latest that is ready."""
        return self._found.value

    def update(self, snapshot: Snapshot) -> None:
        """Work under way is left to finish, so a slow map still moves during training."""
        query, token, last = self.query, self.token, self.found
        if not self._found.busy:
            self._found.want((snapshot, query, token), lambda _: _look(snapshot, query, token, last), keep=True)

    def choose(self, id_: int) -> None:
        if (found := self.found) and id_ < len(found.snapshot.vocabulary):
            self.token = found.snapshot.vocabulary.tokens[id_]

    def current(self, found: WordsResult) -> int | None:
        return _chosen(found.snapshot, self.token, found.matches)


def _chosen(snapshot: Snapshot, token: str | None, matches: list[int]) -> int | None:
    return snapshot.vocabulary.ids.get(token or "", next(iter(matches), None))


def _look(snapshot: Snapshot, query: str, token: str | None, last: WordsResult | None) -> WordsResult:
    if last and last.snapshot.vocabulary is snapshot.vocabulary and last.query == query:
        matches = last.matches
    else:
        matches = search(snapshot, query)
    chosen = _chosen(snapshot, token, matches)
    flat = last.map if last and last.snapshot is snapshot else word_map(snapshot, last.map if last else None)
    alike = [] if matches else spelt_alike(snapshot.vocabulary, query)
    return WordsResult(snapshot, query, matches, alike, None if chosen is None else word_card(snapshot, chosen), flat)
