"""The exchanges that the user has taught on this corpus."""

from rich.text import Text

from dani_model.data.examples import Exchange
from dani_model.messages import DaniError, Note
from dani_model.storage.taught import Taught
from dani_tui.dialogs.form import Field, Form, Values
from dani_tui.dialogs.teaching import teaching_form
from dani_tui.drawing.contents import Drawing, Key
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import line, note, pick, row
from dani_tui.drawing.rows import Rows, moved
from dani_tui.screens.data.corpus import buttons
from dani_tui.session.background import Background, Result
from dani_tui.session.needs import CORPUS
from dani_tui.strings import t
from dani_tui.strings.names import chosen_over, shorten
from dani_tui.views.waiting import waiting
from dani_tui.widgets.pane import Pane
from dani_tui.widgets.workspace import Workspace


class TaughtPane(Pane):
    ID = "taught"
    NEEDS = (CORPUS,)
    TITLE = Note("Taught")
    ABOUT = Note(
        "What you have taught on this corpus, newest first. It is kept in a text file of its own, serves every network "
        "and survives retraining; your data file is never changed. A network cannot unlearn, so editing or removing an "
        "exchange goes back to a run that never knew it. Attach brings in an exported file."
    )

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._place = 0
        self._file: Background[Taught] = Background(workspace.post)

    @property
    def taught(self) -> Result[Taught]:
        return self._file.result

    def update(self) -> None:
        """From the file, not from the model, which may be behind it. It is read again after anything that writes it."""
        session, status = self.session, self.session.status
        library = status.library
        changes = session.tasks.pending, status.serial, status.run and status.run.snapshot.corpus
        self._file.want((library, changes), lambda _: library.taught()[::-1], keep=True)

    def on_hide(self) -> None:
        self._file.cancel()  # another copy of Dani, or an editor, may change it meanwhile

    def state(self) -> object:
        return self.taught, self._place, self.has_focus

    def draw(self, width: int, height: int) -> Drawing:
        taught, footer = self.taught.value, buttons(self._actions(), width)
        if taught is None:
            return Drawing(waiting(self.taught, width))
        if not taught:
            return Drawing(
                note(t("Nothing is taught on this corpus. Ctrl+L teaches an exchange."), width), footer=footer
            )
        place = min(self._place, len(taught) - 1)
        rows = Rows(len(taught), lambda i: pick(row(_text(taught[i], width), i == place, width), "taught", i))
        caption = line((t("{count} taught", count=len(taught)), ink.muted))
        return Drawing(rows, footer=footer, caption=caption, follow=range(place, place + 1))

    def _actions(self) -> list[Key]:
        own = [
            Key("enter e", "e", t("edit"), "edit_taught"),
            Key("delete backspace d", "d", t("remove"), "remove_taught"),
            Key("x", "x", t("export"), "export_taught"),
        ]
        return [
            *own * bool(self.taught.value),
            Key("a", "a", t("attach"), "attach_from"),
            Key("b", "b", t("bring back"), "removed"),
        ]

    def shortcuts(self) -> list[Key]:
        return [Key("pageup pagedown up down", "↑↓", t("exchange"), self._move), *self._actions()]

    def _move(self, key: str) -> None:
        self._place = moved(self._place, len(self.taught.value or ()), key, self.size.height)

    def picked(self, *what: str | int) -> None:
        self._place = int(what[1])

    def _chosen(self) -> Exchange:
        taught = self.taught.value or self.session.status.library.taught()[::-1]
        if not taught:
            raise DaniError("Nothing is taught on this corpus. Ctrl+L teaches an exchange.")
        chosen = taught[min(self._place, len(taught) - 1)]
        if chosen not in self.session.status.library.store.taught.read() and self.session.status.library.load:
            raise DaniError("That exchange is part of the saved model, which cannot unlearn it. Teach another answer.")
        return chosen

    def edit(self) -> None:
        session, old = self.session, self._chosen()
        teaching_form(self.workspace, old, lambda new: None if new == old else session.unteach(old, new))

    def discard(self) -> None:
        session, old = self.session, self._chosen()
        intro = f"{shorten(old.question, 200)} → {shorten(old.answer, 200)}"
        choice = Field("verdict", "", "remove", options=[("remove", t("remove")), ("keep", t("keep it"))])

        def submit(values: Values) -> None:
            if values["verdict"] == "remove":
                session.unteach(old)

        self.workspace.open(Form(t("Remove this taught exchange?"), intro, [choice], submit))


def _text(exchange: Exchange, width: int) -> Text:
    answer = f" → {shorten(exchange.answer, width)}{chosen_over(exchange)}"
    return line(shorten(exchange.question, width), (answer, ink.muted))
