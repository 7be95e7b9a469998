"""What a report holds."""

import math
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any

from dani_model.evaluation.calibration import Calibration
from dani_model.evaluation.curve import CurveReading
from dani_model.evaluation.figures import Estimate, Figures
from dani_model.inference.notebook import table
from dani_model.messages import Note
from dani_model.tokenizers.roles import Conversation

QUOTED = ("loss", "next_token_accuracy", "exact_reply")


@dataclass(frozen=True)
class Failure:
    question: str
    expected: str
    generated: str
    first_wrong: int  # an index into the tokens of the greedy reply; the token that ends it, when it stops too soon
    expected_span: tuple[int, int]  # the characters of the token that was due there; none, for the end of the reply
    generated_span: tuple[int, int]  # and of the token that it wrote instead
    history: Conversation = ()


@dataclass(frozen=True)
class SplitReport:
    name: str
    exchanges: int  # in the split
    scored: int  # fewer, for a sample of a very large training split
    tokens: int  # reply tokens scored, with the end of each reply
    network: Figures
    word_counting: Figures
    nearest_question: Figures | None  # None for plain text
    unknown_words: float  # the share of question tokens outside the vocabulary; of all tokens, for plain text
    unknown_reply_tokens: float  # the share that the network cannot say: always wrong, and left out of the loss
    seen_questions: float | None  # the share of exchanges whose question is in training; None for plain text
    seen_replies: float  # the share whose reply is
    calibration: Calibration | None  # None for the training split
    first_token_calibration: Calibration | None  # and for plain text
    failures: tuple[Failure, ...] = field(repr=False)  # for the training split, only when nothing is held out
    skills: dict[str, Estimate] = field(default_factory=dict)  # whole replies right, for the bundled conversations


@dataclass(frozen=True, repr=False)
class Report:
    model: str
    step: int
    epoch: float
    splits: dict[str, SplitReport]  # in the order train, validation, test
    missing: dict[str, Note]  # why each of the others is absent
    curve: CurveReading
    notes: tuple[Note, ...]  # what to bear in mind when reading the figures

    @property
    def headline(self) -> SplitReport | None:
        """The split to quote. Training rows never are."""
        return self.splits.get("test") or self.splits.get("validation")

    @property
    def reason(self) -> Note | None:
        """Why there is no headline."""
        if self.headline:
            return None
        return Note("Nothing is held out, so there is no fair score. Give a file of new examples.", remedy="test")

    def __repr__(self) -> str:
        quoted = (f"{name} {value}" for name, value in zip(QUOTED, _quoted(self.headline), strict=True) if value)
        return f"<Report on {self.headline.name}: {', '.join(quoted)}>" if self.headline else f"<Report: {self.reason}>"

    def _repr_html_(self) -> str:
        rows = ((name, split.exchanges, *_quoted(split)) for name, split in self.splits.items())
        return table(str(self.reason or self.curve.meaning), ("split", "examples", *QUOTED), rows)

    def as_json(self) -> dict[str, Any]:
        headline = self.headline
        figures = headline.network if headline else Figures()
        quoted = {name: getattr(figures, name) for name in QUOTED}
        quoted["bits_per_character"] = figures.bits_per_character
        top = {name: estimate and estimate.value for name, estimate in quoted.items()}
        return {**_plain({"split": headline and headline.name, **top, "reason": self.reason}), **_plain(self)}


def _quoted(split: SplitReport | None) -> list[str]:
    estimates = (split and getattr(split.network, name) for name in QUOTED)
    return [f"{estimate.value:.3f}" if estimate else "" for estimate in estimates]


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {each.name: _plain(getattr(value, each.name)) for each in fields(value)}
    if isinstance(value, dict):
        return {name: _plain(each) for name, each in value.items()}
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return str(value) if isinstance(value, Note) else value
