"""What the interface calls the model's things."""

from typing import TYPE_CHECKING

from dani_model.data.resources import BUNDLED_NAME
from dani_model.messages import Note
from dani_model.registry import NETWORKS
from dani_tui.strings import number, say, t

if TYPE_CHECKING:  # `dani --help` imports this module, and must not wait for NumPy
    from dani_model.data.corpus import Corpus
    from dani_model.data.examples import Example, Exchange
    from dani_model.inference.generation import Reply
    from dani_model.inference.guess import Familiarity
    from dani_model.inference.support import Support
    from dani_model.training.snapshots import Snapshot

LINE_BREAK = "↵"
_NAMES = {
    **{model: entry.title for model, entry in NETWORKS.items()},
    "copied": Note("copied"),
    "known": Note("known reply"),
    "unknown": Note("training data not at hand"),
    "stitched": Note("stitched"),
    "new": Note("new reply"),
    "train": Note("training"),
    "validation": Note("validation"),
    "test": Note("test"),
    "taught": Note("taught"),
    "words": Note("words"),
    "letters": Note("letters"),
    "model": Note("network"),
    "preset": Note("preset"),
    "epochs": Note("epochs"),
    "rate": Note("rate"),
    "batch": Note("batch"),
    "optimizer": Note("optimizer"),
    "weight_decay": Note("weight decay"),
    "seed": Note("seed"),
    "window": Note("window"),
    "hidden": Note("hidden"),
    "layers": Note("layers"),
    "width": Note("width"),
    "heads": Note("heads"),
    "conversations": Note("conversations"),
    "shards": Note("shards"),
    "pairs": Note("pairs"),
    "piece_dropout": Note("piece dropout"),
    "distractors": Note("distractors"),
    "vocabulary": Note("vocabulary"),
    "context": Note("context"),
    "patience": Note("patience"),
    "mix": Note("mix"),
    "pre-train": Note("pre-training"),
    "fine-tune": Note("fine-tuning"),
    "prefer": Note("preferences"),
}


def name(word: str) -> str:
    """A network, a split, a provenance or a setting."""
    return say(_NAMES[word]) if word in _NAMES else word.replace("_", " ")


def token_name(text: str) -> str:
    """A token that would otherwise be invisible, or look like markup."""
    if text in ("", "<end>"):
        return t("‹end›")
    return t("‹unknown›") if text == "<unknown>" else text.replace(" ", "␣").replace(r"\n", LINE_BREAK)


def quoted(text: str) -> str:
    """A token within a sentence."""
    shown = token_name(text)
    return shown if text in ("", "<end>", "<unknown>") else t("“{text}”", text=shorten(shown, 24))


def shorten(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def ending(text: str, most: int) -> str:
    """The end of a text, from the start of a word if one fits."""
    if len(text) <= most:
        return text
    _, space, words = text[-most:].partition(" ")
    return "…" + (words if space else text[1 - most :])


def epoch_name(epoch: float | None) -> str:
    return t("as published") if epoch is None else t("epoch {epoch}", epoch=epoch_number(epoch))


def epochs_done(snapshot: "Snapshot") -> float:
    """Whole ones; or tenths, where a run has so few that a whole one is a long wait."""
    parts = 10 if snapshot.plan.epochs < 10 else 1
    return int(snapshot.epoch * parts) / parts


def epoch_number(epoch: float) -> str:
    return number(round(epoch, 3 if epoch < 0.1 else 2 if epoch < 1 else 1 if epoch < 100 else 0), ".7g")


def duration(seconds: float) -> str:
    if seconds < 90:
        return number(max(seconds, 0.1), ".1f" if seconds < 0.95 else ".0f") + " s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else number(seconds / 3600, ".1f") + " h"


def caveats(reply: "Reply") -> list[str]:
    """What the network could not take in."""
    cut = [t("Too long: {count:,} tokens were left unread.", count=reply.cut)] if reply.cut else []
    return cut + new_words(reply.unknown_words, reply.spelt_words)


def new_words(unknown: list[str], spelt: list[str]) -> list[str]:
    """A sentence for the unknown words that a network read by their letters, and one for those that it could not."""
    unread = [word for word in unknown if word not in spelt]
    by_spelling = [t("New, read by spelling: {words}.", words=shorten(", ".join(spelt), 60))] * bool(spelt)
    return by_spelling + [t("Unknown: {words}.", words=shorten(", ".join(unread), 60))] * bool(unread)


def origin_of(corpus: "Corpus", example: "Example") -> str:
    """The file that it came from, in a corpus of several."""
    if corpus.bundled:
        return ""
    return t("bundled") if example.origin == BUNDLED_NAME.name else example.origin


def guess_warning(familiarity: "Familiarity | None") -> list[str]:
    """That it is a guess, and why; nothing if it is none."""
    if familiarity is None or familiarity.doubt is None:
        return []
    why = {
        "question": t("The question differs from those in training."),
        "mismatch": t("Such questions had another reply in training."),
        "network": t("The network was unsure."),
    }
    return [t("This is a guess."), why[familiarity.doubt]]


def support_label(support: "Support") -> str:
    parts = [t("support"), t("fixed text, not predicted"), t("never exported")]
    return " · ".join(parts + ([say(support.problem)] if support.problem else []))


def chosen_over(exchange: "Exchange") -> str:
    """What to put after a taught answer that is only a choice between two replies."""
    return f" ({t('chosen over “{reply}”', reply=shorten(exchange.rejected, 60))})" if exchange.rejected else ""
