"""The whole account of one token, as `dani explain` and the Python API give it."""

from dataclasses import asdict, dataclass
from typing import Any

from dani_model.explain.prediction import Prediction, predict
from dani_model.explain.provenance import Provenance, provenance
from dani_model.explain.removal import WordEffect, word_effects
from dani_model.explain.sources import Influence, sources
from dani_model.inference.generation import generate
from dani_model.messages import DaniError
from dani_model.training.snapshots import Snapshot


@dataclass(frozen=True)
class Explanation:
    prediction: Prediction
    words: list[WordEffect]
    sources: list[Influence]
    provenance: Provenance

    def as_json(self) -> dict[str, Any]:
        prediction, anatomy = self.prediction, self.prediction.anatomy
        units = zip(prediction.snapshot.network.units, anatomy.activations, prediction.contributions, strict=True)
        return {
            "question": prediction.reply.question,
            "reply": prediction.reply.text,
            "unknown_words": prediction.reply.unknown_words,
            "provenance": self.provenance.kind,
            "number": prediction.index + 1,
            "token": prediction.reply.tokens[prediction.index].text,
            "probability": prediction.probability,
            "surprise": prediction.surprise,
            "logit": prediction.logit,
            "bias": prediction.bias,
            "features": [value for feature in anatomy.features for value in feature.values.tolist()],
            "feature_labels": [
                {
                    "origin": each.origin,
                    "place": each.place,
                    "text": prediction.feature_text(each),
                    "size": each.values.size,
                }
                for each in anatomy.features
            ],
            "units": [
                {"name": name, "activation": float(activation), "contribution": float(contribution)}
                for name, activation, contribution in units
            ],
            "attention": None if anatomy.attention is None else anatomy.attention.tolist(),
            "candidates": [
                {"text": each.text, "logit": each.logit, "probability": each.probability}
                for each in prediction.candidates(8)
            ],
            "words": [asdict(word) for word in self.words],
            "sources": [{**each.exchange.as_json(), "influence": each.influence} for each in self.sources],
        }


def explain(snapshot: Snapshot, question: str, number: int | None = None) -> Explanation:
    """Token `number`, from 1, of the network's greedy reply. By default, the first that the network wrote."""
    reply = generate(snapshot, question)
    given = sum(token.given for token in reply.tokens)
    prediction = predict(snapshot, reply, given if number is None else number - 1)
    if prediction.stand_in:
        raise DaniError(
            "“{word}” is in no training reply, so Dani cannot say it. Choose one token that is.",
            word=reply.tokens[prediction.index].text,
        )
    return Explanation(prediction, word_effects(prediction), sources(prediction), provenance(snapshot, reply))
