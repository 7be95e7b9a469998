"""The settings that suit each network to a corpus."""

from dataclasses import dataclass

from dani_model.settings import Choices


@dataclass(frozen=True)
class Shape:
    """All that the defaults may know about the training data."""

    exchanges: int
    distinct_replies: int
    question_tokens: int
    reply_tokens: int
    longest_question: int
    vocabulary: int
    sequences: int  # conversations, or exchanges and documents that stand alone
    longest_sequence: int
    generated: bool  # the bundled conversations
    sameness: float  # the chance that two reply tokens picked at random are the same

    @property
    def phrasings(self) -> float:
        return self.exchanges / self.distinct_replies


def classic_defaults(choices: Choices, shape: Shape) -> Choices:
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


def transformer_defaults(choices: Choices, shape: Shape) -> Choices:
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
