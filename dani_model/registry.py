"""Networks, presets and tokenizers by name. Classes are imported on first use, so that `dani --help` needs no NumPy."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from dani_model.messages import Note


@dataclass(frozen=True)
class NetworkEntry:
    path: str  # "module:Class"
    title: Note
    about: Note  # one line, for choosing among them
    settings: tuple[str, ...] = ()  # those of its own; a setting that no network claims belongs to all


NETWORKS = {
    "classic": NetworkEntry(
        "dani_model.networks.classic:Classic",
        Note("classic"),
        Note("One hidden layer over the mean of your words. Trains in seconds."),
        ("preset", "embedding", "window", "hidden"),
    ),
    "transformer": NetworkEntry(
        "dani_model.networks.transformer:Transformer",
        Note("transformer"),
        Note("Reads word order and spelling, one message at a time. For a FAQ."),
        ("preset", "layers", "width", "heads", "ngram", "pairs", "piece_dropout", "distractors"),
    ),
    "gpt": NetworkEntry(
        "dani_model.networks.gpt:GPT",
        Note("GPT"),
        Note("Follows a conversation, as real ones do. Trains in minutes."),
        ("layers", "width", "heads", "conversations"),
    ),
}

PRESETS = {
    "phrasings": Note("many ways of asking for each answer"),
    "few-phrasings": Note("a few ways of asking for each answer"),
    "faq": Note("a short list of questions, each with its answer"),
    "long-answers": Note("much text to learn by heart"),
    "directory": Note("many separate facts to learn by heart"),
    "compose": Note("replies to put together from parts, as in translation"),
    "none": Note("settings that are not fitted to the data"),
}

TOKENIZERS = {
    "words": "dani_model.tokenizers.words:Words",
    "letters": "dani_model.tokenizers.words:Letters",
    "bpe": "dani_model.tokenizers.bpe:BytePairs",
}


def network_class(name: str) -> Any:
    return resolve_name(NETWORKS[name].path)


def tokenizer_class(name: str) -> Any:
    return resolve_name(TOKENIZERS[name])
