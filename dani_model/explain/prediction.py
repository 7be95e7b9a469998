"""One token of a reply, laid open: what went in, what each unit added, and the softmax that came out."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dani_model.arrays import Floats
from dani_model.data.sequences import Batch
from dani_model.inference.generation import Reply, context_of
from dani_model.inference.model import LanguageModel
from dani_model.inference.sampling import Sampling
from dani_model.messages import DaniError
from dani_model.networks.layers import softmax
from dani_model.networks.trace import Feature, Trace


@dataclass(frozen=True)
class Candidate:
    column: int
    text: str
    rank: int  # from 1
    logit: float
    weight: float  # exp(logit − the highest logit)
    probability: float  # the network's own
    chance: float  # of being drawn, after temperature and top-k/p
    chances_before: float  # where its stretch of the line of chances begins


@dataclass(frozen=True, eq=False, repr=False)
class Prediction:
    model: LanguageModel  # with any silenced units
    reply: Reply
    index: int  # of the token, from 0
    context: Batch  # its last prediction is this one
    trace: Trace
    column: int  # of the token explained
    stand_in: bool  # the reply's token is one that this network cannot say, so its favourite is explained instead

    def __repr__(self) -> str:
        return f"token {self.index + 1}, {self.text!r}, with probability {self.probability:.3f}"

    @cached_property
    def probabilities(self) -> Floats:
        return softmax(self.trace.logits)

    @property
    def text(self) -> str:
        return self.model.vocabulary.output_text(self.column)

    @property
    def probability(self) -> float:
        return float(self.probabilities[self.column])

    @property
    def logit(self) -> float:
        return float(self.trace.logits[self.column])

    @property
    def bias(self) -> float:
        return float(self.trace.bias[self.column])

    @property
    def contributions(self) -> Floats:
        """(U,) with the bias, these add up to the logit."""
        return self.trace.contributions(self.column)

    @property
    def highest_logit(self) -> float:
        return float(self.trace.logits.max())

    @property
    def total_weight(self) -> float:
        """Softmax's divisor."""
        return float(1 / self.probabilities.max())

    @property
    def surprise(self) -> float:
        """In bits: −log₂ of the probability, exact even where the probability is too small for a float."""
        return (self.highest_logit - self.logit + math.log(self.total_weight)) / math.log(2)

    def feature_text(self, feature: Feature) -> str:
        """The word that a feature came from, if it came from just one."""
        if feature.origin in ("question", "pieces"):
            return self.reply.prompt.tokens[feature.place].text
        return self.reply.tokens[self.index - feature.place].text if feature.origin == "reply" else ""

    def piece_contributions(self) -> list[tuple[str, float]]:
        """What each letter run and word pair of the question adds to the logit through the gist, largest first."""
        words, totals = [each.text for each in self.reply.prompt.tokens], defaultdict[str, float](float)
        for piece in self.trace.pieces:
            name = piece.letters or " + ".join(["<", *words][piece.place : piece.place + 2])
            totals[name] += float(self.trace.effect(piece.values, self.column))
        return sorted(totals.items(), key=lambda each: -abs(each[1]))

    def candidates(self, count: int, sampling: Sampling | None = None, also: int | None = None) -> list[Candidate]:
        """The most probable tokens. The one explained is always among them, and so is the one in column `also`."""
        logits = self.trace.logits
        order = np.argsort(-logits, kind="stable")
        chances = (sampling or self.reply.sampling).chances(logits)[order]
        before = chances.cumsum() - chances
        wanted = np.flatnonzero(np.isin(order, [self.column, self.column if also is None else also])).tolist()
        ranks = sorted(list(dict.fromkeys([*wanted, *range(min(count, len(order)))]))[: max(count, len(wanted))])
        return [
            Candidate(
                column=int(order[rank]),
                text=self.model.vocabulary.output_text(order[rank]),
                rank=rank + 1,
                logit=float(logits[order[rank]]),
                weight=math.exp(logits[order[rank]] - logits[order[0]]),
                probability=float(self.probabilities[order[rank]]),
                chance=float(chances[rank]),
                chances_before=float(before[rank]),
            )
            for rank in ranks
        ]

    def versus(self, rival: int) -> "Lead":
        trace = self.trace
        return Lead(
            rival=self.model.vocabulary.output_text(rival),
            probability=float(self.probabilities[rival]),
            lead=self.logit - float(trace.logits[rival]),
            unit_leads=self.contributions - trace.contributions(rival),
            bias_lead=self.bias - float(trace.bias[rival]),
        )


@dataclass(frozen=True)
class Lead:
    """Why one token scored above a rival: the units' leads and the bias's add up to the lead in logits."""

    rival: str
    probability: float
    lead: float
    unit_leads: Floats  # (U,)
    bias_lead: float


def predict(model: LanguageModel, reply: Reply, index: int) -> Prediction:
    """How this model sees token `index` of the reply, with the units silenced that were when it was written."""
    if not 0 <= index < len(reply.tokens):
        raise DaniError(
            "There is no token {number}: the reply has tokens 1 to {count}.", number=index + 1, count=len(reply.tokens)
        )
    model = model.silencing(reply.silenced)
    context = context_of(model, reply, index)
    trace = model.network.trace(context)
    column = int(model.vocabulary.columns[context.targets.ids[-1]])
    return Prediction(
        model, reply, index, context, trace, column if column >= 0 else int(trace.logits.argmax()), column < 0
    )


def last_probability(model: LanguageModel, batch: Batch, column: int) -> Floats:
    """(B,) the probability of one token at the last prediction of each row."""
    parts = []
    for _, chunk in batch.chunks():
        ends = chunk.targets.starts + chunk.targets.lengths - 1
        parts.append(softmax(model.network.forward(chunk).logits[ends])[:, column])
    return np.concatenate(parts)


def probability_then(model: LanguageModel, prediction: Prediction) -> float:
    """What another moment of the same run gives that token in that context; 0 if it had not been taught yet."""
    if prediction.column >= len(model.vocabulary.outputs):
        return 0.0
    context = context_of(model, prediction.reply, prediction.index)
    return float(last_probability(model, context, prediction.column)[0])
