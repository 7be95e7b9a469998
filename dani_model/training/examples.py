"""A corpus made ready to learn from: its vocabulary, its ids and the settings that suit it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Exchange
from dani_model.data.sequences import Batch
from dani_model.messages import Note
from dani_model.settings import Choices, Settings, Shape, check_choices, fit_settings
from dani_model.tokenizers.vocabulary import CONTROL_TOKENS, END, Tokenized, Vocabulary, tokenize
from dani_model.tokenizers.words import Tokenizer, bare


@lru_cache(maxsize=2)
def _tokenized(tokenizer: Tokenizer, exchanges: tuple[Exchange, ...]) -> list[Tokenized]:
    return tokenize(tokenizer, exchanges)


def encode(exchanges: Sequence[Exchange], vocabulary: Vocabulary, context: int) -> Batch:
    return Batch.of_exchanges(vocabulary, tokenize(vocabulary.tokenizer, exchanges), context)


@lru_cache(maxsize=4)
def encode_corpus(corpus: Corpus, vocabulary: Vocabulary, context: int) -> Batch:
    tokenizer = vocabulary.tokenizer
    return Batch.of_exchanges(
        vocabulary, _tokenized(tokenizer, corpus.train) + tokenize(tokenizer, corpus.taught), context
    )


def prepare(corpus: Corpus, choices: Choices) -> tuple[Corpus, Vocabulary, Settings]:
    """The vocabulary comes from training data only. What it or the context leaves out is noted in the corpus."""
    asked = check_choices(choices)
    tokenizer = Tokenizer(letters=asked.tokens == "letters")
    train = _tokenized(tokenizer, corpus.train)
    vocabulary, left_out = Vocabulary(tokenizer).extended(train, asked.vocabulary)
    said = Counter(token for exchange in train for token in (*exchange.reply, CONTROL_TOKENS[END]))
    shape = Shape(
        exchanges=len(train),
        distinct_replies=len({exchange.answer for exchange in corpus.train}),
        question_tokens=sum(len(exchange.question) for exchange in train),
        reply_tokens=said.total(),
        longest_question=max(len(exchange.question) for exchange in train),
        vocabulary=len(vocabulary),
        sameness=sum(count * count for count in said.values()) / said.total() ** 2,
    )
    settings = fit_settings(choices, shape)
    notes = []
    if left_out:
        notes.append(
            Note(
                "{count} rare tokens, such as {examples}, are beyond --vocabulary {limit} and count as unknown.",
                count=len(left_out),
                examples=", ".join(bare(token) for token in left_out[:3]),
                limit=settings.vocabulary,
            )
        )
    if cut := sum(len(exchange.question) > settings.context for exchange in train):
        notes.append(Note("{count} questions are cut to --context {limit} tokens.", count=cut, limit=settings.context))
    return replace(corpus, limits=tuple(notes)), with_taught(vocabulary, corpus), settings


def with_taught(vocabulary: Vocabulary, corpus: Corpus) -> Vocabulary:
    """Taught words always find room."""
    for exchange in tokenize(vocabulary.tokenizer, corpus.taught):  # one by one, so that the order of ids never changes
        known = vocabulary.ids
        unsayable = any(token not in known or vocabulary.columns[known[token]] < 0 for token in exchange.reply)
        if unsayable or any(token not in known for token in exchange.question):
            vocabulary, _ = vocabulary.extended([exchange])
    return vocabulary
