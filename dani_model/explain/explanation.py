"""The whole account of one token, as `dani explain` and the Python API give it."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from dani_model.explain.heads import DecisiveHead, decisive_head
from dani_model.explain.prediction import Prediction, predict
from dani_model.explain.provenance import Provenance, provenance
from dani_model.explain.removal import WordEffect, word_effects
from dani_model.explain.sources import Influence, sources
from dani_model.inference.generation import generate
from dani_model.inference.model import LanguageModel
from dani_model.inference.notebook import table
from dani_model.inference.support import Support, support_for
from dani_model.messages import DaniError
from dani_model.tokenizers.roles import Conversation
from dani_model.training.snapshots import Snapshot


@dataclass(frozen=True, repr=False)
class Explanation:
    prediction: Prediction
    words: list[WordEffect]
    sources: list[Influence]
    provenance: Provenance | None  # like the sources, it needs the training data

    @cached_property
    def head(self) -> DecisiveHead | None:
        return decisive_head(self.prediction)

    @property
    def support(self) -> Support | None:
        return support_for(self.prediction.reply.question, beside=True)

    def __repr__(self) -> str:
        beside = f" Support: {self.support.text!r}" if self.support else ""
        return f"<Explanation of {self.prediction!r}{beside}>"

    def _repr_html_(self) -> str:
        why = self.as_json()
        units = sorted(why["units"], key=lambda unit: -abs(unit["contribution"]))
        parts = (
            (repr(self), why["candidates"], "text", "probability"),
            ("The units that moved its logit most", units, "name", "contribution"),
            ("The probability lost without each word", why["words"], "text", "effect"),
            ("The training examples behind it", why["sources"], "answer", "influence"),
        )
        return "".join(
            table(caption, (label, value), ((row[label], f"{row[value]:.3f}") for row in rows[:8]))
            for caption, rows, label, value in parts
            if rows
        )

    def as_json(self) -> dict[str, Any]:
        prediction, trace, head = self.prediction, self.prediction.trace, self.head
        units = zip(prediction.model.network.units, trace.activations, prediction.contributions, strict=True)
        return {
            "question": prediction.reply.question,
            "history": [{"role": role.name.lower(), "text": text} for role, text in prediction.reply.history],
            "reply": prediction.reply.text,
            "support": self.support and self.support.text,
            "unknown_words": prediction.reply.unknown_words,
            "provenance": self.provenance and self.provenance.kind,
            "question_seen": self.provenance and self.provenance.question_seen,
            "number": prediction.index + 1,
            "token": prediction.reply.tokens[prediction.index].text,
            "probability": prediction.probability,
            "surprise": prediction.surprise,
            "logit": prediction.logit,
            "bias": prediction.bias,
            "features": [value for feature in trace.inputs for value in feature.values.tolist()],
            "feature_labels": [
                {
                    "origin": each.origin,
                    "place": each.place,
                    "text": prediction.feature_text(each),
                    "size": each.values.size,
                }
                for each in trace.inputs
            ],
            "units": [
                {"name": name, "activation": float(activation), "contribution": float(contribution)}
                for name, activation, contribution in units
            ],
            "pieces": [{"text": text, "contribution": value} for text, value in prediction.piece_contributions()],
            "attention": None if trace.attention is None else trace.attention.tolist(),
            "head": head and {"name": prediction.model.network.units[head.unit], "silenced": head.silenced},
            "candidates": [
                {"text": each.text, "logit": each.logit, "probability": each.probability}
                for each in prediction.candidates(8)
            ],
            "words": [asdict(word) for word in self.words],
            "sources": [
                {**each.example.as_json(), "influence": each.influence, "file": each.example.origin or None}
                for each in self.sources
            ],
        }


def explain(
    model: LanguageModel,
    question: str,
    number: int | None = None,
    history: Conversation = (),
    silenced: frozenset[int] = frozenset(),
) -> Explanation:
    """Token `number`, from 1, of the network's greedy reply. By default, the first that the network wrote."""
    reply = generate(model, question, history=history, silenced=silenced)
    given = sum(token.given for token in reply.tokens)
    prediction = predict(model, reply, given if number is None else number - 1)
    if prediction.stand_in:
        raise DaniError(
            "“{word}” is in no training reply, so Dani cannot say it. Choose one token that is.",
            word=reply.tokens[prediction.index].text,
        )
    if not isinstance(model, Snapshot):
        return Explanation(prediction, word_effects(prediction), [], None)
    return Explanation(prediction, word_effects(prediction), sources(prediction), provenance(model, reply))
