"""Asking before a model is downloaded, and watching it come."""

from collections.abc import Callable
from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult

from dani_model.messages import Note
from dani_model.pretrained import hub
from dani_model.pretrained.hardware import size
from dani_model.pretrained.offers import OFFERS, WARNING
from dani_model.storage.files import shown
from dani_tui.dialogs.dialog import Dialog
from dani_tui.drawing.contents import Drawing, Key
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, line, note, pick, wrap
from dani_tui.drawing.marks import progress_bar
from dani_tui.session.background import Background, Post
from dani_tui.strings import say, t
from dani_tui.widgets.sheet import Sheet


class DownloadSheet(Sheet, can_focus=True):
    def __init__(self, source: str, post: Post, arrived: Callable[[Path], None], leave: Callable[[], None]) -> None:
        super().__init__()
        self._source, self._arrived, self._leave = source, arrived, leave
        self._willing = False  # Enter opened this dialog, so one Enter more must not be consent

        def post_here(work: Callable[[], None]) -> None:
            post(lambda: self._heard(work))

        self._quote: Background[hub.Quote] = Background(post_here)
        self._download: Background[Path] = Background(post_here)
        self._quote.want(source, lambda _: hub.quote(source))

    @property
    def problem(self) -> Note | None:
        return self._quote.result.problem or self._download.result.problem

    def _heard(self, deliver: Callable[[], None]) -> None:
        deliver()
        if folder := self._download.value:
            self.stop()
            self._arrived(folder)
        elif self.is_attached:
            self.sync()

    def stop(self) -> None:
        self._quote.cancel()
        self._download.cancel()

    def state(self) -> object:
        return self._quote.result, self._download.result, self._willing

    def draw(self, width: int, height: int) -> Drawing:
        quoted, done = self._quote.value, self._download.result.progress
        lines: Lines = [
            each for offer in OFFERS if offer.name == self._source for each in wrap(say(offer.about), width)
        ]
        if self.problem:
            lines = wrap((say(self.problem), ink.bad), width)
            return Drawing(lines, footer=[self._buttons(t("try again"))])
        if quoted is None:
            return Drawing(lines + note(t("Asking Hugging Face for its size…"), width), footer=[self._buttons()])
        lines += [*wrap((say(quoted.note), ink.strong), width), line(), *wrap((say(WARNING), ink.warning), width)]
        lines += [line(), *note(t("It will be kept in {folder}.", folder=shown(hub.cache())), width)]
        if done is None:
            return Drawing(lines, footer=[self._choice()])
        amount = t("{done} of {total}", done=size(round(done * quoted.total)), total=size(quoted.total))
        return Drawing(lines, footer=[line(progress_bar(done, width - 20), f" {amount}"), self._buttons()])

    def _buttons(self, go: str = "") -> Text:
        accept = [pick(line((" Enter ", ink.selected), f" {go}"), "go"), line("    ")] if go else []
        return line(*accept, pick(line(("Esc", ink.key), " " + t("cancel")), "leave"))

    def _choice(self) -> Text:
        no, yes = (
            pick((f" {label} ", ink.selected if (what == "go") == self._willing else ink.strong), what)
            for label, what in ((t("cancel"), "leave"), (t("download"), "go"))
        )
        return line(no, "  ", yes, "    ", (t("←→ move · Enter chooses"), ink.muted))

    def shortcuts(self) -> list[Key]:
        return [Key("left right", "", "", self._move), Key("enter", "", "", self._enter)]

    def _move(self, key: str) -> None:
        self._willing = key == "right" and self._quote.value is not None

    def _enter(self, _: str) -> None:
        if self._willing or self.problem or self._download.busy:
            self.picked("go")
        elif self._quote.value:
            self.picked("leave")

    def picked(self, *what: str | int) -> None:
        if what == ("leave",):
            self._leave()
        elif self._quote.result.problem:
            self.stop()
            self._quote.want(self._source, lambda _: hub.quote(self._source))
        elif (quoted := self._quote.value) and not self._download.busy:
            self._download.cancel()
            self._download.want(quoted.name, lambda tell: hub.download(quoted, lambda done: tell(done / quoted.total)))
        self.sync()


class DownloadDialog(Dialog):
    DEFAULT_CSS = "DownloadDialog DownloadSheet { height: 12; margin: 1 1 0 0; }"

    def __init__(
        self, source: str, post: Post, then: Callable[[Path], object], declined: Callable[[Note | None], object]
    ) -> None:
        """`declined` gets the problem, if that is why the user left."""
        super().__init__()
        self._source, self._declined = source, declined

        def arrived(folder: Path) -> None:
            Dialog.action_close(self, lambda: then(folder))

        self._sheet = DownloadSheet(source, post, arrived, self.action_close)

    def compose(self) -> ComposeResult:
        yield self.framed(t("Download {name}?", name=self._source), "", self._sheet)

    def on_mount(self) -> None:
        self.set_focus(self._sheet)

    def action_close(self, then: Callable[[], object] = bool) -> None:
        problem = self._sheet.problem
        self._sheet.stop()
        super().action_close(lambda: self._declined(problem))
