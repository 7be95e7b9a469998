"""The settings that suit a GPT to a corpus."""

from dani_model.networks.presets import Shape
from dani_model.networks.text_presets import text_defaults
from dani_model.settings import Choices

MOST_TOKENS = 6_000_000  # read in a whole training, which takes two or three minutes on two cores
BATCH_TOKENS = 1500
EPOCHS = 20


def gpt_defaults(choices: Choices, shape: Shape) -> Choices:
    if shape.is_text:
        return text_defaults(choices, shape)
    tokens = shape.question_tokens + shape.reply_tokens
    length = tokens / shape.sequences
    # A small corpus can be learnt by heart before attention finds its rule. More, gentler steps and decay help.
    scarce = shape.generalises and not shape.generated and EPOCHS * tokens < MOST_TOKENS / 2
    batch_tokens = BATCH_TOKENS / 2 if scarce else BATCH_TOKENS
    batch = choices.get("batch", max(1, min(64, shape.sequences, round(batch_tokens / length / 8) * 8 or 4)))
    steps_per_epoch = -(-shape.sequences // batch)
    optimizer = choices.get("optimizer", "muon")
    return {
        "layers": 3,
        "context": 256 if shape.generated else min(1024, max(256, shape.longest_sequence * 4 // 3 + 4)),
        "batch": batch,
        "shards": 2 if batch * length >= 600 else 1,
        "epochs": max(1, min(round(MOST_TOKENS / tokens), max(EPOCHS, (400 if scarce else 200) // steps_per_epoch))),
        "optimizer": optimizer,
        "rate": {"muon": 0.007 if scarce else 0.014, "adamw": 0.004, "sgd": 0.1}[optimizer],
        "weight_decay": 0.0 if optimizer == "sgd" else 0.3 if scarce else 0.1,
        "dropout": 0.0,
    }
