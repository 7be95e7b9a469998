"""Vocabularies and batches for a network that reads one turn, without a corpus."""

from dani_model.data import encoding
from dani_model.tokenizers.templates import OneTurn
from dani_model.tokenizers.words import Words


def tokenize(tokenizer, examples):
    return encoding.tokenize(OneTurn(), tokenizer, examples)


def vocabulary_of(examples):
    return OneTurn().first_vocabulary(Words()).extended(tokenize(Words(), examples))[0]


def encode(examples, vocabulary, context):
    return encoding.lay_out(OneTurn(), vocabulary, context, examples, tokenize(vocabulary.tokenizer, examples))
