"""Finding the training exchanges that ask one very question."""

from functools import lru_cache

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Exchange, exchanges_in
from dani_model.data.postings import Searchable
from dani_model.text import clean
from dani_model.tokenizers.words import question_key


def asking(corpus: Corpus, question: str) -> list[Exchange]:
    """Whatever its case, accents and punctuation, and whatever was said before it."""
    question = clean(question)
    key = question_key(question)
    if not key:
        return []
    exchanges, questions = _questions(corpus)
    rows = questions.rows_with(key.split())  # searching is far quicker than making every key
    found = [exchanges[row] for row in rows if question_key(exchanges[row].question) == key]
    if corpus.bundled or len({each.answer for each in found}) < 2:
        return found
    return [each for each in found if corpus.question_key(each.question) == corpus.question_key(question)]


@lru_cache(maxsize=2)
def _questions(corpus: Corpus) -> tuple[tuple[Exchange, ...], Searchable]:
    exchanges = exchanges_in(corpus.split("train"))
    return exchanges, Searchable(each.question for each in exchanges)
