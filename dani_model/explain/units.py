"""What one unit responds to in the training data, and which tokens it pushes."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from dani_model.arrays import Floats, Ints
from dani_model.data.examples import question_of
from dani_model.data.sequences import Batch
from dani_model.explain.prediction import Prediction
from dani_model.training.snapshots import Snapshot

SAMPLED_TOKENS = 20_000


@dataclass(frozen=True)
class Context:
    activation: float
    question: str
    before: str  # the end of the reply so far
    following: str  # the token that came next


@dataclass(frozen=True)
class UnitCard:
    highest: list[Context]
    lowest: list[Context]
    raises: list[tuple[str, float]]  # the logits that it adds most to, in this prediction
    lowers: list[tuple[str, float]]


def unit_card(prediction: Prediction, unit: int, count: int = 3) -> UnitCard:
    """Its strongest contexts are left out where the training data is not at hand."""
    model = prediction.model
    pushes, text = prediction.trace.pushes(unit), model.vocabulary.output_text
    by_push = np.argsort(pushes).tolist()
    highest, lowest = _extremes(model, unit, count) if isinstance(model, Snapshot) else ([], [])
    return UnitCard(
        highest,
        lowest,
        raises=[(text(column), float(pushes[column])) for column in by_push[::-1][:count] if pushes[column] > 0],
        lowers=[(text(column), float(pushes[column])) for column in by_push[:count] if pushes[column] < 0],
    )


def _extremes(snapshot: Snapshot, unit: int, count: int) -> tuple[list[Context], list[Context]]:
    rows, sample, activations = _activations(snapshot)
    by_activation = np.argsort(activations[:, unit])
    owners, places = sample.targets.owners(), sample.targets.places()

    def contexts(order: Ints) -> list[Context]:
        found: dict[tuple[str, str], Context] = {}  # one for each point in a reply, whatever the phrasing
        for n in order[:500]:
            tokens = [snapshot.vocabulary.tokens[id_] for id_ in sample.targets.row(owners[n])[: places[n]][-6:]]
            before, following = (
                snapshot.vocabulary.tokenizer.join(tokens),
                snapshot.vocabulary.text(sample.targets.ids[n]),
            )
            question = question_of(snapshot.corpus.examples[rows[owners[n]]])
            found.setdefault((before, following), Context(float(activations[n, unit]), question, before, following))
            if len(found) == count:
                break
        return list(found.values())

    return contexts(by_activation[::-1]), contexts(by_activation)


@lru_cache(maxsize=1)
def _activations(snapshot: Snapshot) -> tuple[Ints, Batch, Floats]:
    examples = snapshot.examples
    rows = examples.spread(SAMPLED_TOKENS)
    sample = examples.take(rows)
    return rows, sample, np.concatenate([snapshot.network.forward(chunk).activations() for _, chunk in sample.chunks()])
