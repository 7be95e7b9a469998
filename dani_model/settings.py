"""Everything that decides a training run, and the defaults that suit a corpus."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from dani_model.messages import DaniError, Note

MODELS = ("classic", "transformer")

Choices = Mapping[str, Any]
"""The settings that a user gave, by name. The others are chosen to suit the corpus."""


@dataclass(frozen=True)
class Rule:
    """What a setting means and the values that it may take. The command line and the form are made from these."""

    meaning: Note
    allowed: tuple[str, ...] | tuple[int, int] | tuple[float, float]  # the words, or the least and the most
    model: str | None = None  # the only network that uses it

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


def _setting(default: Any, meaning: Note, allowed: Any, model: str | None = None) -> Any:
    return field(default=default, metadata={"rule": Rule(meaning, allowed, model)})


@dataclass(frozen=True)
class Settings:
    model: str = _setting("classic", Note("The kind of network."), MODELS)
    epochs: int = _setting(30, Note("Passes over the training data."), (1, 1_000_000))
    rate: float = _setting(1.5, Note("Learning rate at its peak."), (1e-9, 1e30))
    batch: int = _setting(24, Note("Exchanges in each step."), (1, 4096))
    optimizer: str = _setting("sgd", Note("Plain gradient descent, or AdamW."), ("sgd", "adamw"))
    dropout: float = _setting(0.1, Note("Share of question words hidden in training."), (0.0, 0.9))
    weight_decay: float = _setting(0.0, Note("Pull of the weights towards zero."), (0.0, 10.0))
    seed: int = _setting(42, Note("Decides every random draw."), (0, 2**63 - 1))
    embedding: int = _setting(12, Note("Numbers in each token's vector."), (1, 1024), "classic")
    window: int = _setting(8, Note("Reply tokens that it looks back on."), (1, 64), "classic")
    hidden: int = _setting(48, Note("Units in the hidden layer."), (1, 4096), "classic")
    layers: int = _setting(2, Note("Transformer layers."), (1, 12), "transformer")
    width: int = _setting(64, Note("Numbers in each token's vector."), (2, 2048), "transformer")
    heads: int = _setting(4, Note("Attention heads in each layer."), (1, 32), "transformer")
    ngram: int = _setting(4, Note("Longest run of letters read within a question word."), (0, 6), "transformer")
    pairs: int = _setting(4096, Note("Vectors for pairs of neighbouring words."), (0, 1_000_000), "transformer")
    piece_dropout: float = _setting(
        0.75, Note("Share of letter runs and word pairs hidden in training."), (0.0, 0.9), "transformer"
    )
    distractors: int = _setting(0, Note("Most stray words added to a question in training."), (0, 32), "transformer")
    tokens: str = _setting("words", Note("What counts as a token."), ("words", "letters"))
    vocabulary: int = _setting(16_000, Note("Most tokens to keep; the rarest go."), (1, 200_000))
    context: int = _setting(128, Note("Most question tokens to read."), (1, 4096))

    def __post_init__(self) -> None:
        for name, rule in RULES.items():
            rule.check(name, getattr(self, name))
        if self.model == "transformer" and self.width % self.heads:
            raise DaniError("{heads} heads do not divide a width of {width}.", heads=self.heads, width=self.width)

    def as_choices(self) -> dict[str, Any]:
        """Every setting that this network uses, by name."""
        return {name: getattr(self, name) for name, rule in RULES.items() if rule.model in (None, self.model)}


RULES: dict[str, Rule] = {setting.name: setting.metadata["rule"] for setting in fields(Settings)}


def check_choices(choices: Choices) -> Settings:
    """Refuses what cannot work, before any file is read. The settings returned are not yet fitted to a corpus."""
    for name in choices.keys() - RULES.keys():
        raise DaniError("There is no setting called {name}.", name=name)
    settings = Settings(**choices)
    for name in choices:
        if RULES[name].model not in (None, settings.model):
            raise DaniError("{name} is a setting of --model {model} only.", name=name, model=RULES[name].model)
    return settings


@dataclass(frozen=True)
class Shape:
    """All that the defaults may know about the training data."""

    exchanges: int
    distinct_replies: int
    question_tokens: int
    reply_tokens: int
    longest_question: int
    vocabulary: int
    sameness: float  # the chance that two reply tokens picked at random are the same

    @property
    def phrasings(self) -> float:
        return self.exchanges / self.distinct_replies


def fit_settings(choices: Choices, shape: Shape) -> Settings:
    """The user's choices, completed with the defaults that suit this corpus."""
    asked = check_choices(choices)
    defaults = (_classic_defaults if asked.model == "classic" else _transformer_defaults)(choices, shape)
    return Settings(**{"context": min(4096, max(128, shape.longest_question)), **defaults, **choices})


def _classic_defaults(choices: Choices, shape: Shape) -> Choices:
    batch = choices.get("batch", max(1, min(24, shape.exchanges // 8, 256 * shape.exchanges // shape.reply_tokens)))
    # In a FAQ or a book, each reply is met once an epoch. Plain descent is too slow at that, and hidden words hinder.
    by_heart = shape.phrasings < 2
    optimizer = choices.get("optimizer", "adamw" if by_heart else "sgd")
    # A small batch is noisy, and a few very common tokens all pull the same way: either makes a high rate overshoot.
    plain_rate = min(5 * min(1, batch / 24) ** 0.75, 0.17 / shape.sameness)
    return {
        "batch": batch,
        "epochs": max(1, min(400, round(5400 / -(-shape.exchanges // batch)))),
        "optimizer": optimizer,
        "rate": round(plain_rate, 2) if optimizer == "sgd" else 0.01 if by_heart else 0.02,
        "dropout": 0.0 if by_heart else 0.1,
    }


def _transformer_defaults(choices: Choices, shape: Shape) -> Choices:
    tokens = shape.question_tokens + shape.reply_tokens
    # Weights are kept many times over for time travel, and 4-grams would double those of a larger vocabulary.
    small = shape.vocabulary <= 2500
    # A few replies are told apart best from scraps of the question, so by default most of it is hidden in training.
    defaults = {
        "batch": max(1, min(32, shape.exchanges // 4, 600 * shape.exchanges // tokens)),
        "epochs": max(1, min(200, max(1_800_000 // tokens, min(15, 6_000_000 // tokens)))),
        "optimizer": "adamw",
        "rate": 0.008,
        "weight_decay": 0.1,
        "piece_dropout": 0.75 if small else 0.6,
        "ngram": (4 if small else 3) if shape.question_tokens else 0,
        "pairs": min(8192 if small else 4096, 8 * shape.question_tokens),
    }
    if shape.distinct_replies > 1000:  # they must be composed, from all of the question
        defaults |= {"weight_decay": 0.03, "dropout": 0.0, "piece_dropout": 0.1}
    elif shape.reply_tokens / shape.phrasings > 5000:  # much text to learn by heart takes room, and a clear question
        defaults |= {"width": 128, "rate": 0.004, "weight_decay": 0.03, "dropout": 0.0, "piece_dropout": 0.3}
        defaults["epochs"] = max(1, min(200, max(1_200_000 // tokens, min(70, 4_000_000 // tokens))))
    elif shape.phrasings < 10:  # little to go on: hold it back from learning the accidents of each phrasing
        defaults |= {"rate": 0.004, "weight_decay": 0.5, "distractors": 4}
    if choices.get("optimizer") == "sgd":  # the decay is multiplied by the rate, so AdamW's would wipe the weights
        defaults |= {"rate": 0.2, "weight_decay": 0.0}
    return defaults
