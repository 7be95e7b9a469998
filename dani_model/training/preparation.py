"""A corpus made ready to learn from: its tokenizer, its vocabulary, its ids and the settings that suit it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice

from dani_model.data.conversations import suited
from dani_model.data.corpus import Corpus
from dani_model.data.encoding import lay_out, reads_running, tokenize
from dani_model.data.examples import Example, Exchange, as_written, exchanges_in, question_of
from dani_model.data.remarks import Remark
from dani_model.data.resources import BUNDLED_NAME
from dani_model.data.sequences import Batch
from dani_model.data.splits import unrelated
from dani_model.messages import Note
from dani_model.networks.classic_limits import obstacles
from dani_model.networks.presets import BY_HEART, Shape, preset_for
from dani_model.networks.protocol import Network
from dani_model.networks.text_presets import reading_of_text
from dani_model.registry import network_class, tokenizer_class
from dani_model.settings import Choices, Settings, check_choices, owners, uses
from dani_model.tokenizers.protocol import Tokenizer
from dani_model.tokenizers.templates import TrainingTemplate
from dani_model.tokenizers.vocabulary import CONTROL_TOKENS, END, Tokenized, Vocabulary
from dani_model.training.machine import no_collecting

MOST_FITTED = 100_000  # sentences of a text, evenly spread, from which the tokenizer is learnt
MOST_CHECKED = 20_000  # exchanges, for what the classic network cannot learn
LARGEST_VOCABULARY = 50_000  # by default, where every word has to be learnt by heart


@lru_cache(maxsize=2)
def _tokenized(template: TrainingTemplate, tokenizer: Tokenizer, examples: Sequence[Example]) -> list[Tokenized]:
    return tokenize(template, tokenizer, examples)


def encode(examples: Sequence[Example], network: Network) -> Batch:
    tokenized = tokenize(network.template, network.vocabulary.tokenizer, examples)
    return lay_out(network.template, network.vocabulary, network.settings.context, examples, tokenized)


@lru_cache(maxsize=4)
def encode_corpus(corpus: Corpus, template: TrainingTemplate, vocabulary: Vocabulary, context: int) -> Batch:
    train = _encoded(template, vocabulary, context, corpus.train)  # teaching leaves this part as it was
    if not corpus.taught:
        return train
    tokenized = tokenize(template, vocabulary.tokenizer, corpus.taught)
    return train.followed_by(lay_out(template, vocabulary, context, corpus.taught_as_asked, tokenized))


@lru_cache(maxsize=2)
def _encoded(template: TrainingTemplate, vocabulary: Vocabulary, context: int, examples: Sequence[Example]) -> Batch:
    batch = lay_out(template, vocabulary, context, examples, _tokenized(template, vocabulary.tokenizer, examples))
    if _is_fixed(template, vocabulary.tokenizer):  # so this is done once
        _tokenized.cache_clear()
    return batch


def _is_fixed(template: TrainingTemplate, tokenizer: Tokenizer) -> bool:
    """Whether the vocabulary reads and says every token from the start. Otherwise it says only what replies use."""
    return template.remembers and bool(tokenizer.table())


@no_collecting()
def prepare(corpus: Corpus, choices: Choices) -> tuple[Corpus, Vocabulary, Settings]:
    """The vocabulary comes from training data only. What it or the context leaves out is noted in the corpus."""
    for_text = reading_of_text(corpus, choices)
    choices = {**for_text, **choices}
    kind: type[Network] = network_class(check_choices({"model": Settings.model, **choices}).model)
    asked, template = Settings(**{**kind.tokenizing, **choices}), kind.template
    corpus = suited(corpus, asked.conversations if uses(asked.model, "conversations") else 0)
    fitted = corpus.train[:: 1 + len(corpus.train) // MOST_FITTED] if corpus.is_running else corpus.train
    tokenizer: Tokenizer = tokenizer_class(asked.tokens).fit(_texts(fitted), asked.vocabulary)
    if corpus.tells_apart:
        tokenizer = tokenizer.telling_apart(corpus.distinct_questions)
    train = _tokenized(template, tokenizer, corpus.train)
    if reason := _why_not_classic(corpus, choices, train):
        corpus, vocabulary, settings = prepare(corpus, {**choices, "model": "transformer"})
        return replace(corpus, limits=(reason, *corpus.limits)), vocabulary, settings
    vocabulary, left_out = template.first_vocabulary(tokenizer).extended(
        [] if _is_fixed(template, tokenizer) else train, asked.vocabulary
    )
    said = Counter(chain.from_iterable(example.target for example in train))
    said[CONTROL_TOKENS[END]] += len(train)
    lengths = _sequence_lengths(corpus.train, train)
    shape = Shape(
        exchanges=len(train),
        distinct_replies=len({example.text for example in corpus.train}),
        question_tokens=sum(len(example.question) for example in train),
        reply_tokens=said.total(),
        longest_question=max(len(example.question) for example in train),
        vocabulary=len(vocabulary),
        outputs=len(vocabulary.outputs),
        question_words=len({token for example in train for token in example.question}),
        generalises=corpus.is_text or bool(corpus.validation),
        unrelated=not corpus.validation and unrelated(exchanges_in(corpus.train)),
        sequences=len(lengths),
        longest_sequence=max(lengths),
        generated=corpus.generated,
        is_text=corpus.is_text,
        held_out=bool(corpus.validation),
        running=corpus.is_running and reads_running(template, tokenizer),
        sameness=sum(count * count for count in said.values()) / said.total() ** 2,
    )
    if uses(asked.model, "preset"):
        choices = {"preset": preset_for(shape), **choices}
    if left_out and choices.get("preset") in BY_HEART and "vocabulary" not in choices:
        return prepare(corpus, {**choices, "vocabulary": LARGEST_VOCABULARY})
    defaults = {} if choices.get("preset") == "none" else kind.defaults(choices, shape)
    context = min(4096, max(128, shape.longest_question))
    settings = Settings(**{"context": context, **kind.tokenizing, **defaults, **choices})

    notes = [Remark.BY_LETTERS()] if for_text.get("tokens") == "letters" else []
    if left_out:
        notes.append(
            Remark.RARE_TOKENS(
                count=len(left_out),
                examples=", ".join(map(tokenizer.spell, left_out[:3])),
                limit=settings.vocabulary,
            )
        )
    if cut := sum(len(example.question) > template.room(settings.context) for example in train):
        notes.append(Remark.QUESTIONS_CUT(count=cut, limit=settings.context))
    return replace(corpus, limits=tuple(notes)), with_taught(vocabulary, template, corpus), settings


def _why_not_classic(corpus: Corpus, choices: Choices, train: Sequence[Tokenized]) -> Note | None:
    """Only where the user has chosen neither a network nor a setting that is meant for the classic one."""
    if (
        corpus.bundled
        or corpus.is_text
        or any(name in ("model", "rate") or owners(name) == ("classic",) for name in choices)
    ):
        return None
    own = (row for row, each in enumerate(corpus.train) if each.origin != BUNDLED_NAME.name)
    rows = [row for row in islice(own, MOST_CHECKED) if isinstance(corpus.train[row], Exchange)]
    found = obstacles([train[row] for row in rows], Settings.window)
    lost = sum(1 if each == "repeats" else 0.5 for each in found.values())  # of two questions, it can answer one
    if lost <= len(rows) / 100:
        return None
    [(commonest, _)] = Counter(found.values()).most_common(1)
    example = next(corpus.train[rows[place]] for place, obstacle in found.items() if obstacle == commonest)
    remark = Remark.REPEATED_PHRASE if commonest == "repeats" else Remark.SAME_WORDS
    return remark(question=question_of(example)[:80])


def with_new_data(vocabulary: Vocabulary, template: TrainingTemplate, corpus: Corpus, most: int) -> Vocabulary:
    """The tokenizer stays as it is. If it has no fixed table, the new stage's letters or words get ids of their own."""
    if vocabulary.tokenizer.table():
        return vocabulary
    own = corpus.alone.train
    rejected = [replace(each, answer=each.rejected) for each in exchanges_in(own) if each.rejected]
    larger, _ = vocabulary.extended(tokenize(template, vocabulary.tokenizer, [*own, *rejected]), most)
    return larger if len(larger) > len(vocabulary) else vocabulary


def with_taught(vocabulary: Vocabulary, template: TrainingTemplate, corpus: Corpus) -> Vocabulary:
    """Taught words always find room. They come in one exchange at a time, so that the order of ids never changes."""
    for exchange in tokenize(template, vocabulary.tokenizer, corpus.taught):
        known = vocabulary.ids
        unsayable = any(token not in known or vocabulary.columns[known[token]] < 0 for token in exchange.target)
        if unsayable or any(token not in known for token in exchange.question):
            vocabulary, _ = vocabulary.extended([exchange])
    return vocabulary


def _sequence_lengths(examples: Sequence[Example], tokenized: Sequence[Tokenized]) -> list[int]:
    """Of each conversation, in tokens. Turns that are not the exchanges before count for a token every two letters."""
    lengths: list[int] = []
    for previous, example, (question, target) in zip((None, *examples), examples, tokenized, strict=False):
        if not isinstance(example, Exchange):
            lengths.append(0)
        elif not example.follows(previous):
            lengths.append(sum(len(turn.text) for turn in example.history) // 2)
        lengths[-1] += len(question) + len(target) + 1
    return lengths


def _texts(examples: Sequence[Example]) -> Iterator[str]:
    for example in examples:
        yield from example if isinstance(example, Exchange) else (as_written(example) or example.text,)
