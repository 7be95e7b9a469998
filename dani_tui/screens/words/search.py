"""What the Words screen is looking at."""

from dataclasses import dataclass

from dani_model.explain.embeddings import WordCard, WordMap, search, spelt_alike, word_card, word_map
from dani_model.inference.model import LanguageModel
from dani_tui.session.background import Background, Post


@dataclass(frozen=True, eq=False)
class WordsResult:
    """All of one moment, so that the list, the card and the map always agree."""

    model: LanguageModel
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

    def update(self, model: LanguageModel) -> None:
        """Work under way is left to finish, so a slow map still moves during training."""
        query, token, last = self.query, self.token, self.found
        if not self._found.busy:
            self._found.want((model, query, token), lambda _: _look(model, query, token, last), keep=True)

    def choose(self, id_: int) -> None:
        if (found := self.found) and id_ < len(found.model.vocabulary):
            self.token = found.model.vocabulary.tokens[id_]

    def current(self, found: WordsResult) -> int | None:
        return _chosen(found.model, self.token, found.matches)


def _chosen(model: LanguageModel, token: str | None, matches: list[int]) -> int | None:
    return model.vocabulary.ids.get(token or "", next(iter(matches), None))


def _look(model: LanguageModel, query: str, token: str | None, last: WordsResult | None) -> WordsResult:
    if last and last.model.vocabulary is model.vocabulary and last.query == query:
        matches = last.matches
    else:
        matches = search(model, query)
    chosen = _chosen(model, token, matches)
    flat = last.map if last and last.model is model else word_map(model, last.map if last else None)
    alike = [] if matches else spelt_alike(model.vocabulary, query)
    return WordsResult(model, query, matches, alike, None if chosen is None else word_card(model, chosen), flat)
