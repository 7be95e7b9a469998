"""Bits per character: a score for text that does not depend on how the text is cut into tokens."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dani_model.data.corpus import Corpus
from dani_model.data.encoding import reads_running, tokenize
from dani_model.data.examples import Example, as_written, exchanges_in
from dani_model.evaluation.figures import Estimate, Figures, mean
from dani_model.networks.loss import Forced, teacher_force
from dani_model.networks.protocol import Network
from dani_model.tokenizers.vocabulary import UNKNOWN
from dani_model.training.machine import one_thread
from dani_model.training.preparation import encode


def held_out_text(corpus: Corpus) -> Sequence[Example]:
    """That of the last stage that had any."""
    splits = (part.validation for part in reversed(corpus.parts))
    return next((split for split in splits if split and not exchanges_in(split[:1])), ())


def bits_per_character(network: Network, documents: Sequence[Example]) -> float | None:
    """Over every character, line ends included. None if there are no documents."""
    if not documents:
        return None
    with one_thread():
        return in_bits(teacher_force(network, encode(documents, network)), network, documents).value


def in_bits(forced: Forced, network: Network, documents: Sequence[Example]) -> Estimate:
    """Per character, from the losses of the documents' tokens: the network's own, or a baseline's."""
    characters = np.array([len(as_written(each)) or len(each.text) + 1 for each in documents])
    unwritten = _unwritten_bits(network, documents) * characters / characters.sum()
    return mean(np.bincount(forced.owners, forced.losses) / math.log(2) + unwritten, characters)


def _unwritten_bits(network: Network, documents: Sequence[Example]) -> float:
    """What the network cannot write is not skipped. An unknown token is spelt out in bytes, with one to end it.

    A network that takes each sentence as one line also pays, by counting, for what each gap between words really was.
    """
    vocabulary, template = network.vocabulary, network.template
    tokens = Counter(token for each in tokenize(template, vocabulary.tokenizer, documents) for token in each.target)
    bits = sum(
        count * 8.0 * (len(vocabulary.tokenizer.join([token]).encode()) + 1)
        for (token, count), id_ in zip(tokens.items(), vocabulary.ids_of(tokens), strict=True)
        if id_ == UNKNOWN or vocabulary.columns[id_] < 0
    )
    if not reads_running(template, vocabulary.tokenizer):
        gaps = Counter(re.findall(r"\s+", "".join(map(as_written, documents))))
        bits += sum(count * math.log2(gaps.total() / count) for count in gaps.values())
    return bits


def with_bits(figures: Figures, forced: Forced, network: Network, examples: Sequence[Example]) -> Figures:
    """Only plain text has them."""
    return (
        figures if exchanges_in(examples) else replace(figures, bits_per_character=in_bits(forced, network, examples))
    )
