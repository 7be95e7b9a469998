"""A report in words and written numbers, for the screen, the command line and the exported page alike."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from dani_model.evaluation import Report
from dani_model.evaluation.card import SplitReport
from dani_model.evaluation.curve import CurveReading
from dani_model.evaluation.figures import Estimate, Figures
from dani_model.messages import Note
from dani_tui.strings import number, percent, say, t
from dani_tui.strings.names import name

METHODS = {
    "network": Note("network"),
    "word_counting": Note("word counting"),
    "nearest_question": Note("nearest question"),
}
FIGURES = {
    "exact_reply": Note("whole replies"),
    "bits_per_character": Note("bits a character"),
    "first_token_accuracy": Note("first token"),
    "next_token_accuracy": Note("next token"),
    "loss": Note("loss"),
    "perplexity": Note("perplexity"),
}
LOWER_IS_BETTER = ("loss", "perplexity", "bits_per_character")
_VERDICTS = {
    "untrained": Note("Untrained."),
    "still learning": Note("Still learning."),
    "flat": Note("Flat."),
    "overfitting": Note("Overfitting."),
    "diverged": Note("Diverged."),
}


@dataclass(frozen=True)
class Score:
    value: str
    interval: str
    best: bool  # no other method did better, and one did worse


def methods(split: SplitReport) -> dict[str, Figures]:
    return {method: figures for method in METHODS if (figures := getattr(split, method))}


def main_figure(split: SplitReport) -> str:
    """The one to quote. Plain text has no replies to get right."""
    return "exact_reply" if split.network.exact_reply else "next_token_accuracy"


def _merits(split: SplitReport, figure: str) -> dict[str, float]:
    """Of the methods that have this figure. Higher is better."""
    sign = -1 if figure in LOWER_IS_BETTER else 1
    estimates = {method: getattr(figures, figure) for method, figures in methods(split).items()}
    return {
        method: -math.inf if math.isnan(each.value) else sign * each.value for method, each in estimates.items() if each
    }


def score_table(split: SplitReport) -> dict[str, list[Score | None]]:
    """For each figure that applies, the score of each method."""

    def score(figure: str, method: str) -> Score | None:
        merits = _merits(split, figure)
        if method not in merits:
            return None
        best = min(merits.values()) < merits[method] == max(merits.values())
        return Score(*written(figure, getattr(getattr(split, method), figure)), best)

    figures = [figure for figure in FIGURES if getattr(split.network, figure)]
    return {figure: [score(figure, method) for method in methods(split)] for figure in figures}


def written(figure: str, estimate: Estimate) -> tuple[str, str]:
    """The value, and its interval."""
    if figure in LOWER_IS_BETTER:
        return _amount(estimate.value), f"{_amount(estimate.low)}–{_amount(estimate.high)}"
    low, high = (number(100 * end, ".0f" if end in (0, 1) else ".1f") for end in (estimate.low, estimate.high))
    return percent(estimate.value), f"{low}–{high}"


def _amount(value: float) -> str:
    if not math.isfinite(value):
        return "∞"
    decimals = sum(value < limit for limit in (1, 10, 100))
    return number(value, f".{decimals}f" if value < 1e5 else ".0e")


def whole_percent(share: float) -> str:
    """Never rounds to an impossibility or a certainty that is not one."""
    bounded = min(0.99, max(0.01, share)) if 0 < share < 1 else share
    return ("<" if 0 < share < 0.005 else ">" if 0.995 <= share < 1 else "") + number(bounded, ".0%")


def headline(card: Report) -> str:
    split = card.headline
    if split is None:
        return say(card.reason) if card.reason else ""
    tokens, replies = split.network.next_token_accuracy, split.network.exact_reply
    facts = {"count": split.scored, "split": name(split.name), "tokens": percent(tokens.value if tokens else 0)}
    if replies is None:
        said = t("On {count:,} {split} examples, it predicts {tokens} of next tokens.", **facts)
        if not ((bits := split.network.bits_per_character) and (counted := split.word_counting.bits_per_character)):
            return said
        needs = t(
            "It needs {bits:.2f} bits a character, and counting needs {counted:.2f}.",
            bits=bits.value,
            counted=counted.value,
        )
        return f"{said} {needs}"
    return t(
        "On {count:,} {split} questions, it gets {replies} of whole replies right, and {tokens} of next tokens.",
        replies=percent(replies.value),
        **facts,
    )


def against_baselines(split: SplitReport) -> tuple[str, bool]:
    """How the network compares, and whether it came out ahead."""
    figure = main_figure(split)
    merits = _merits(split, figure)
    own = merits.pop("network")
    rival = max(merits, key=merits.__getitem__)
    facts = {"method": METHODS[rival], "theirs": percent(merits[rival])}
    if own > merits[rival]:
        sentences = [t("It beats the best baseline, {method}, which gets {theirs}.", **facts)]
    elif own == merits[rival]:
        sentences = [t("A baseline with no network does as well: {method} gets {theirs}.", **facts)]
    elif len(merits) > 1 and own < min(merits.values()):
        sentences = [t("Both baselines beat it, with no network at all: {method} gets {theirs}.", **facts)]
    else:
        sentences = [t("A baseline with no network beats it: {method} gets {theirs}.", **facts)]
    ours, theirs = (getattr(getattr(split, method), figure) for method in ("network", rival))
    if own != merits[rival] and ours.low <= theirs.high and theirs.low <= ours.high:
        sentences.append(t("Their intervals overlap, so the gap may be chance."))
    if own >= merits[rival]:
        sentences += _defeats(split)
    return " ".join(sentences), own > merits[rival]


def _defeats(split: SplitReport) -> Iterator[str]:
    """A win on the main figure must not hide a loss on another."""
    merits = {figure: _merits(split, figure) for figure in FIGURES}
    for method in methods(split):
        if lost := [say(FIGURES[each]) for each, by in merits.items() if method in by and by[method] > by["network"]]:
            yield t("It loses to {method} on: {figures}.", figures=", ".join(lost), method=METHODS[method])


def split_size(split: SplitReport) -> str:
    if split.scored < split.exchanges:
        return t("{scored:,} of {count:,} examples", scored=split.scored, count=split.exchanges)
    return t("examples: {count:,}", count=split.exchanges)


def novelty(split: SplitReport) -> list[tuple[str, str]]:
    """How much of the split is unknown to the network, and how much it has seen in training."""
    shares = [(t("unknown words"), split.unknown_words)]
    if split.seen_questions is not None:
        shares.append((t("reply tokens it cannot say"), split.unknown_reply_tokens))
    if split.name != "train" and split.seen_questions is not None:
        shares += [(t("questions also in training"), split.seen_questions)]
        shares += [(t("replies also in training"), split.seen_replies)]
    elif split.name != "train":
        shares += [(t("examples also in training"), split.seen_replies)]
    return [(label, percent(share)) for label, share in shares]


def cautions(card: Report) -> list[str]:
    return [say(note) for note in (*card.notes, *card.missing.values())]


def table_key() -> str:
    return t(
        "Each grey range is a margin of error (a 95 % interval). ★ is the best of its row. For loss and perplexity, "
        "lower is better."
    )


def verdict(reading: CurveReading) -> str:
    return say(_VERDICTS[reading.verdict])
