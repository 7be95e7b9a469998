"""The settings that suit a GPT to a corpus."""

from dani_model.networks.presets import Shape
from dani_model.networks.text_presets import text_defaults
from dani_model.settings import Choices

MOST_TOKENS = 6_000_000  # read in a whole training, which keeps it to about a hundred seconds on two cores
BATCH_TOKENS = 1500


def gpt_defaults(choices: Choices, shape: Shape) -> Choices:
    if shape.is_text:
        return text_defaults(choices, shape)
    tokens = shape.question_tokens + shape.reply_tokens
    batch = max(1, min(64, shape.sequences // 4, round(BATCH_TOKENS * shape.sequences / tokens / 8) * 8 or 4))
    steps_per_epoch = -(-shape.sequences // choices.get("batch", batch))
    optimizer = choices.get("optimizer", "muon")
    return {
        "layers": 3,
        "context": min(1024, max(128, shape.longest_sequence * 4 // 3 + 4)),
        "batch": batch,
        "shards": 2 if batch * tokens >= 400 * shape.sequences else 1,
        "epochs": max(1, min(round(MOST_TOKENS / tokens), max(30, 600 // steps_per_epoch))),
        "optimizer": optimizer,
        "rate": {"muon": 0.02, "adamw": 0.004, "sgd": 0.1}[optimizer],
        "weight_decay": 0.0 if optimizer == "sgd" else 0.1,
        "dropout": 0.0,
    }
