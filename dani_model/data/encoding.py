"""From examples to tokens, and from tokens to a batch."""

from collections.abc import Iterable, Sequence

import numpy as np

from dani_model.data.examples import Example, Exchange
from dani_model.data.sequences import Batch, read_ids
from dani_model.tokenizers.protocol import Tokenizer
from dani_model.tokenizers.templates import TrainingTemplate
from dani_model.tokenizers.vocabulary import END, Tokenized, Vocabulary


def tokenize(template: TrainingTemplate, tokenizer: Tokenizer, examples: Iterable[Example]) -> list[Tokenized]:
    return [
        Tokenized(
            template.question(tokenizer, each.question) if isinstance(each, Exchange) else list(template.opening),
            tokenizer.split(each.text),
        )
        for each in examples
    ]


def lay_out(
    template: TrainingTemplate,
    vocabulary: Vocabulary,
    context: int,
    examples: Sequence[Example],
    tokenized: Sequence[Tokenized],
) -> Batch:
    """Each row reads just what `template.prompt` would give it. An exchange joins the one before if there is room."""
    ids: list[int] = []
    spans: list[int] = []
    unknown: dict[str, int] = {}
    start, previous = 0, None
    for example, (question, target) in zip(examples, tokenized, strict=True):
        question = template.shortened(question, context)
        room = template.room(context) - len(question)
        if not (template.remembers and isinstance(example, Exchange) and example.history):
            start = len(ids)
        elif not (example.follows(previous) and len(ids) - start <= room):
            start = len(ids)
            for tokens in template.history(vocabulary.tokenizer, example.history, room).values():
                ids += read_ids(vocabulary, tokens, unknown)
        spans += start, len(ids), len(ids) + len(question), len(ids) + len(question) + len(target) + 1
        ids += read_ids(vocabulary, question, unknown)
        ids += vocabulary.ids_of(target)
        ids.append(END)
        previous = example
    return Batch(np.array(ids, np.intp), np.array(spans, np.intp).reshape(-1, 4).T.copy(), tuple(unknown))
