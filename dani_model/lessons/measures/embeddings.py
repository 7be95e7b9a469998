"""Measures of the model's size, its vocabulary and its embeddings."""

from dani_model.explain.embeddings import word_card
from dani_model.lessons.measures.registry import measure
from dani_model.messages import DaniError
from dani_model.text import fold
from dani_model.training.run import Run


@measure("count")
def examples(run: Run, split: str = "train") -> int:
    return len(run.snapshot.corpus.split(split))


@measure("count")
def weights(run: Run) -> int:
    return run.snapshot.network.size


@measure("count")
def units(run: Run) -> int:
    return len(run.snapshot.network.units)


@measure("count")
def vocabulary(run: Run) -> int:
    return len(run.snapshot.vocabulary)


@measure("count")
def outputs(run: Run) -> int:
    return len(run.snapshot.vocabulary.outputs)


@measure("count")
def dimensions(run: Run) -> int:
    return int(run.snapshot.network.word_vectors().shape[1])


@measure("count")
def token_id(run: Run, word: str) -> int:
    ids = run.snapshot.vocabulary.ids
    found = ids.get(word, ids.get(fold(word)))
    if found is None:
        raise DaniError("“{word}” is not in this model's vocabulary. Choose a word from its corpus.", word=word[:40])
    return found


@measure("number")
def coordinate(run: Run, word: str, place: int) -> float:
    if place > dimensions(run):
        raise DaniError("An embedding has only {count} numbers.", count=dimensions(run))
    return float(run.snapshot.network.word_vectors()[token_id(run, word), place - 1])


@measure("number")
def similarity(run: Run, word: str, other: str) -> float:
    first, second = run.snapshot.network.word_vectors()[[token_id(run, word), token_id(run, other)]]
    return float(first @ second / ((first @ first) * (second @ second)) ** 0.5)


@measure("text")
def neighbour(run: Run, word: str) -> str:
    nearest = word_card(run.snapshot, token_id(run, word), 1).neighbours
    return "".join(run.snapshot.vocabulary.text(id_) for id_ in nearest)
