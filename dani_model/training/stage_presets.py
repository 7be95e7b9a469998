"""The settings that suit a later stage, from the size of its data and the model that it begins with."""

from dani_model.settings import Choices, Settings

BATCH_TOKENS = 1200
MOST_TOKENS = 1_500_000  # of its own data, in all its epochs: about half a minute
ENOUGH_STEPS = 400
MIX = 0.3


def fine_tuning_defaults(model: Settings, chosen: Choices, sequences: int, tokens: int, text: bool) -> Choices:
    batch = max(1, min(64, sequences // 4, BATCH_TOKENS * sequences // tokens))
    steps = -(-sequences // chosen.get("batch", batch))
    return {
        "batch": batch,
        "epochs": max(1, min(round(MOST_TOKENS / tokens), 8 if text else max(3, min(100, ENOUGH_STEPS // steps)))),
        "rate": model.rate / 2,
        "mix": MIX,
        "patience": 3 if text else 0,
    }


def preference_defaults(model: Settings, chosen: Choices, pairs: int, tokens: int) -> Choices:
    """Few and small steps: each one also moves the replies that nobody chose between."""
    batch = max(1, min(pairs, 2 * BATCH_TOKENS * pairs // tokens))
    steps = -(-pairs // chosen.get("batch", batch))
    return {
        "batch": batch,
        "epochs": max(1, round(min(30, 10 + pairs) / steps)),
        "rate": model.rate / 16,
        "weight_decay": 0.0,
        "beta": 0.3,
        "mix": MIX,
        "patience": 0,
    }
