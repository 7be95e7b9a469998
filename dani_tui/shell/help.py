"""Help for the pane in focus, every key, and the glossary."""

import tomllib

from textual.app import ComposeResult

from dani_model.data.resources import DATA
from dani_tui.actions.registry import ACTIONS
from dani_tui.dialogs.dialog import Dialog
from dani_tui.drawing.contents import Drawing, Key, direction
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, cell, line, spread, tabs, wrap
from dani_tui.strings import language, say, t
from dani_tui.widgets.pane import Pane
from dani_tui.widgets.sheet import Sheet

SECTIONS = ("pane", "keys", "glossary")


def glossary() -> list[tuple[str, str]]:
    entries = tomllib.loads((DATA / "glossary.toml").read_text(encoding="utf-8"))["term"]
    return [tuple(entry[language()]) for entry in entries]


class HelpText(Sheet, can_focus=True):
    def __init__(self, about: Pane | None) -> None:
        super().__init__()
        self._about, self._section = about, "pane" if about else "keys"

    def state(self) -> object:
        return self._section

    def draw(self, width: int, height: int) -> Drawing:
        titles = [
            ("pane", say(self._about.TITLE) if self._about else "Dani"),
            ("keys", t("Keys and commands")),
            ("glossary", t("Glossary")),
        ]
        lines = {"pane": self._pane, "keys": _actions, "glossary": _terms}[self._section](width)
        return Drawing(lines, [tabs(titles, self._section, width, "section"), line()])

    def _pane(self, width: int) -> Lines:
        if self._about is None:
            return _terms(width)
        text = self._about.help()
        keys = [line(cell((key.cap, ink.key), 13), key.hint) for key in self._about.shortcuts() if key.cap]
        scroll = line(cell((t("PgUp PgDn"), ink.key), 13), t("scroll"))
        return [*wrap(text, width), line(), *keys, scroll, line(), *_terms(width, within=text)]

    def shortcuts(self) -> list[Key]:
        return [Key("left right tab", "", "", self._turn)]

    def _turn(self, key: str) -> None:
        self.picked("section", SECTIONS[(SECTIONS.index(self._section) + direction(key)) % len(SECTIONS)])

    def picked(self, *what: str | int) -> None:
        self._section = str(what[1])
        self.rewind()


def _actions(width: int) -> Lines:
    lines: Lines = []
    for action in ACTIONS.values():
        command = f"/{action.command}"
        first, *rest = wrap(say(action.title), width - len(command) - 2, cell((action.cap, ink.key), 6))
        lines += [spread(first, (command, ink.muted), width), *rest]
    return lines


def _terms(width: int, within: str | None = None) -> Lines:
    """All of the glossary, or the terms that a text uses."""
    terms = [(term, meaning) for term, meaning in glossary() if within is None or term.lower() in within.lower()]
    return [each for term, meaning in terms for each in wrap((meaning, ink.muted), width, cell((term, ink.strong), 21))]


class Help(Dialog):
    DEFAULT_CSS = "Help > .framed { height: 32 !important; width: 90 !important; } Help HelpText { height: 1fr; }"
    BINDINGS = [("f1", "close")]  # noqa: RUF012

    def __init__(self, about: Pane | None) -> None:
        super().__init__()
        self._about = about

    def compose(self) -> ComposeResult:
        yield self.framed(t("Help"), t("←→ section · ↑↓ scroll · Esc closes"), HelpText(self._about))
