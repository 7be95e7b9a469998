"""Which named preset suits a corpus, and the settings that each one gives the classic network and the transformer."""

from dataclasses import dataclass

from dani_model.settings import Choices

MANY_ANSWERS = 300
BY_HEART = ("long-answers", "directory")
MOST_PRODUCTS = 2e12  # multiplications in the forward passes of learning by heart: a few minutes of training


@dataclass(frozen=True)
class Shape:
    """All that the defaults may know about the training data."""

    exchanges: int
    distinct_replies: int
    question_tokens: int
    reply_tokens: int
    longest_question: int
    vocabulary: int
    outputs: int  # tokens that replies use
    question_words: int  # different ones
    generalises: bool  # it is text, or has a validation split
    unrelated: bool  # its questions are no phrasings of one another, even where they share an answer
    sequences: int  # conversations, or exchanges and documents that stand alone
    longest_sequence: int
    generated: bool  # the bundled conversations
    is_text: bool
    held_out: bool  # it has a validation split
    running: bool  # it is one text, read in windows
    sameness: float  # the chance that two reply tokens picked at random are the same

    @property
    def phrasings(self) -> float:
        return self.exchanges / self.distinct_replies

    @property
    def named_rows(self) -> bool:
        """Most rows have a word of their own, whose vector can hold the answer. Otherwise the layers have to."""
        return self.question_words > self.exchanges / 2


def preset_for(shape: Shape) -> str:
    if shape.generalises and shape.distinct_replies > 1000:
        return "compose"
    short = shape.reply_tokens <= 25 * shape.exchanges
    if short and not shape.generalises and (shape.distinct_replies > MANY_ANSWERS or shape.unrelated):
        return "directory"
    if shape.reply_tokens / shape.phrasings > 5000:
        return "long-answers"
    return "faq" if shape.phrasings < 2 else "few-phrasings" if shape.phrasings < 10 else "phrasings"


def _epochs_by_heart(shape: Shape, batch: int, wanted: int, steps: int, products: int) -> int:
    """At least that many epochs and steps, unless they would take too long at that many products a reply token."""
    enough = max(wanted, min(400, steps // -(-shape.exchanges // batch)))
    return max(1, min(enough, round(MOST_PRODUCTS / (shape.reply_tokens * products))))


def classic_defaults(choices: Choices, shape: Shape) -> Choices:
    preset = choices["preset"]
    most_rows, most_tokens = (64, 640) if preset == "directory" else (24, 256)
    fitting = min(most_rows, shape.exchanges // 8, most_tokens * shape.exchanges // shape.reply_tokens)
    batch = choices.get("batch", max(1, fitting))
    # Where each reply is met once an epoch, plain descent is too slow, and hidden words hinder.
    repeated = preset in ("phrasings", "few-phrasings")
    optimizer = choices.get("optimizer", "sgd" if repeated else "adamw")
    defaults = {
        "batch": batch,
        "epochs": max(1, min(400, round(5400 / -(-shape.exchanges // batch)))),
        "optimizer": optimizer,
        "rate": 0.02 if repeated else 0.01,
        "dropout": 0.1 if repeated else 0.0,
    }
    if preset in BY_HEART:
        hidden, wanted = (128, 60) if preset == "long-answers" else (96, 15) if shape.named_rows else (256, 60)
        steps = 4000 if preset == "long-answers" else 2400
        epochs = _epochs_by_heart(shape, batch, wanted, steps, hidden * (9 * 32 + shape.outputs))
        defaults |= {"embedding": 32, "hidden": hidden, "rate": 0.005, "epochs": epochs}
    if optimizer == "sgd":
        # A small batch is noisy, and a few very common tokens all pull the same way: both make a high rate overshoot.
        defaults["rate"] = round(min(5 * min(1, batch / 24) ** 0.75, 0.17 / shape.sameness), 2)
    return defaults


def transformer_defaults(choices: Choices, shape: Shape) -> Choices:
    preset, tokens = choices["preset"], shape.question_tokens + shape.reply_tokens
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
    if preset == "compose":  # from all of the question
        defaults |= {"weight_decay": 0.03, "dropout": 0.0, "piece_dropout": 0.1}
    elif preset == "directory":  # names that are spelt alike say nothing of each other
        batch = max(1, min(64, shape.exchanges // 4, 900 * shape.exchanges // tokens))
        epochs = _epochs_by_heart(shape, batch, 20 if shape.named_rows else 40, 1200, 64 * (2000 + shape.outputs))
        defaults |= {"batch": batch, "epochs": epochs, "rate": 0.004, "weight_decay": 0.0, "dropout": 0.0}
        defaults |= {"piece_dropout": 0.1, "pairs": min(16_384, 8 * shape.question_tokens)}
    elif preset == "long-answers":  # much text to learn by heart takes room, and a clear question
        defaults |= {"width": 128, "rate": 0.004, "weight_decay": 0.03, "dropout": 0.0, "piece_dropout": 0.3}
        defaults["epochs"] = max(1, min(200, max(1_200_000 // tokens, min(70, 4_000_000 // tokens))))
    elif preset in ("faq", "few-phrasings"):  # little to go on: hold it back from learning each phrasing's accidents
        defaults |= {"rate": 0.004, "weight_decay": 0.5, "distractors": 4}
    if choices.get("optimizer") == "sgd":  # the decay is multiplied by the rate, so AdamW's would wipe the weights
        defaults |= {"rate": 0.2, "weight_decay": 0.0}
    return defaults
