"""What the four panes share: waiting for the report, saying which epoch it is of, and the keys that work in all."""

from dataclasses import replace

from rich.text import Text

from dani_tui.drawing.contents import Drawing, Key, direction
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, line, note, pick
from dani_tui.drawing.marks import progress_bar
from dani_tui.screens.report.grading import Graded, Grading
from dani_tui.session.needs import CORPUS
from dani_tui.strings import t
from dani_tui.strings.names import epoch_name
from dani_tui.views.waiting import waiting
from dani_tui.widgets.pane import Pane
from dani_tui.widgets.workspace import Workspace


class ReportPane(Pane):
    NEEDS = (CORPUS,)

    def __init__(self, workspace: Workspace, grading: Grading) -> None:
        super().__init__(workspace)
        self.grading = grading

    def sync(self) -> None:
        """The caption is kept apart from the state, so that a moving progress bar redraws no table or chart."""
        self.drawing = replace(self.drawing, caption=self._standing())
        super().sync()

    def state(self) -> object:
        grading = self.grading
        return grading.graded or (grading.result, self._captioned), grading.chosen

    @property
    def outdated(self) -> bool:
        """Whether the model has trained on since the report."""
        graded, run = self.grading.graded, self.session.status.run
        return bool(graded and run and run.snapshot.step != graded.card.step)

    @property
    def _captioned(self) -> bool:
        """One pane in sight says how the report stands."""
        return self.id == "scores" or self.shared_title is not None

    def draw(self, width: int, height: int) -> Drawing:
        graded = self.grading.graded
        if graded is None:
            return Drawing(self._absent(width) if self._captioned else note(self.help(), width))
        return replace(self.draw_report(graded, width, height), caption=self._standing())

    def draw_report(self, graded: Graded, width: int, height: int) -> Drawing:
        raise NotImplementedError

    def _absent(self, width: int) -> Lines:
        result = self.grading.result
        if result.key is None:
            return [pick(each, "action", "rescore") for each in note(t("Stopped. Press r to score the model."), width)]
        return [*note(t("Putting every question to the network. Esc cancels."), width), line(), *waiting(result, width)]

    def _standing(self) -> Text:
        graded = self.grading.graded
        if graded is None or not self._captioned:
            return line()
        progress, epoch = self.grading.result.progress, epoch_name(graded.card.epoch)
        if progress is not None:
            return line((f"{epoch} · {t('scoring again')} ", ink.muted), progress_bar(progress, 8))
        if self.outdated:
            return line((t("{epoch} · it has moved on: r refreshes", epoch=epoch), ink.warning))
        return line((epoch, ink.muted))

    def shortcuts(self) -> list[Key]:
        return [
            Key("left right", "←→", t("split"), lambda key: self.grading.turn_split(direction(key))),
            Key("r", "r", t("refresh"), "rescore"),
            Key("e", "e", t("export"), "export"),
        ]
