"""Where a reply came from, which exchanges taught a token, and the result of retraining without them."""

from dani_model.data.examples import question_of
from dani_model.explain.prediction import Prediction
from dani_model.explain.provenance import Provenance
from dani_model.explain.sources import Influence, Proof
from dani_model.training.snapshots import with_training
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, cell, line, note, wrap
from dani_tui.drawing.marks import probability_bar, signed, signed_bar
from dani_tui.strings import t
from dani_tui.strings.names import quoted, shorten


def sources_sentence(prediction: Prediction, origin: Provenance, ranked: list[Influence]) -> str:
    if prediction.model.epoch == 0:
        return t("This model is untrained, so no exchange has taught it anything yet.")
    first = {
        "copied": t("This reply is copied from the training data."),
        "stitched": t("This reply is stitched from pieces of training replies."),
        "new": t("This reply is new: little of it is in the training data."),
    }[origin.kind]
    return f"{first} {t('These most taught {token}:', token=quoted(prediction.text))}" if ranked else first


def ranking(prediction: Prediction, ranked: list[Influence], width: int) -> Lines:
    if prediction.model.epoch == 0 or not ranked:
        return []
    scale, bar = max(abs(each.influence) for each in ranked), 13 if width > 90 else 0
    room = width - 6 - (bar + 1 if bar else 0)
    asked = min(room // 2, max(len(question_of(each.example)) for each in ranked) + 2)
    lines = []
    for each in ranked:
        taught = (
            [(t("taught") + " ", ink.warning)] if each.row >= len(with_training(prediction.model).corpus.train) else []
        )
        drawn = line(signed_bar(each.influence, scale, bar), " ") if bar else ""
        exchange = line(cell(question_of(each.example), asked - 1), " ", *taught, (each.example.text, ink.muted))
        lines.append(line(signed(each.influence, 5), " ", drawn, cell(exchange, room)))
    return lines + note(t("Influence 1 moves the token as far as learning this very prediction would."), width)


def pieces(origin: Provenance, width: int) -> Lines:
    lines = [line((t("Matches in the training data"), ink.accent))] * bool(origin.pieces)
    for piece in origin.pieces[:12]:
        source = " → ".join(shorten(part, 90) for part in (question_of(piece.example), piece.example.text) if part)
        lines += wrap(line((shorten(piece.text, 90), ink.strong), (f"  {source}", ink.muted)), width, "  ")
    return lines


def proof_view(prediction: Prediction, proof: Proof, width: int) -> Lines:
    token = quoted(prediction.text)
    lost, lost_anyway = proof.original - proof.without_sources, proof.original - proof.without_random
    if lost <= max(0, lost_anyway):
        verdict = t("Not proved: {token} did not fall further than in the control.", token=token)
    elif lost < 0.01:
        verdict = t("A small effect: other exchanges teach {token} almost as well.", token=token)
    else:
        verdict = t("Proved: {token} falls further without its sources than in the control.", token=token)
    rows = (
        (t("As trained"), proof.original),
        (t("Without these {count}", count=proof.removed), proof.without_sources),
        (t("Without {count} at random", count=proof.removed), proof.without_random),
    )
    drawn = [line(cell(label, 21), probability_bar(value, min(width - 21, 50))) for label, value in rows]
    return [*wrap((verdict, ink.strong), width), *drawn]
