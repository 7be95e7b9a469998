"""One training, frozen: what the trainer publishes, what a model file holds, and what training resumes from."""

import math
from dataclasses import dataclass, field

from dani_model.data.corpus import Corpus
from dani_model.data.sequences import Batch
from dani_model.data.source import Source
from dani_model.messages import DaniError
from dani_model.networks.layers import Weights
from dani_model.networks.protocol import Network
from dani_model.registry import network_class
from dani_model.settings import OF_LATER_STAGES, Choices, Settings
from dani_model.tokenizers.vocabulary import Vocabulary
from dani_model.training.batches import feed_of, steps_per_epoch
from dani_model.training.history import History
from dani_model.training.plan import Draw, Plan, generator
from dani_model.training.preparation import encode_corpus, prepare
from dani_model.training.recall import Recall
from dani_model.training.snapshots import Snapshot, Timeline

MOST_WEIGHTS = 30_000_000
MOST_WORKING_BYTES = 3_000_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    snapshot: Snapshot  # the newest weights
    choices: Choices = field(default_factory=dict)  # the settings that the user gave
    source: Source = field(default_factory=Source)
    history: History = field(default_factory=History)
    timeline: Timeline = ()
    optimizer_memory: Weights = field(default_factory=dict)
    seconds: float = 0.0  # spent training
    diverged: bool = False
    recall: Recall | None = None  # measured when it finishes; version 1 did not

    def __repr__(self) -> str:
        return f"<Run of {self.snapshot.name}: step {self.snapshot.step:,} of {self.snapshot.plan.steps:,}>"

    @property
    def finished(self) -> bool:
        return not self.diverged and self.snapshot.step >= self.snapshot.plan.steps


def new_run(corpus: Corpus, choices: Choices, source: Source | None = None) -> Run:
    """An untrained network and its plan. A setting that cannot work is refused here, before any training."""
    for name in choices.keys() & OF_LATER_STAGES:
        raise DaniError("{name} is for a new stage of a trained GPT. Name one to start from.", name=name, remedy="from")
    corpus, vocabulary, settings = prepare(corpus.imitated.alone, choices)
    kind: type[Network] = network_class(settings.model)
    examples = encode_corpus(corpus, kind.template, vocabulary, settings.context)
    check_memory(kind, settings, vocabulary, examples)
    network = kind.create(settings, vocabulary, generator(settings, Draw.WEIGHTS, 0))
    per_epoch = steps_per_epoch(feed_of(corpus, examples, network).sequences, settings.batch)
    plan = Plan().then(settings.epochs * per_epoch, per_epoch, len(corpus.taught))
    return Run(Snapshot.of(network.copy(writeable=False), corpus, plan, 0), dict(choices), source or Source())


def check_memory(kind: type[Network], settings: Settings, vocabulary: Vocabulary, examples: Batch) -> None:
    weights = sum(map(math.prod, kind.shapes(settings, vocabulary).values()))
    if weights > MOST_WEIGHTS:
        raise DaniError(
            "That network would have {weights:,} weights, and the limit is {limit:,}. Choose a smaller size.",
            weights=weights,
            limit=MOST_WEIGHTS,
        )
    lengths = examples.lengths
    usual, longest = (
        kind.working_numbers(settings, tokens) + tokens * len(vocabulary.outputs)
        for tokens in (int(lengths.mean()), int(lengths.max()))
    )
    needed = 4 * (longest + (min(settings.batch, len(examples)) - 1) * usual)
    if needed > MOST_WORKING_BYTES:
        raise DaniError(
            "One step would need {needed:.1f} GB, and the limit is {limit:.0f} GB. Choose a smaller batch or network.",
            needed=needed / 1e9,
            limit=MOST_WORKING_BYTES / 1e9,
        )
