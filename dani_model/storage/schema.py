"""The JSON in a model file. A file may come from anyone, so msgspec checks every type and range as it reads."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from msgspec import Meta, Struct

from dani_model.tokenizers.roles import Role
from dani_model.training.recall import Recall

VERSION = 2

type Count = Annotated[int, Meta(ge=0, le=2**40)]
type Positive = Annotated[int, Meta(ge=1, le=2**40)]
type StoredChoices = dict[str, int | float | str]


class Header(Struct):
    """What every version begins with."""

    format: Literal["dani-model"]
    version: Count


class StoredExchange(Struct, array_like=True, omit_defaults=True, gc=False):
    """In version 1, a document was one of these with no question."""

    question: str
    answer: str
    history: bool | list[tuple[Role, str]] = False  # true: the conversation of the exchange before
    origin: str = ""
    rejected: str = ""


class StoredDocument(TypedDict):
    text: str
    origin: str
    running: NotRequired[bool]  # the text is as it was written, with its white space


StoredExamples = list[StoredExchange | StoredDocument]


class StoredNote(Struct):
    template: str
    details: dict[str, "int | float | str | StoredNote"]
    name: str = ""  # a Remark's


class StoredCorpus(Struct):
    name: str
    bundled: bool
    train: Annotated[StoredExamples, Meta(min_length=1)]
    validation: StoredExamples
    test: StoredExamples
    notes: Annotated[list[StoredNote], Meta(max_length=1000)]
    limits: Annotated[list[StoredNote], Meta(max_length=1000)]
    tells_apart: bool = False


class StoredSource(Struct):
    data: list[str] | str | None  # version 1 had one file, or none
    validation: str | None
    test: str | None
    options: dict[str, Any]
    fingerprint: str
    parent: str | None = None
    prefers: bool = False


class StoredAbout(Header):
    choices: StoredChoices
    source: StoredSource
    taught: list[StoredExchange]
    finished: bool
    diverged: bool
    epoch: float
    validation_loss: float | None
    seconds: float | None = None  # spent training


class StoredStage(Struct, omit_defaults=True):
    start: Count
    length: Count
    stop: Count
    steps_per_epoch: Positive
    taught: Count
    drilled: tuple[Count, ...]
    pace: float
    adds: StoredCorpus | None = None  # its own data alone
    taught_before: list[StoredExchange] = []  # with `adds`: all that was taught on the data before
    changes: StoredChoices = {}
    restarts: bool = False
    preferred: tuple[Count, ...] = ()
    chosen: bool = False
    reference: tuple[float, ...] = ()
    harm: float | None = None


class StoredMoment(Struct, frozen=True):
    """A vocabulary and the taught exchanges only grow, so their sizes are enough to say what they were."""

    step: Count
    tokens: Count
    outputs: Positive
    taught: Count


class StoredRun(Struct):
    settings: StoredChoices
    corpus: StoredCorpus
    tokens: tuple[str, ...]
    outputs: tuple[Count, ...]
    plan: Annotated[list[StoredStage], Meta(min_length=1)]
    newest: StoredMoment
    timeline: list[StoredMoment]
    validation: tuple[tuple[Count, float], ...]
    seconds: float
    deferred: Count = 0  # training examples that follow those of `corpus`, in a document of their own
    skills: dict[str, tuple[Annotated[float, Meta(ge=0, le=1)], ...]] = {}
    tokenizer: tuple[str, ...] = ()  # its state
    measured: tuple[tuple[Count, float], ...] = ()
    recall: Recall | None = None
