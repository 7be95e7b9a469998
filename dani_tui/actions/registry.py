"""One table of everything that a user can do. Keys, slash commands, the palette and the help are all made from it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from dani_model.messages import DaniError, Note
from dani_model.text import fold
from dani_tui.strings import language

if TYPE_CHECKING:
    from dani_tui.app import DaniApp

Run = Callable[["DaniApp", str], object]
"""Given the app, and whatever followed the slash command."""

_CAPS = {"escape": "Esc", "tab": "Tab", "shift+tab": "⇧Tab"}


@dataclass(frozen=True)
class Action:
    name: str
    title: Note
    run: Run
    keys: tuple[str, ...]
    commands: tuple[str, ...]  # the English, then the Spanish if it differs
    hint: Note | None  # a word or two, for the bottom line

    @property
    def cap(self) -> str:
        """Its first key, as it is shown."""
        key = self.keys[0] if self.keys else ""
        return _CAPS.get(key, key.upper().replace("CTRL+", "^"))

    @property
    def command(self) -> str:
        """In the current language. Those of the other work too."""
        return self.commands[-1 if language() == "es" else 0] if self.commands else ""


ACTIONS: dict[str, Action] = {}


def action(
    name: str, title: Note, keys: str = "", commands: str = "", hint: Note | None = None
) -> Callable[[Run], Run]:
    def register(run: Run) -> Run:
        ACTIONS[name] = Action(name, title, run, tuple(keys.split()), tuple(commands.split()), hint)
        return run

    return register


def completions(typed: str) -> list[tuple[str, Action]]:
    """The commands that what is typed could be. An exact one stands alone."""
    word = _plain(typed[1:].partition(" ")[0])
    exact = [(command, each) for each in ACTIONS.values() for command in each.commands if _plain(command) == word]
    return exact[:1] or [
        (each.command, each) for each in ACTIONS.values() if each.command and _plain(each.command).startswith(word)
    ]


def resolve(typed: str) -> tuple[str, str]:
    """The action's name and its argument. The beginning of a command is enough if only one begins so."""
    found = completions(typed)
    if len(found) != 1:
        raise DaniError("There is no command {command}. Ctrl+P lists them all.", command=typed.partition(" ")[0][:30])
    return found[0][1].name, typed.partition(" ")[2].strip()


def _plain(word: str) -> str:
    return fold(word).replace("ñ", "n")
