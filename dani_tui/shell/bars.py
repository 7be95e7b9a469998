"""The lines at the top and the bottom of the screen."""

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from dani_model.text import clean
from dani_tui.actions.registry import ACTIONS
from dani_tui.drawing.contents import Drawing
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import cell, joined, line, pick, tabs
from dani_tui.strings import say, t
from dani_tui.strings.names import epoch_name, epoch_number, epochs_done, name, shorten
from dani_tui.widgets.pages import Pages
from dani_tui.widgets.pane import SessionSheet

LEAST_FILE, MOST_FILE = 10, 24  # characters of its name


class Bar(SessionSheet):
    def __init__(self, pages: Pages) -> None:
        super().__init__(pages.workspace)
        self.pages = pages


class TopBar(Bar):
    """The screens, and which model this is. Short of room, all else gives way to the file and the network."""

    ID = "top"

    def state(self) -> object:
        return self.pages.page_name, self._about()

    def _about(self) -> tuple[str, str, str, str]:
        """The file, the network, the epoch and how training stands."""
        status = self.session.status
        if status.run is None or status.opening:
            return (
                "",
                t("opening…") if status.opening else name(status.model.name) if status.model else t("no model"),
                "",
                "",
            )
        snapshot, loaded = status.run.snapshot, status.library.load
        planned = round(snapshot.plan.epochs)
        done = planned if status.run.finished else min(planned, epochs_done(snapshot))
        epoch = t("epoch {done}/{planned}", done=epoch_number(done), planned=planned)
        state = t("diverged") if status.run.diverged else t("paused") if status.paused and status.unfinished else ""
        data = t("stages") if status.library.source.is_stages else snapshot.corpus.name
        file = clean(loaded.name) if loaded else "" if snapshot.corpus.bundled else data
        return t("lesson") if self.workspace.in_lesson else file, name(snapshot.settings.model), epoch, state

    def draw(self, width: int, height: int) -> Drawing:
        titles = [(page, say(each.title)) for page, each in self.pages.entries.items()]
        file, network, epoch, state = self._about()
        roomy = line((" Dani ", ink.key), tabs(titles, self.pages.page_name, width, "page"))
        for parts in ((network, epoch, state), (network, state), (network,)):
            left, right = roomy, joined([each for each in (shorten(file, MOST_FILE), *parts) if each])
            if left.cell_len + right.cell_len < width:
                right.stylize(ink.muted)
                break
        else:
            left = tabs(
                titles, self.pages.page_name, width - len(network) - min(cell_len(file), LEAST_FILE) - 5, "page"
            )
            right = line(
                cell(file, min(cell_len(file), width - left.cell_len - len(network) - 5)), " · " * bool(file), network
            )
        return Drawing([line(left, cell(right, width - left.cell_len, right=True))])

    def picked(self, *what: str | int) -> None:
        self.do(str(what[1]))


class BottomBar(Bar):
    """The keys that work now, and any experiment that is changing what the panes show."""

    ID = "bottom"

    def state(self) -> object:
        pane, selection = self.pages.pane, self.session.selection
        keys = [(key.cap, key.hint) for key in pane.shortcuts()] if pane else None
        return keys, selection.moment, selection.silenced, self._common()

    def _common(self) -> list[str]:
        """The actions that would do something now, the most useful first."""
        status = self.session.status
        useful = {
            "next_pane": len(self.pages.panes) > 1,
            "palette": True,
            "new": self.session.converses and self.pages.page_name in ("lab", "compare"),
            "tab": self.pages.page_name == "lab",
            "pause": status.unfinished,
            "network": not self.workspace.in_lesson,
            "retrain": status.run,
            "teach": status.run and not status.run.snapshot.continues,
            "open": not self.workspace.in_lesson,
        }
        return [action for action, now in useful.items() if now]

    def draw(self, width: int, height: int) -> Drawing:
        pane, selection = self.pages.pane, self.session.selection
        experiments = [t("back at {epoch}", epoch=epoch_name(selection.moment.epoch))] if selection.moment else []
        experiments += [t("silenced: {units}", units=shorten(" ".join(selection.silenced_names()), 18))] * bool(
            selection.silenced
        )
        banner = t(" {experiments} · Esc undoes ", experiments=" · ".join(experiments))
        first = [pick((banner, ink.warning + Style(reverse=True)), "action", "back")] if experiments else []
        keys = [key for key in (pane.shortcuts() if pane else []) if key.cap]
        own = [_hint(key.cap, key.hint, "key", key.names.split()[-1]) for key in keys]
        major = [hint for hint, key in zip(own, keys, strict=True) if not key.minor][:3]
        last = [self._action("help"), self._action("quit")]
        common = [self._action(each) for each in self._common()]
        shown: list[Text] = []
        for hint in (*major, *common[:3], *(hint for hint in own if hint not in major), *common[3:]):
            if joined([*first, *shown, hint, *last], "  ").cell_len < width:
                shown.append(hint)
        ordered = [hint for hint in (*own, *common) if hint in shown]
        return Drawing([line(" ", joined([*first, *ordered, *last], "  "))])

    def _action(self, action: str) -> Text:
        return _hint(ACTIONS[action].cap, say(ACTIONS[action].hint or ACTIONS[action].title), "action", action)

    def picked(self, *what: str | int) -> None:
        if pane := self.pages.pane:
            pane.press(str(what[1]))


def _hint(cap: str, hint: str, *what: str) -> Text:
    return pick(line((cap, ink.key), (f" {hint}", ink.muted)), *what)
