"""The tokens that could have come next, with their probabilities."""

from dani_model.explain.prediction import Prediction, predict
from dani_model.inference.generation import generate
from dani_model.inference.model import LanguageModel
from dani_model.inference.support import is_private
from dani_model.messages import Note
from dani_model.tokenizers.roles import Conversation
from dani_tui.drawing.contents import Drawing, Key, direction
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import line, note, pick, spread
from dani_tui.drawing.marks import probability_bar
from dani_tui.screens.lab.chat import ChatPane
from dani_tui.session.background import Background
from dani_tui.strings import percent, say, t
from dani_tui.strings.names import token_name
from dani_tui.views.bars import bars, remainder, sampling_name
from dani_tui.views.replies import context_phrase
from dani_tui.widgets.pane import Pane
from dani_tui.widgets.workspace import Workspace


class NextTokenPane(Pane):
    ID = "next"
    TITLE = Note("Next token")
    ABOUT = Note(
        "The network gives every token it can say a probability of coming next; these are the highest, and ● "
        "marks the one that was written. While you type, they preview the reply's first token. With a temperature, "
        "top-k or top-p, a second bar shows each token's chance in the draw. Pick another one to continue from it."
    )

    def __init__(self, workspace: Workspace, chat: ChatPane) -> None:
        super().__init__(workspace)
        self._chat = chat
        self._preview: Background[Prediction | None] = Background(workspace.post)

    @property
    def _typed(self) -> str:
        """A half-written question gives way when the user turns to the other panes."""
        return self.session.chat.draft if self._chat.active or not self.session.chat.turn else ""

    def update(self) -> None:
        """Previews the first token for what is being typed; before any reply, for the sample question."""
        session, sample = self.session, self.session.status.sample
        question = self._typed or (sample.question if sample and not session.chat.turn else None)
        if question is not None and session.status.model:
            snapshot = session.model
            silenced = session.selection.silenced_in(snapshot)
            asked = snapshot, question, session.history, silenced
            self._preview.want(asked, lambda _: _first(*asked), keep=True)
        elif not session.selection.busy:  # or the bars would be blank for a frame
            self._preview.cancel()

    def state(self) -> object:
        session = self.session
        return (
            self._preview.value or session.selection.seen,
            session.selection.rival,
            session.sampling,
            bool(self._typed),
        )

    def draw(self, width: int, height: int) -> Drawing:
        session, seen, preview = self.session, self.session.selection.seen, self._preview.value
        if preview is None and isinstance(seen, Note):
            reply = session.selection.reply
            token = reply.tokens[session.selection.index] if reply else None
            recorded = (
                [line(f"● {token_name(token.text)[:12]:<13}", probability_bar(token.probability, width - 15))]
                if token
                else []
            )
            return Drawing(recorded + note(say(seen), width))
        if preview:
            prediction, rival = preview, None
            what = (
                t("If you send this, it begins with…")
                if self._typed
                else t("First token for “{question}”", question=preview.reply.question)
            )
        else:
            assert not isinstance(seen, Note)
            prediction, rival = seen.prediction, session.selection.rival
            what = t("Candidates {context}", context=context_phrase(prediction, max(8, width - 32)))
            if seen.prediction is not seen.unsilenced:
                what = t("Silenced; ● had {share}", share=percent(seen.unsilenced.probability))
        candidates = prediction.candidates(max(2, height - 1), session.sampling, also=rival)
        chosen = None if preview or prediction.stand_in else prediction.column
        sampling = pick((sampling_name(session.sampling), ink.accent), "action", "sampling")
        lines = bars(candidates, chosen, width, sampled=not session.sampling.greedy, current=rival)
        return Drawing(
            lines,
            [spread((what, ink.muted), sampling, width)],
            caption=line((remainder(prediction, candidates), ink.muted)),
        )

    def shortcuts(self) -> list[Key]:
        return [
            Key("up down", "↑↓", t("candidate"), lambda key: self.session.selection.move_rival(direction(key))),
            Key("enter", "Enter", t("branch"), "branch"),
            Key("plus minus", "+−", t("temperature"), "warmer cooler"),
            Key("space", t("Space"), t("one token"), "branch_step"),
            Key("left right", "←→", t("token"), lambda key: self.session.move(direction(key))),
        ]

    def picked(self, *what: str | int) -> None:
        """A click picks a candidate out, and a second click branches from it."""
        if not self._preview.value:
            if self.session.selection.rival == what[1]:
                self.do("branch")
            self.session.selection.rival = int(what[1])


def _first(
    snapshot: LanguageModel, question: str, history: Conversation, silenced: frozenset[int]
) -> Prediction | None:
    if is_private(question):  # the support reply will answer it
        return None
    reply = generate(snapshot, question, history=history, more=1, silenced=silenced)
    return predict(snapshot, reply, len(reply.tokens) - 1)
