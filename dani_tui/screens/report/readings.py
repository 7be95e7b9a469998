"""The loss curve and the calibration, each with what it means."""

from dani_model.messages import Note
from dani_tui.drawing.contents import Drawing, Key
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import flow, line, note, tabs
from dani_tui.screens.report.grading import Graded, Grading
from dani_tui.screens.report.pane import ReportPane
from dani_tui.strings import t
from dani_tui.strings.names import name
from dani_tui.views.curves import dropout_caption, loss_chart, loss_legend
from dani_tui.views.report.readings import calibration_view, curve_reading
from dani_tui.widgets.workspace import Workspace


class CurvePane(ReportPane):
    ID = "curve"
    TITLE = Note("Curve")
    ABOUT = Note(
        "The loss over the whole of training, and what its shape says. Still falling, it would gain from more epochs. "
        "Flat, it has learnt what it can. If the dashed validation curve turns up while the solid one falls, it is "
        "overfitting: memorising its examples. If the loss shoots up, it has diverged."
    )

    def title(self) -> str:
        return t("Curve: how training went")

    def draw_report(self, graded: Graded, width: int, height: int) -> Drawing:
        run, lines = graded.run, curve_reading(graded.card.curve, width)
        if len(run.history.train):
            legend = flow([*loss_legend(run).split("  "), line((dropout_caption(run), ink.muted))], width)
            lines += [*loss_chart(run, width, max(4, height - len(lines) - len(legend))), *legend]
        return Drawing(lines)


class CalibrationPane(ReportPane):
    ID = "calibration"
    TITLE = Note("Calibration")
    ABOUT = Note(
        "When it says 80 %, is it right 80 % of the time? Its predictions on held-out examples are grouped by how sure "
        "it was. The diamond is what it said, and the bar is how often it was right: a bar that stops short of its "
        "diamond is overconfidence. Most tokens are easy once a reply has begun, so look at first tokens too."
    )

    def __init__(self, workspace: Workspace, grading: Grading) -> None:
        super().__init__(workspace, grading)
        self.first_tokens = False

    def title(self) -> str:
        graded = self.grading.graded
        return f"{super().title()} · {name(self.grading.held_out(graded.card).name)}" if graded else t("Calibration")

    def state(self) -> object:
        return super().state(), self.first_tokens

    def draw_report(self, graded: Graded, width: int, height: int) -> Drawing:
        split = self.grading.held_out(graded.card)
        if split.calibration is None:
            return Drawing(note(t("Confidence can only be judged on held-out examples, and there are none."), width))
        if split.first_token_calibration is None:
            return Drawing(calibration_view(split.calibration, width))
        titles = [("all", t("all tokens")), ("first", t("first tokens"))]
        shown = split.first_token_calibration if self.first_tokens else split.calibration
        return Drawing(calibration_view(shown, width), [tabs(titles, titles[self.first_tokens][0], width, "tokens")])

    def shortcuts(self) -> list[Key]:
        hint = t("all tokens") if self.first_tokens else t("first tokens")
        return [Key("f", "f", hint, "first_tokens"), *super().shortcuts()]

    def picked(self, *what: str | int) -> None:
        self.first_tokens = what[1] == "first"
