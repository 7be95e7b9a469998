"""What the Words screen is looking at."""

from dataclasses import dataclass

from dani_model.explain.embeddings import WordCard, WordMap, search, spelt_alike, word_card, word_map
from dani_model.training.snapshots import Snapshot
from dani_tui.state.background import Background, Post


@dataclass(frozen=True, eq=False)
class Sight:
    """All of one moment, so that the list, the card and the map always agree."""

    snapshot: Snapshot
    query: str
    matches: list[int]
    alike: list[str]  # spellings to offer when nothing matches
    card: WordCard | None
    map: WordMap


class Words:
    def __init__(self, post: Post) -> None:
        self.query = ""
        self.token: str | None = None  # by its text, as ids mean nothing to another model; None is the first match
        self._sight: Background[Sight] = Background(post)

    def sight(self, snapshot: Snapshot) -> Sight | None:
        """The latest that is ready. Work under way is left to finish, so a slow map still moves during training."""
        query, token, last = self.query, self.token, self._sight.result.value
        if not self._sight.busy:
            self._sight.want((snapshot, query, token), lambda _: _look(snapshot, query, token, last), keep=True)
        return last

    def current(self, sight: Sight) -> int | None:
        return _chosen(sight.snapshot, self.token, sight.matches)


def _chosen(snapshot: Snapshot, token: str | None, matches: list[int]) -> int | None:
    return snapshot.vocabulary.ids.get(token or "", next(iter(matches), None))


def _look(snapshot: Snapshot, query: str, token: str | None, last: Sight | None) -> Sight:
    if last and last.snapshot.vocabulary is snapshot.vocabulary and last.query == query:
        matches = last.matches
    else:
        matches = search(snapshot, query)
    chosen = _chosen(snapshot, token, matches)
    flat = last.map if last and last.snapshot is snapshot else word_map(snapshot, last.map if last else None)
    alike = [] if matches else spelt_alike(snapshot.vocabulary, query)
    return Sight(snapshot, query, matches, alike, None if chosen is None else word_card(snapshot, chosen), flat)
