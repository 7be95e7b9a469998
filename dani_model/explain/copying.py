"""The attention heads that copy, found by measurement and then tested by silencing them.

The model is told a few names, and asked for each back. A head that copies looks, just before each token of
the name is written, at that same token where it was said before (an induction head). The names are made up, so they
cannot be recited.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from dani_model.arrays import Floats, Ints
from dani_model.data.sequences import Batch
from dani_model.inference.model import LanguageModel
from dani_model.messages import DaniError
from dani_model.networks.layers import softmax
from dani_model.tokenizers.roles import Role, Turn

NAMES = ("Zorelia", "Tuvano", "Kimbra", "Odalino", "Bresuna", "Yartel")
FEW_NAMES, LARGE = 2, 20_000_000  # with that many weights, only so many names are tried
COPIES = 0.3  # the least probability of a name's tokens at which the model is said to copy
LOST = 0.1  # heads are silenced until only this share of that probability is left
LOOKS = 0.05  # a head with less of its attention on the name is never silenced


class Trial(NamedTuple):
    """Geometric means of the probability of each token."""

    name: float
    rest: float  # of the reply's other tokens


@dataclass(frozen=True, repr=False)
class Copying:
    scores: dict[str, float]  # by head, highest first: the share of its attention that went to the token to be copied
    heads: tuple[str, ...]  # the first of them, as many as it takes to lose the name; none if the model does not copy
    others: tuple[str, ...]  # as many others, for a control: those that look least, from the same layers if possible
    intact: Trial
    silenced: Trial
    control: Trial
    names: tuple[str, ...]

    def __repr__(self) -> str:
        found = " ".join(self.heads) or "none"
        return f"<Copying heads: {found}; a name's tokens go from {self.intact.name:.1%} to {self.silenced.name:.1%}>"

    @property
    def lost(self) -> bool:
        return bool(self.heads) and self.silenced.name <= LOST * self.intact.name

    def as_json(self) -> dict[str, Any]:
        trials = {name: getattr(self, name)._asdict() for name in ("intact", "silenced", "control")}
        return {"scores": self.scores, "heads": self.heads, "others": self.others, "names": self.names, **trials}


class _Probe(NamedTuple):
    batch: Batch  # the conversation, and the reply with the name
    ids: Ints  # all of it
    copied: Ints  # the places of the name's tokens in the reply


def copying_heads(model: LanguageModel, progress: Callable[[float], None] = lambda _: None) -> Copying:
    network = model.network
    if not (network.causal and network.heads):
        raise DaniError("Only a GPT copies from earlier turns. Choose that network.", remedy="model")
    names = NAMES[:FEW_NAMES] if network.size > LARGE else NAMES
    probes = [_probe(model, name) for name in names]
    looks: list[Floats] = []
    for probe in probes:
        progress(0.2 * len(looks) / len(probes))
        looks.append(_looks(model, probe))
    scores = dict(zip(network.heads, np.concatenate(looks, axis=1).mean(axis=1).tolist(), strict=True))
    ranked = sorted(scores, key=lambda unit: -scores[unit])
    most = min(len(ranked) // 2, sum(score >= LOOKS for score in scores.values()))

    silenced = intact = _trial(model, probes, ())
    count = 0
    while intact.name >= COPIES and count < most and silenced.name > LOST * intact.name:
        progress(0.3 + 0.6 * (count / most) ** 0.5)
        count = min(most, count + 1 if count < 8 and network.size <= LARGE else max(4, 2 * count))
        silenced = _trial(model, probes, ranked[:count])
    progress(0.9)
    others = _controls(network.units, ranked, count)
    return Copying(
        {network.units[unit]: scores[unit] for unit in ranked},
        tuple(network.units[unit] for unit in ranked[:count]),
        tuple(network.units[unit] for unit in others),
        intact,
        silenced,
        _trial(model, probes, others) if others else intact,
        names,
    )


def _probe(model: LanguageModel, name: str) -> _Probe:
    told = Turn(Role.USER, f"me llamo {name}"), Turn(Role.ASSISTANT, f"¡Hola, {name}!")
    split, vocabulary = model.tokenizer.split, model.vocabulary
    prompt = [each.token for each in model.prompt("¿cómo me llamo?", told).tokens]
    if model.continues:
        prompt += split(f"Me llamo {name}. ¿Cómo me llamo?")
    lead, word = split(" " * model.continues + "Te llamas"), split(f" {name}")
    reply = vocabulary.ids_of([*lead, *word, *split(".")])
    copied = len(prompt) + len(lead) + np.arange(len(word))
    return _Probe(Batch.of(vocabulary, [prompt], [reply]), np.array(vocabulary.ids_of(prompt) + reply), copied)


def _looks(model: LanguageModel, probe: _Probe) -> Floats:
    """(heads, tokens of the name) the attention on earlier occurrences of the token that comes next."""
    rows = slice(probe.copied[0] - 1, probe.copied[-1])
    same = probe.ids[probe.copied, None] == probe.ids[None, :-1]
    layers = model.network.trace(probe.batch).layers
    return np.array(
        [(layer.pattern(head, rows) * same).sum(axis=1) for layer in layers for head in range(len(layer.q))]
    )


def _trial(model: LanguageModel, probes: Sequence[_Probe], units: Sequence[int]) -> Trial:
    network, name, rest = model.silencing(frozenset(units)).network, [], []
    for batch, ids, copied in probes:
        targets = batch.targets.ids
        chances = softmax(network.forward(batch).logits)[np.arange(len(targets)), model.vocabulary.columns[targets]]
        places = copied - (len(ids) - len(targets))
        name.append(chances[places])
        rest.append(chances[: places[0]])
    return Trial(*(float(np.exp(np.log(np.concatenate(each).clip(1e-30)).mean())) for each in (name, rest)))


def _controls(units: Sequence[str], ranked: list[int], count: int) -> list[int]:
    spare, chosen = ranked[count:][::-1], []
    for unit in ranked[:count]:
        layer = units[unit].partition(".")[0] + "."
        chosen.append(next((each for each in spare if units[each].startswith(layer)), spare[0]))
        spare.remove(chosen[-1])
    return chosen
