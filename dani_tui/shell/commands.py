"""The slash commands that fit what is being typed, listed over the bottom of the screen."""

from rich.style import Style
from rich.text import Text

from dani_model.text import fold
from dani_tui.actions.registry import ACTIONS, TO_BEGIN, Action, completions
from dani_tui.drawing.contents import Drawing
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, cell, flow, line, note, pick
from dani_tui.shell.bars import Bar
from dani_tui.strings import say, t
from dani_tui.widgets.prompted import PromptedPane

MOST_EXPLAINED = 8  # more than these are listed by name alone


class CommandList(Bar):
    DEFAULT_CSS = """
    CommandList { display: none; layer: above; dock: bottom; offset-y: -1; padding-left: 1; background: $surface; }
    """
    ID = "commands"

    @property
    def _pane(self) -> PromptedPane | None:
        pane = self.pages.pane
        return pane if isinstance(pane, PromptedPane) and pane.commanding else None

    def state(self) -> object:
        return self._pane and self._pane.typed.partition(" ")[0]

    def sync(self) -> None:
        pane = self._pane
        if pane:
            below = self.screen.size.height - pane.entry.region.bottom - 1
            self.styles.height = max(1, min(below, len(self._lines(self.screen.size.width - 2))))
        self.display = pane is not None
        super().sync()

    def draw(self, width: int, height: int) -> Drawing:
        return Drawing(self._lines(width))

    def _lines(self, width: int) -> Lines:
        found = completions(self._pane.typed) if self._pane else []
        if len(found) > MOST_EXPLAINED:
            by_name = sorted(found, key=lambda pair: fold(pair[0]))
            if len(found) < len(ACTIONS):
                return flow([_link(word, each, ink.accent) for word, each in by_name], width, 1)
            first = [_link(ACTIONS[name].command, ACTIONS[name], ink.key) for name in TO_BEGIN]
            others = [_link(word, each, ink.muted) for word, each in by_name if each.name not in TO_BEGIN]
            return flow([t("To begin:"), *first, "·", *others], width, 1)
        rows = [
            pick(line(cell((f"/{word}", ink.key), 17), say(each.title)), "command", each.name) for word, each in found
        ]
        return rows or note(t("Nothing matches."), width)

    def picked(self, *what: str | int) -> None:
        if self._pane:
            self._pane.take()
        self.do(str(what[1]))


def _link(word: str, action: Action, style: Style) -> Text:
    return pick((f"/{word}", style), "command", action.name)
