"""Frozen moments of a run, and the two byte budgets within which they are kept."""

import math
from dataclasses import dataclass
from typing import Self

from dani_model.data.corpus import Corpus
from dani_model.data.sequences import Batch
from dani_model.inference.model import LanguageModel
from dani_model.messages import DaniError
from dani_model.networks.protocol import Network
from dani_model.training.examples import encode_corpus
from dani_model.training.plan import Plan

TIMELINE_BYTES = 34_000_000  # the moments that time travel can visit
TIMELINE_MOMENTS = 48
PINNED_BYTES = 15_000_000  # the moments behind recent replies
PINNED_CORPORA = 3  # each new run reads its own copy of the data, which may be far larger than its weights


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Snapshot(LanguageModel):
    """A language model together with the record of what led to it."""

    corpus: Corpus  # with only what had been taught by then
    plan: Plan
    step: int  # steps taken

    @classmethod
    def of(cls, network: Network, corpus: Corpus, plan: Plan, step: int) -> Self:
        return cls(network, network.template, corpus.is_text, corpus=corpus, plan=plan, step=step)

    @property
    def epoch(self) -> float:
        return self.plan.epoch(self.step)

    @property
    def examples(self) -> Batch:
        """The corpus's examples as ids, row for row."""
        return encode_corpus(self.corpus, self.network.template, self.vocabulary, self.settings.context)


def with_training(model: LanguageModel) -> Snapshot:
    """For what cannot be done without the record."""
    if not isinstance(model, Snapshot):
        raise DaniError("This needs the model's training data, which is not at hand.")
    return model


Timeline = tuple[Snapshot, ...]


def thin(timeline: Timeline, most_bytes: int | None = None) -> Timeline:
    """Drops the most crowded moments until the rest fit. Gaps are on a root scale, which favours early ones."""
    kept = list(timeline)
    while len(kept) > TIMELINE_MOMENTS or sum(snapshot.nbytes for snapshot in kept) > (most_bytes or TIMELINE_BYTES):
        gaps = {i: math.cbrt(kept[i + 1].step) - math.cbrt(kept[i - 1].step) for i in range(1, len(kept) - 1)}
        del kept[min(gaps, key=gaps.__getitem__, default=0)]
    return tuple(kept)


class Pins:
    """Keeps the snapshots behind the latest replies alive. A reply itself holds its snapshot only weakly."""

    def __init__(self) -> None:
        self._snapshots: list[LanguageModel] = []

    def pin(self, snapshot: LanguageModel) -> None:
        """The newest pin stays whatever its size, or a large model's reply could never be inspected."""
        self._snapshots = [*(each for each in self._snapshots if each is not snapshot), snapshot]
        while len(self._snapshots) > 1 and self._too_many():
            del self._snapshots[0]

    def _too_many(self) -> bool:
        corpora = {id(each.corpus.train) for each in self._snapshots if each.corpus}
        return len(corpora) > PINNED_CORPORA or sum(each.nbytes for each in self._snapshots) > PINNED_BYTES
