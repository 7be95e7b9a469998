"""The lines at the top and the bottom of the screen."""

from rich.style import Style
from rich.text import Text

from dani_tui.actions import ACTIONS
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import joined, line, pick, tabs
from dani_tui.screens import PAGES
from dani_tui.strings import say, t
from dani_tui.strings.names import epoch_name, name, shorten
from dani_tui.widgets.sheet import Drawing, Sheet


class TopBar(Sheet):
    """The screens, and which model this is."""

    def state(self) -> object:
        return self.dani.main.page_name, self._about()

    def _about(self) -> list[str]:
        """Most important last."""
        status = self.session.status
        if status.run is None or status.opening:
            return [t("opening…") if status.opening else t("no model")]
        snapshot = status.run.snapshot
        epoch = t("epoch {done}/{planned}", done=int(snapshot.epoch), planned=round(snapshot.plan.epochs))
        state = t("diverged") if status.run.diverged else t("paused") if status.paused and status.unfinished else ""
        corpus = (
            t("lesson") if self.dani.in_lesson else "" if snapshot.corpus.bundled else shorten(snapshot.corpus.name, 24)
        )
        return [part for part in (corpus, name(snapshot.settings.model), epoch, state) if part]

    def draw(self, width: int, height: int) -> Drawing:
        titles = [(page, say(each.title)) for page, each in PAGES.items()]
        left = line((" Dani ", ink.key), tabs(titles, self.dani.main.page_name, width - 6, "page"))
        about = self._about()
        while about and left.cell_len + len(" · ".join(about)) >= width:
            about = about[1:]
        right = " · ".join(about)
        return Drawing([line(left, (right.rjust(width - left.cell_len), ink.muted))])

    def picked(self, kind: str, *what: str) -> None:
        self.dani.do(what[0])


class BottomBar(Sheet):
    """The keys that work now, and any experiment that is changing what the panes show."""

    def state(self) -> object:
        pane, focus = self.dani.main.pane, self.session.selection
        return [(key.cap, key.hint) for key in pane.shortcuts()] if pane else None, focus.moment, focus.silenced

    def draw(self, width: int, height: int) -> Drawing:
        pane, focus = self.dani.main.pane, self.session.selection
        experiments = [t("back at {epoch}", epoch=epoch_name(focus.moment.epoch))] if focus.moment else []
        experiments += [t("silenced: {units}", units=shorten(" ".join(focus.silenced_names()), 18))] * bool(
            focus.silenced
        )
        banner = t(" {experiments} · Esc undoes ", experiments=" · ".join(experiments))
        first = [pick((banner, ink.warning + Style(reverse=True)), "action", "back")] if experiments else []
        keys = [key for key in (pane.shortcuts() if pane else []) if key.cap]
        own = [_hint(key.cap, key.hint, "key", key.names.split()[-1]) for key in keys]
        major = [hint for hint, key in zip(own, keys, strict=True) if not key.minor][:3]
        last = [self._action("help"), self._action("quit")]
        common = [
            self._action(each)
            for each in ("next_pane", "palette", "next_tab", "pause", "retrain", "teach", "network", "open")
        ]
        shown: list[Text] = []
        for hint in (*major, *common[:3], *(hint for hint in own if hint not in major), *common[3:]):
            if joined([*first, *shown, hint, *last], "  ").cell_len < width:
                shown.append(hint)
        ordered = [hint for hint in (*own, *common) if hint in shown]
        return Drawing([line(" ", joined([*first, *ordered, *last], "  "))])

    def _action(self, action: str) -> Text:
        return _hint(ACTIONS[action].cap, say(ACTIONS[action].hint or ACTIONS[action].title), "action", action)

    def picked(self, kind: str, *what: str) -> None:
        if pane := self.dani.main.pane:
            pane.press(what[0])


def _hint(cap: str, hint: str, *what: str) -> Text:
    return pick(line((cap, ink.key), (f" {hint}", ink.muted)), *what)
