"""Where one changed word turns into another answer."""

from dani_model.explain.patching import Patching, patch
from dani_model.messages import Note
from dani_tui.drawing.contents import Drawing, Key
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import cell, line, note, pick, wrap
from dani_tui.drawing.marks import progress_bar
from dani_tui.screens.lab.inspector.tab import Tab
from dani_tui.session.background import Background
from dani_tui.session.needs import CAUSAL
from dani_tui.session.selection import Inspection
from dani_tui.session.session import Session
from dani_tui.strings import say, t
from dani_tui.views.patching import legend, patching_view
from dani_tui.views.waiting import waiting


class PatchingTab(Tab):
    TITLE = Note("Patching")
    SUMMARY = Note("Where a changed word changes the answer")
    ABOUT = Note(
        "Activation patching. The conversation is run again with one word changed, such as Peru to Chile. Then one "
        "piece at a time is carried from that run into the original: a token's vector as it enters a layer (the "
        "residual stream), or all that one head or feed-forward block wrote. Each cell shows how far that piece alone "
        "moves the logits from the selected token towards the other run's favourite, in tenths."
    )
    NEEDS = (CAUSAL,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.swaps: dict[str, str] = {}
        self._found: Background[Patching] = Background(session.post)

    def update(self, seen: Inspection) -> None:
        if swaps := self.swaps:
            self._found.want((seen, *swaps.items()), lambda progress: patch(seen.prediction, swaps, progress))

    def cancel(self) -> bool:
        if stopped := self._found.interrupt():
            self.swaps = {}
        return stopped

    def state(self, seen: Inspection) -> object:
        return self._found.result

    def draw(self, seen: Inspection, width: int, height: int) -> Drawing:
        result, start = self._found.result, pick((t("Enter names the word to change."), ink.accent), "action", "patch")
        if not self.swaps:
            idea = t("Pick the token that gives an answer, such as “Lima”. Then change the word that it depends on.")
            return Drawing([*wrap(idea, width), start, line(), *note(say(self.ABOUT), min(width, 100))])
        if result.value is None:
            return Drawing(waiting(result, width) + [start] * bool(result.problem))
        bar = [] if result.progress is None else [progress_bar(result.progress, 10), line(" ")]
        return Drawing(
            patching_view(result.value, width), footer=[cell(line(*bar, (legend(result.value), ink.muted)), width)]
        )

    def shortcuts(self) -> list[Key]:
        return [Key("enter", "Enter", t("change a word"), "patch")]
