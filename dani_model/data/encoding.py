"""From examples to tokens, and from tokens to a batch."""

from array import array
from collections.abc import Iterable, Sequence
from functools import cache, partial

import numpy as np

from dani_model.data.examples import Example, Exchange, as_written
from dani_model.data.sequences import Batch, read_ids
from dani_model.tokenizers.protocol import Tokenizer
from dani_model.tokenizers.templates import LINE_BREAK, TrainingTemplate
from dani_model.tokenizers.vocabulary import END, Tokenized, Vocabulary


def reads_running(template: TrainingTemplate, tokenizer: Tokenizer) -> bool:
    """Whether a model can read on across sentences, line breaks included. If not, it takes each sentence alone."""
    return template.remembers and bool(tokenizer.split(LINE_BREAK))


def tokenize(template: TrainingTemplate, tokenizer: Tokenizer, examples: Iterable[Example]) -> list[Tokenized]:
    running = reads_running(template, tokenizer)
    ask, split = cache(partial(template.question, tokenizer)), cache(tokenizer.split)  # a repeated text shares its list

    def tokens_of(example: Example) -> Tokenized:
        if isinstance(example, Exchange):
            return Tokenized(ask(example.question), split(example.answer))
        if running and example.written:
            return Tokenized([], tokenizer.split(example.written))
        return Tokenized(list(template.opening), tokenizer.split(example.text))

    return list(map(tokens_of, examples))


def lay_out(
    template: TrainingTemplate,
    vocabulary: Vocabulary,
    context: int,
    examples: Sequence[Example],
    tokenized: Iterable[Tokenized],
) -> Batch:
    """Each row reads just what `template.prompt` would give it. An exchange joins the one before if there is room.

    So does a sentence of running text. When there is no room, it still reads the last half of a context before it.
    """
    ids, spans = array("q"), array("q")  # NumPy takes these over without a copy
    unknown: dict[str, int] = {}
    start, opening, previous = 0, 0, None
    running = reads_running(template, vocabulary.tokenizer)
    for example, (question, target) in zip(examples, tokenized, strict=True):
        if running and as_written(example):
            if not (previous and as_written(previous)):
                start = opening = len(ids)
                ids.extend(vocabulary.ids_of(vocabulary.tokenizer.split(LINE_BREAK)))
            if len(ids) + len(target) - start > context + 1:
                start = max(opening, len(ids) - max(1, context // 2))
            spans.extend((start, len(ids), len(ids), len(ids) + len(target)))
            ids.extend(vocabulary.ids_of(target))
            previous = example
            continue
        question = template.shortened(question, context)
        room = template.room(context) - len(question)
        if not (template.remembers and isinstance(example, Exchange) and example.history):
            start = len(ids)
        elif not (example.follows(previous) and len(ids) - start <= room):
            start = len(ids)
            for tokens in template.history(vocabulary.tokenizer, example.history, room).values():
                ids.extend(read_ids(vocabulary, tokens, unknown))
        spans.extend((start, len(ids), len(ids) + len(question), len(ids) + len(question) + len(target) + 1))
        ids.extend(read_ids(vocabulary, question, unknown))
        ids.extend(vocabulary.ids_of(target))
        ids.append(END)
        previous = example
    return Batch(np.asarray(ids), np.asarray(spans).reshape(-1, 4).T.copy(), tuple(unknown))
