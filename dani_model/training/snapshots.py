"""Frozen moments of a run, and the two byte budgets within which they are kept."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

from dani_model.data.corpus import Corpus
from dani_model.data.encoding import reads_running
from dani_model.data.sequences import Batch
from dani_model.inference.model import LanguageModel
from dani_model.messages import DaniError
from dani_model.networks.protocol import Network
from dani_model.tokenizers.templates import LINE_BREAK, RunningText
from dani_model.training.plan import Plan, Stage
from dani_model.training.preparation import encode_corpus

TIMELINE_BYTES = 34_000_000  # the moments that time travel can visit
TIMELINE_MOMENTS = 48
PINNED_BYTES = 15_000_000  # the moments behind recent replies
PINNED_CORPORA = 3  # each new run reads its own copy of the data, which may be far larger than its weights

type Kind = Literal["train", "pre-train", "fine-tune", "prefer"]


class Phase(NamedTuple):
    """A stage as a user counts them: with any epochs that were added to it, and any teaching."""

    kind: Kind
    opening: Stage
    stop: int


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Snapshot(LanguageModel):
    """A language model together with the record of what led to it."""

    corpus: Corpus  # with only what had been taught by then
    plan: Plan
    step: int  # steps taken

    @classmethod
    def of(cls, network: Network, corpus: Corpus, plan: Plan, step: int) -> Self:
        template, tokenizer = network.template, network.vocabulary.tokenizer
        if corpus.is_text and corpus.is_running and reads_running(template, tokenizer):
            template = RunningText(tuple(tokenizer.split(LINE_BREAK)))
        return cls(network, template, corpus.is_text, corpus=corpus, plan=plan, step=step)

    @property
    def phases(self) -> list[Phase]:
        """Of the whole plan, including those to come."""
        openings = [stage for stage in self.plan.stages if stage.opens]
        stops = [*(stage.start for stage in openings[1:]), self.plan.steps]
        return [Phase(self._kind_of(stage), stage, stop) for stage, stop in zip(openings, stops, strict=True)]

    @property
    def phase(self) -> Phase:
        """That of the last step taken."""
        return next(phase for phase in self.phases if self.step <= phase.stop)

    def _kind_of(self, stage: Stage) -> Kind:
        if stage.preferred:
            return "prefer"
        return "pre-train" if (stage.adds or self.corpus.parts[0]).is_text else "fine-tune" if stage.adds else "train"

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


type Timeline = tuple[Snapshot, ...]


def thin(timeline: Timeline, most_bytes: int | None = None, best: int = 0) -> Timeline:
    """Drops the most crowded moments until the rest fit. Gaps are on a root scale, which favours early ones.

    The last to go are those at which a phase ends, and the one of step `best`.
    """
    kept = list(timeline)
    prized = {best, *(stage.start for snapshot in kept[-1:] for stage in snapshot.plan.stages if stage.opens)}
    while len(kept) > TIMELINE_MOMENTS or sum(snapshot.nbytes for snapshot in kept) > (most_bytes or TIMELINE_BYTES):
        gaps = {i: math.cbrt(kept[i + 1].step) - math.cbrt(kept[i - 1].step) for i in range(1, len(kept) - 1)}
        del kept[min(gaps, key=lambda i: (kept[i].step in prized, gaps[i]), default=0)]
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
