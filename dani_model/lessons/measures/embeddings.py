"""Measures of the model's size, its vocabulary and its embeddings."""

from dani_model.explain.embeddings import word_card
from dani_model.inference.model import LanguageModel
from dani_model.lessons.measures.registry import measure
from dani_model.messages import DaniError
from dani_model.text import fold
from dani_model.training.run import Run


@measure("count")
def examples(run: Run, split: str = "train") -> int:
    return len(run.snapshot.corpus.split(split))


@measure("count")
def weights(model: LanguageModel) -> int:
    return model.network.size


@measure("count")
def units(model: LanguageModel) -> int:
    return len(model.network.units)


@measure("count")
def vocabulary(model: LanguageModel) -> int:
    return len(model.vocabulary)


@measure("count")
def outputs(model: LanguageModel) -> int:
    return len(model.vocabulary.outputs)


@measure("count")
def dimensions(model: LanguageModel) -> int:
    return int(model.network.word_vectors().shape[1])


@measure("count")
def token_id(model: LanguageModel, word: str) -> int:
    ids = model.vocabulary.ids
    found = ids.get(word, ids.get(fold(word)))
    if found is None:
        raise DaniError("“{word}” is not in this model's vocabulary. Choose a word from its corpus.", word=word[:40])
    return found


@measure("number")
def coordinate(model: LanguageModel, word: str, place: int) -> float:
    if place > dimensions(model):
        raise DaniError("An embedding has only {count} numbers.", count=dimensions(model))
    return float(model.network.word_vectors()[token_id(model, word), place - 1])


@measure("number")
def similarity(model: LanguageModel, word: str, other: str) -> float:
    first, second = model.network.word_vectors()[[token_id(model, word), token_id(model, other)]]
    return float(first @ second / ((first @ first) * (second @ second)) ** 0.5)


@measure("text")
def neighbour(model: LanguageModel, word: str) -> str:
    nearest = word_card(model, token_id(model, word), 1).neighbours
    return "".join(model.vocabulary.text(id_) for id_ in nearest)
