"""Everything that decides a training run, and the values that each setting may take."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from dani_model.messages import DaniError, Note
from dani_model.registry import NETWORKS, PRESETS, TOKENIZERS

type Choices = Mapping[str, Any]
"""The settings that a user gave, by name. The others are chosen to suit the corpus."""


@dataclass(frozen=True)
class Rule:
    """What a setting means and the values that it may take. The command line and the form are made from these."""

    meaning: Note
    values: Collection[Any]  # the words, or the least and the most

    @property
    def allowed(self) -> tuple[Any, ...]:
        return tuple(self.values)

    def check(self, name: str, value: Any) -> None:
        least, most = self.allowed[0], self.allowed[-1]
        if isinstance(least, str):
            if value not in self.allowed:
                words = ", ".join(map(str, self.allowed))
                raise DaniError("{name} must be one of: {words}.", name=name, words=words)
        elif isinstance(least, int):
            if not (isinstance(value, int) and least <= value <= int(most)):
                raise DaniError(
                    "{name} must be a whole number from {least} to {most}.", name=name, least=least, most=most
                )
        elif not (isinstance(value, int | float) and least <= value <= float(most)):
            raise DaniError("{name} must be a number from {least:g} to {most:g}.", name=name, least=least, most=most)


def _setting(default: Any, meaning: Note, allowed: Collection[Any]) -> Any:
    return field(default=default, metadata={"rule": Rule(meaning, allowed)})


@dataclass(frozen=True)
class Settings:
    model: str = _setting("classic", Note("The kind of network."), NETWORKS)
    preset: str = _setting("none", Note("The kind of data that the other settings are fitted to."), PRESETS)
    epochs: int = _setting(30, Note("Passes over the training data."), (1, 1_000_000))
    rate: float = _setting(1.5, Note("Learning rate at its peak."), (1e-9, 1e30))
    batch: int = _setting(24, Note("Exchanges in each step."), (1, 4096))
    optimizer: str = _setting("sgd", Note("Plain gradient descent, AdamW, or Muon."), ("sgd", "adamw", "muon"))
    dropout: float = _setting(0.1, Note("Share of question words hidden in training."), (0.0, 0.9))
    weight_decay: float = _setting(0.0, Note("Pull of the weights towards zero."), (0.0, 10.0))
    seed: int = _setting(42, Note("Decides every random draw."), (0, 2**63 - 1))
    embedding: int = _setting(12, Note("Numbers in each token's vector."), (1, 1024))
    window: int = _setting(8, Note("Reply tokens that it looks back on."), (1, 64))
    hidden: int = _setting(48, Note("Units in the hidden layer."), (1, 4096))
    layers: int = _setting(2, Note("Transformer layers."), (1, 12))
    width: int = _setting(64, Note("Numbers in each token's vector."), (2, 2048))
    heads: int = _setting(4, Note("Attention heads in each layer."), (1, 32))
    ngram: int = _setting(4, Note("Longest run of letters read within a question word."), (0, 6))
    pairs: int = _setting(4096, Note("Vectors for pairs of neighbouring words."), (0, 1_000_000))
    piece_dropout: float = _setting(0.75, Note("Share of letter runs and word pairs hidden in training."), (0.0, 0.9))
    distractors: int = _setting(0, Note("Most stray words added to a question in training."), (0, 32))
    conversations: int = _setting(33_000, Note("Conversations to generate as the bundled data."), (1, 200_000))
    shards: int = _setting(1, Note("Parts of a batch, each worked out on its own thread."), (1, 16))
    tokens: str = _setting("words", Note("What counts as a token."), TOKENIZERS)
    vocabulary: int = _setting(16_000, Note("Most tokens to keep; the rarest go."), (1, 200_000))
    context: int = _setting(128, Note("Most tokens to read: of a question, or of a GPT's context."), (1, 4096))
    patience: int = _setting(0, Note("Stop after this many validation checks without gain; 0 never stops."), (0, 1000))
    mix: float = _setting(0.0, Note("Share of the earlier stages' data in a new stage."), (0.0, 0.9))
    beta: float = _setting(0.3, Note("How tightly preferences keep to the model that they began from."), (0.001, 100.0))

    def __post_init__(self) -> None:
        for name, rule in RULES.items():
            rule.check(name, getattr(self, name))
        if uses(self.model, "heads") and self.width % self.heads:
            raise DaniError("{heads} heads do not divide a width of {width}.", heads=self.heads, width=self.width)

    def as_choices(self) -> dict[str, Any]:
        """Every setting that this network uses, by name."""
        return {name: getattr(self, name) for name in RULES if uses(self.model, name)}


RULES: dict[str, Rule] = {setting.name: setting.metadata["rule"] for setting in fields(Settings)}
OF_LATER_STAGES = ("mix", "beta")  # they mean nothing to a network that starts from noise


def owners(setting: str) -> tuple[str, ...]:
    """The networks that have this setting as their own; none, for a setting of every network."""
    return tuple(model for model, entry in NETWORKS.items() if setting in entry.settings)


def uses(model: str, setting: str) -> bool:
    return setting not in OF_LATER_STAGES and model in (owners(setting) or (model,))


def suit_gpt(choices: Choices) -> bool:
    return all(uses("gpt", name) or name in OF_LATER_STAGES for name in choices)


def check_choices(choices: Choices) -> Settings:
    """Refuses what cannot work, before any file is read. The settings returned are not yet fitted to a corpus.

    With no network named, the GPT's settings may be given, as text and later stages use that one.
    """
    for name in choices.keys() - RULES.keys():
        raise DaniError("There is no setting called {name}.", name=name)
    settings = Settings(**choices)
    model = "gpt" if "model" not in choices and suit_gpt(choices) else settings.model
    for name in choices:
        if not (uses(model, name) or name in OF_LATER_STAGES):
            raise DaniError(
                "{name} is a setting of another network: {model}.",
                name=name,
                model=", ".join(owners(name)),
                remedy="model",
            )
    return settings
