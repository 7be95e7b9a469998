"""The replies that it got wrong, each a key away from the inspector."""

from dani_model.evaluation.card import Failure
from dani_model.messages import DaniError, Note
from dani_tui.drawing.contents import Drawing, Key, direction
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import note, spread, wrap
from dani_tui.screens.report.grading import Graded, Grading
from dani_tui.screens.report.pane import ReportPane
from dani_tui.session import conversation
from dani_tui.strings import number, t
from dani_tui.strings.names import epoch_name, shorten
from dani_tui.views.report.failures import LONGEST, ROWS, failure_list, failures_sentence
from dani_tui.widgets.messages import ShowPage
from dani_tui.widgets.workspace import Workspace


class FailuresPane(ReportPane):
    ID = "failures"
    TITLE = Note("Failures")
    ABOUT = Note(
        "Every held-out question whose reply was not, word for word, the expected one. The marked token is the first "
        "where the two part: all that follows is built on that slip. A reply in other words counts as wrong, even if "
        "it is true. Enter or a click opens the reply in the inspector, at that token, to see why."
    )

    def __init__(self, workspace: Workspace, grading: Grading) -> None:
        super().__init__(workspace, grading)
        self._cursor: tuple[tuple[Failure, ...], int] = ((), 0)  # a place in one list means nothing in another

    def title(self) -> str:
        return t("Failures: where it first went wrong")

    @property
    def failures(self) -> tuple[Failure, ...]:
        graded = self.grading.graded
        return self.grading.held_out(graded.card).failures if graded else ()

    @property
    def current(self) -> int:
        return self._cursor[1] if self._cursor[0] is self.failures else 0

    def move_to(self, index: int) -> None:
        self._cursor = self.failures, max(0, min(index, len(self.failures) - 1))

    def state(self) -> object:
        return super().state(), self.current

    def draw_report(self, graded: Graded, width: int, height: int) -> Drawing:
        sentence = failures_sentence(self.grading.held_out(graded.card))
        if not self.failures:
            return Drawing(note(sentence, width))
        place = f"{number(self.current + 1)}/{number(len(self.failures))}"
        fits = len(sentence) + len(place) < width
        header = [spread(sentence, (place, ink.muted), width)] if fits else wrap(sentence, width)
        lines, current = failure_list(self.failures, self.current, width)
        return Drawing(lines, header, follow=current)

    def inspect(self) -> None:
        """The very weights that were scored write the reply again, under the time cursor if the model has moved on."""
        graded, session = self.grading.graded, self.session
        if graded is None or not self.failures:
            raise DaniError("There is no failure to open. The Report screen lists them: F6.")
        failure = self.failures[self.current]
        session.selection.reset()
        self.workspace.send(ShowPage("lab", "inspector", focus=True))
        if self.outdated:
            session.selection.moment = graded.run.snapshot
            moved = Note(
                "The model has moved on since the report, so this is its reply as of {epoch}. Esc returns to now.",
                epoch=epoch_name(graded.card.epoch),
            )
            session.tell(moved, "warning")
        conversation.begin(session, failure.history)
        expected = Note("The reply expected was “{reply}”", reply=shorten(failure.expected, LONGEST))
        session.replies.then(lambda: session.tell(expected))
        session.ask(failure.question, failure.first_wrong)

    def shortcuts(self) -> list[Key]:
        page = max(1, self.size.height // ROWS - 1)
        jumps = {"pageup": -page, "pagedown": page, "home": -len(self.failures), "end": len(self.failures)}
        browsing = [
            Key("enter", "Enter", t("inspect"), "inspect_failure"),
            Key("up down", "↑↓", t("failure"), lambda key: self.move_to(self.current + direction(key))),
            Key(" ".join(jumps), "", "", lambda key: self.move_to(self.current + jumps[key])),
        ]
        return browsing * bool(self.failures) + super().shortcuts()

    def picked(self, *what: str | int) -> None:
        self.move_to(int(what[1]))
        self.inspect()
