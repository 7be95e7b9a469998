"""The settings that suit plain text. They go by its size, and by whether it runs on or is a list."""

from dani_model.data.corpus import Corpus
from dani_model.networks.presets import Shape
from dani_model.settings import Choices, suit_gpt

SHORT_ITEM = 24  # characters, on average: a list of names or words, and not of sentences
PATIENCE = 3
MOST_TOKENS = 1_700_000  # read in a whole training, unless one epoch is more
MOST_EPOCHS = 14  # past this, it only learns the text by heart


def reading_of_text(corpus: Corpus, chosen: Choices) -> Choices:
    """What has to be settled before the text is cut into tokens, where the user has not."""
    if not corpus.is_text:
        return {}
    characters = sum(len(each.text) for each in corpus.train)
    model = chosen.get("model", "gpt" if suit_gpt(chosen) else "classic")
    found = {"model": model, "patience": PATIENCE}
    if not corpus.is_running and characters <= SHORT_ITEM * len(corpus.train):
        found["tokens"] = "letters"
    elif model == "gpt" and chosen.get("tokens", "bpe") == "bpe":  # a token has to be met often to be learnt
        found["vocabulary"] = 400 if characters < 200_000 else 1000 if characters < 5_000_000 else 1500
    return {name: value for name, value in found.items() if name not in chosen}


def text_defaults(choices: Choices, shape: Shape) -> Choices:
    tokens = shape.reply_tokens - shape.exchanges * shape.running  # a running text has no end tokens
    context = choices.get("context", 128 if shape.running else min(1024, max(128, shape.longest_sequence + 1)))
    length = min(context, tokens) if shape.running else tokens / shape.exchanges
    wanted = min(MOST_TOKENS, MOST_EPOCHS * tokens)
    batch = max(2, round(min(1280, max(256, wanted / 600)) / length))
    # A short text is read many times over, so the weights are held back harder from learning it by heart.
    decay = round(min(0.5, max(0.1, (65 if shape.running else 130) * tokens**-0.5)), 2) if shape.held_out else 0.1
    optimizer = choices.get("optimizer", "muon")
    return {
        "layers": 3,
        "context": context,
        "batch": batch,
        "shards": 2 if batch * length >= 400 else 1,
        "epochs": max(1, round(wanted / tokens)) if shape.held_out else max(MOST_EPOCHS, min(300, 100_000 // tokens)),
        "optimizer": optimizer,
        "rate": {"muon": 0.02, "adamw": 0.004, "sgd": 0.1}[optimizer],
        "weight_decay": 0.0 if optimizer == "sgd" else decay,
        "dropout": 0.0,
    }
