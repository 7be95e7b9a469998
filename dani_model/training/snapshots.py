"""Frozen moments of a run, and the two byte budgets within which they are kept."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from dani_model.data.corpus import Corpus
from dani_model.data.sequences import Batch
from dani_model.networks.protocol import Network
from dani_model.settings import Settings
from dani_model.tokenizers.vocabulary import Vocabulary
from dani_model.training.examples import encode_corpus
from dani_model.training.plan import Plan

TIMELINE_BYTES = 34_000_000  # the moments that time travel can visit
TIMELINE_MOMENTS = 48
PINNED_BYTES = 15_000_000  # the moments behind recent replies
PINNED_CORPORA = 3  # each new run reads its own copy of the data, which may be far larger than its weights


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Read-only weights, with all that led to them. Any thread may use one."""

    network: Network
    corpus: Corpus  # with only what had been taught by then
    plan: Plan
    step: int  # steps taken

    @property
    def settings(self) -> Settings:
        return self.network.settings

    @property
    def vocabulary(self) -> Vocabulary:
        return self.network.vocabulary

    @property
    def epoch(self) -> float:
        return self.plan.epoch(self.step)

    @property
    def examples(self) -> Batch:
        """The corpus's exchanges as ids, row for row."""
        return encode_corpus(self.corpus, self.vocabulary, self.settings.context)

    @cached_property
    def nbytes(self) -> int:
        return sum(weight.nbytes for weight in self.network.weights.values())

    def silencing(self, units: frozenset[int]) -> Self:
        """A view of the same weights with those units held at zero."""
        return self if units == self.network.silenced else replace(self, network=replace(self.network, silenced=units))


Timeline = tuple[Snapshot, ...]


def thin(timeline: Timeline) -> Timeline:
    """Drops the most crowded moments until the rest fit. Gaps are on a root scale, which favours early ones."""
    kept = list(timeline)
    while len(kept) > TIMELINE_MOMENTS or sum(snapshot.nbytes for snapshot in kept) > TIMELINE_BYTES:
        gaps = {i: math.cbrt(kept[i + 1].step) - math.cbrt(kept[i - 1].step) for i in range(1, len(kept) - 1)}
        del kept[min(gaps, key=gaps.__getitem__, default=0)]
    return tuple(kept)


class Pins:
    """Keeps the snapshots behind the latest replies alive. A reply itself holds its snapshot only weakly."""

    def __init__(self) -> None:
        self._snapshots: list[Snapshot] = []

    def pin(self, snapshot: Snapshot) -> None:
        """The newest pin stays whatever its size, or a large model's reply could never be inspected."""
        self._snapshots = [*(each for each in self._snapshots if each is not snapshot), snapshot]
        while len(self._snapshots) > 1 and self._too_many():
            del self._snapshots[0]

    def _too_many(self) -> bool:
        corpora = {id(each.corpus.train) for each in self._snapshots}
        return len(corpora) > PINNED_CORPORA or sum(each.nbytes for each in self._snapshots) > PINNED_BYTES
