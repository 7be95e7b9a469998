"""Where a reply came from, which exchanges taught a token, and the result of retraining without them."""

from dani_model.data.examples import question_of
from dani_model.explain.prediction import Prediction
from dani_model.explain.provenance import Provenance, provenance
from dani_model.explain.sources import Influence, Proof, prove, sources, suspects
from dani_model.messages import Note
from dani_model.training.snapshots import with_training
from dani_tui.drawing.contents import Drawing, Key
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, cell, line, note, pick, wrap
from dani_tui.drawing.marks import probability_bar, signed, signed_bar
from dani_tui.screens.lab.inspector.tab import Tab
from dani_tui.session.background import Background
from dani_tui.session.needs import CORPUS
from dani_tui.session.selection import Inspection
from dani_tui.session.session import Session
from dani_tui.strings import t
from dani_tui.strings.names import duration, origin_of, quoted, shorten
from dani_tui.views.replies import asked_in
from dani_tui.views.waiting import waiting


class SourcesTab(Tab):
    TITLE = Note("Sources")
    SUMMARY = Note("The examples that taught the token")
    NEEDS = (CORPUS,)
    ABOUT = Note(
        "The training exchanges whose lesson is most like this prediction: learning them moves the same weights in the "
        "same direction. That is a claim, and you can test it. Dani trains again from the same seed without them, then "
        "without as many others picked at random, then without those that have the token but rank lowest, and compares "
        "the token's probability in each run. ↳ marks an exchange that had earlier turns."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._found: Background[tuple[Provenance, list[Influence]]] = Background(session.post)
        self.proof: Background[Proof] = Background(session.post)

    def update(self, seen: Inspection) -> None:
        self._found.want(seen, lambda _: (provenance(seen.source, seen.prediction.reply), sources(seen.prediction)))

    def state(self, seen: Inspection) -> object:
        return self._found.result, self.proof.result

    def draw(self, seen: Inspection, width: int, height: int) -> Drawing:
        found = self._found.result
        if found.value is None:
            return Drawing(waiting(found, width))
        origin, ranked = found.value
        opening = wrap(sources_sentence(seen.prediction, origin, ranked), width)
        listed = ranking(seen.prediction, ranked, width)
        return Drawing(
            [*opening, *(self._proof(seen, width) if listed else []), *listed, line(), *pieces(origin, width)]
        )

    def _proof(self, seen: Inspection, width: int) -> Lines:
        result = self.proof.result
        if result.key != _subject(seen):
            return wrap(
                pick((t("Enter: prove it, by training again without them."), ink.accent), "action", "prove"), width
            )
        if result.value:
            return proof_view(seen.prediction, result.value, width)
        run = self.session.run
        seconds = 3 * run.seconds * with_training(seen.source).step / max(1, run.snapshot.step)
        again = t("Training up to three times more: about {time}. Esc cancels.", time=duration(seconds))
        return ([] if result.problem else note(again, width)) + waiting(result, width)

    def prove(self, seen: Inspection) -> None:
        self.proof.want(_subject(seen), lambda progress: prove(seen.prediction, suspects(seen.prediction), progress))

    def cancel(self) -> bool:
        return self.proof.interrupt()

    def shortcuts(self) -> list[Key]:
        return [Key("enter", "Enter", t("prove it"), "prove")]


def _subject(seen: Inspection) -> tuple[object, ...]:
    """The same whenever the user comes back to this token, so that a proof survives a look elsewhere."""
    reply = seen.prediction.reply
    return seen.source.network, reply.prompt.tokens, reply.tokens[: seen.prediction.index + 1], reply.silenced


def sources_sentence(prediction: Prediction, origin: Provenance, ranked: list[Influence]) -> str:
    if prediction.model.epoch == 0:
        return t("This model is untrained, so no exchange has taught it anything yet.")
    first = {
        "copied": t("The training data has this very text.")
        if origin.question_seen is None
        else t("The training data has this question with this reply."),
        "known": t("The training data gives this reply only to other questions."),
        "stitched": t("Nearly all of this reply is in the training data, in pieces."),
        "unknown": t("The training data is not at hand, so what it held is unknown."),
        "new": t("This reply is new: little of it is in the training data."),
    }[origin.kind]
    first = f"{t('The question is new.')} {first}" if origin.question_seen is False else first
    return f"{first} {t('These most taught {token}:', token=quoted(prediction.text))}" if ranked else first


def ranking(prediction: Prediction, ranked: list[Influence], width: int) -> Lines:
    if prediction.model.epoch == 0 or not ranked:
        return []
    scale, bar = max(abs(each.influence) for each in ranked), 13 if width > 90 else 0
    room = width - 6 - (bar + 1 if bar else 0)
    asked = min(room // 2, max(len(asked_in(each.example)) for each in ranked) + 2)
    lines = []
    for each in ranked:
        taught = (
            [(t("taught") + " ", ink.warning)] if each.row >= len(with_training(prediction.model).corpus.train) else []
        )
        origin = origin_of(with_training(prediction.model).corpus, each.example)
        taught += [(f"{shorten(origin, 18)} ", ink.second)] if origin else []
        drawn = line(signed_bar(each.influence, scale, bar), " ") if bar else ""
        exchange = line(cell(asked_in(each.example), asked - 1), " ", *taught, (each.example.text, ink.muted))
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
    elif proof.without_lowest is not None and proof.without_lowest <= proof.without_sources:
        verdict = t("Half proved: {token} falls as far without other exchanges that have it.", token=token)
    else:
        verdict = t("Proved: {token} falls further without its sources than in the control.", token=token)
    rows = [
        (t("As trained"), proof.original),
        (t("Without the top {count}", count=proof.removed), proof.without_sources),
        (t("Without {count} at random", count=proof.removed), proof.without_random),
    ]
    if proof.without_lowest is not None:
        rows.append((t("Without the lowest {count}", count=proof.lowest), proof.without_lowest))
    alone = note(t("No other exchange has the token, so there is no harder control."), width) * (not proof.lowest)
    drawn = [line(cell(label, 24), probability_bar(value, min(width - 24, 50))) for label, value in rows]
    return [*wrap((verdict, ink.strong), width), *drawn, *alone]
