"""Finding the training exchanges that ask one very question."""

from functools import lru_cache

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Exchange, exchanges_in
from dani_model.text import clean, fold
from dani_model.tokenizers.words import question_key


def asking(corpus: Corpus, question: str) -> list[Exchange]:
    """Whatever its case, accents and punctuation, and whatever was said before it."""
    question = clean(question)
    key = question_key(question)
    rows = _folded(corpus) if key else []
    for word in sorted(set(key.split()), key=len, reverse=True):  # searching is far quicker than making every key
        rows = [row for row in rows if word in row[0]]
    found = [exchange for _, exchange in rows if question_key(exchange.question) == key]
    if corpus.bundled or len({each.answer for each in found}) < 2:
        return found
    return [each for each in found if corpus.question_key(each.question) == corpus.question_key(question)]


@lru_cache(maxsize=2)
def _folded(corpus: Corpus) -> list[tuple[str, Exchange]]:
    return [(fold(exchange.question), exchange) for exchange in exchanges_in(corpus.split("train"))]
