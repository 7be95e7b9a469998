"""The vocabulary flattened onto the screen."""

from rich.text import Text

from dani_model.messages import Note
from dani_model.training.snapshots import Snapshot
from dani_tui.drawing.contents import Drawing, Key
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import cell, line, pick, spread, wrap
from dani_tui.drawing.marks import progress_bar
from dani_tui.screens.words.pane import WordsPane
from dani_tui.screens.words.search import WordsResult
from dani_tui.screens.words.views import map_legend, map_view
from dani_tui.strings import t
from dani_tui.strings.names import epoch_name


class MapPane(WordsPane):
    ID = "map"
    TITLE = Note("Map")
    ABOUT = Note(
        "Each word's vector, flattened onto the two directions in which the most telling words differ most. Two "
        "directions hold only part of the variation, so true neighbours may lie apart here, and strangers together. "
        "A dot is a word with no room for its label. Click any word, or replay the training to watch them move."
    )

    def state(self) -> object:
        return super().state(), self.search.replaying

    def draw_found(self, found: WordsResult, width: int, height: int) -> Drawing:
        model, gap = found.model, [line()] * (height > 16)
        if model.epoch == 0:
            header = wrap(t("Before training, every word lies where chance put it."), width) + gap
        else:
            header = wrap(t("Training draws together the words that it treats alike."), width) + gap
        when = self._when(model, width) if isinstance(model, Snapshot) else line()
        footer = [*gap, spread(when, map_legend(), width) if width > 50 else cell(when, width)]
        lines = map_view(found, width, max(1, height - len(header) - len(footer)))
        kept = t("keeps {share:.0%} of the variation", share=found.map.kept)
        return Drawing(lines, header, footer, line((kept, ink.muted)))

    def _when(self, snapshot: Snapshot, width: int) -> Text:
        replay = "■ " + t("stop") if self.search.replaying else "▶ " + t("replay")
        return line(
            pick(cell((replay, ink.key), 11), "action", "replay"),
            progress_bar(snapshot.step / snapshot.plan.steps, max(0, min(24, width - 54))),
            (f" {epoch_name(snapshot.epoch)}", ink.muted),
        )

    def shortcuts(self) -> list[Key]:
        return [self.replay_key("enter space", t("Space")), self.travel_key()]
