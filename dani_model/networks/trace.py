"""One prediction, laid open. What a unit does to a token is worked out only when it is asked for."""

from dataclasses import dataclass
from typing import Literal

from dani_model.arrays import Floats


@dataclass(frozen=True)
class Feature:
    """One vector that goes into a prediction, and where it came from."""

    origin: Literal["question mean", "question", "start", "reply", "empty"]
    place: int  # "question": which token of the prompt, from 0. "reply" and "empty": how many tokens back, from 1.
    values: Floats


@dataclass(frozen=True, repr=False)
class Trace:
    """writes.sum(axis=0) @ output + bias is the logits."""

    features: tuple[Feature, ...]
    activations: Floats  # (U,) for each of the network's units
    writes: Floats  # (U, H) what each unit adds to the vector that the output layer reads
    output: Floats  # (H, V) the output layer's weights
    bias: Floats  # (V,)
    logits: Floats  # (V,)
    unit_inputs: Floats | None = None  # (features + 1, U) what each feature, then the bias, adds to each unit's input
    attention: Floats | None = None  # (layers, heads, features) how much this prediction looks at each feature
    streams: Floats | None = None  # (layers + 1, H) what the output layer would read before and after each layer

    def contributions(self, column: int) -> Floats:
        """(U,) what each unit adds to one token's logit."""
        return self.writes @ self.output[:, column]

    def pushes(self, unit: int) -> Floats:
        """(V,) what one unit adds to each token's logit."""
        pushes: Floats = self.writes[unit] @ self.output
        return pushes

    def logit_lens(self) -> Floats | None:
        """(layers + 1, V) the prediction at the embedding and after each layer."""
        return None if self.streams is None else self.streams @ self.output + self.bias
