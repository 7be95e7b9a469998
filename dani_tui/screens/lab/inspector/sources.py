"""The tab that traces a token to the training data, and proves it."""

from dani_model.explain.provenance import Provenance, provenance
from dani_model.explain.sources import Influence, Proof, prove, sources
from dani_model.messages import Note
from dani_model.training.snapshots import with_training
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, line, note, pick, wrap
from dani_tui.screens.lab.inspector.sources_view import pieces, proof_view, ranking, sources_sentence
from dani_tui.screens.lab.inspector.tab import Tab, waiting
from dani_tui.session.background import Background, Result
from dani_tui.session.selection import Inspection
from dani_tui.strings import t
from dani_tui.widgets.pane import Pane
from dani_tui.widgets.sheet import Drawing, Key


def _subject(seen: Inspection) -> tuple[object, ...]:
    """The same whenever the user comes back to this token, so that a proof survives a look elsewhere."""
    reply = seen.prediction.reply
    return seen.source.network, reply.words, reply.tokens[: seen.prediction.index + 1], reply.silenced


class SourcesTab(Tab):
    TITLE = Note("Sources")
    ABOUT = Note(
        "The training exchanges whose lesson is most like this prediction: learning them moves the same weights in the "
        "same direction. That is a claim, and you can test it. Dani trains again from the same seed without them, then "
        "without as many others picked at random, and compares the token's probability in the three runs."
    )

    def __init__(self, pane: Pane) -> None:
        super().__init__(pane)
        self._found: Background[tuple[Provenance, list[Influence]]] = self.background()
        self.proof: Background[Proof] = self.background()

    def state(self, seen: Inspection) -> tuple[Result[tuple[Provenance, list[Influence]]], Result[Proof]]:
        found = self._found.want(
            seen, lambda _: (provenance(seen.source, seen.prediction.reply), sources(seen.prediction))
        )
        return found, self.proof.result

    def draw(self, seen: Inspection, width: int, height: int) -> Drawing:
        found, _ = self.state(seen)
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
        return ([] if result.problem else note(t("Training twice more. Esc cancels."), width)) + waiting(result, width)

    def prove(self) -> None:
        seen = self.pane.session.selection.require()
        half = len(with_training(seen.source).corpus.examples) // 2  # the control needs as many others
        self.proof.want(
            _subject(seen),
            lambda progress: prove(seen.prediction, [each.row for each in sources(seen.prediction)][:half], progress),
        )
        self.pane.rewind()

    def cancel(self) -> bool:
        busy = self.proof.busy
        if busy:
            self.proof.cancel()
        return busy

    def shortcuts(self) -> list[Key]:
        return [Key("enter", "Enter", t("prove it"), "prove")]
