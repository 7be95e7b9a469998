"""The stages of a run, and the effects of preferences, in words."""

from dani_model.evaluation.stage_effects import PreferenceEffects, StageScore
from dani_model.training.snapshots import Phase
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, Part, line, wrap
from dani_tui.strings import percent, t
from dani_tui.strings.names import ending, name, shorten


def phase_name(place: int, phase: Phase) -> str:
    return f"{place + 1} {t('your choices') if phase.opening.chosen else name(phase.kind)}"


def score_phrases(score: StageScore) -> list[str]:
    bits = score.bits_per_character
    phrases = [] if bits is None else [t("held-out text: {bits:.2f} bits a character", bits=bits)]
    shares = [percent(each) for each in score.right if each is not None]
    return phrases + [t("replies right: {shares}", shares=", ".join(shares))] * bool(shares)


def share_sentence(effects: PreferenceEffects) -> str:
    before, after = map(percent, effects.shares)
    return t("Within each pair, the chosen reply's share went from {before} to {after}.", before=before, after=after)


def others_sentence(effects: PreferenceEffects) -> str:
    counts = dict(zip(("before", "after"), effects.right, strict=True))
    return t(
        "Of {checked} other replies, {changed} changed. Right: {before} before, {after} after.",
        checked=len(effects.others),
        changed=len(effects.changed),
        **counts,
    )


def others_lines(effects: PreferenceEffects, width: int, indent: str, examples: int) -> Lines:
    lines = wrap((others_sentence(effects), ink.muted), width, indent) if effects.others else []
    for each in effects.changed[:examples]:
        mark: Part = ("− ", ink.bad) if each.right == (True, False) else ("~ ", ink.muted)
        text = f"{shorten(each.exchange.question, 50)} → {_both_ends(each.replies[1], 110)}"
        lines += wrap((text, ink.muted), width, line(indent, mark))
    return lines


def _both_ends(text: str, most: int) -> str:
    """A manner often shows at the end."""
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most // 2]} {ending(text, most // 2)}"
