"""One table of everything that a user can do. Keys, slash commands, the palette and the help are all made from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from dani_model.messages import DaniError, Note
from dani_model.text import fold
from dani_tui.strings import language
from dani_tui.widgets.page import Page
from dani_tui.widgets.pages import PageEntry, Pages
from dani_tui.widgets.workspace import Workspace

type Run[T] = Callable[[T, str], object]
"""Given what it acts on, and whatever followed the slash command."""

_CAPS = {"escape": "Esc", "tab": "Tab", "shift+tab": "⇧Tab"}


@dataclass(frozen=True)
class Action:
    name: str
    title: Note
    run: Run[Pages]
    keys: tuple[str, ...]
    commands: tuple[str, ...]  # the English, then the Spanish if it differs
    hint: Note | None  # a word or two, for the bottom line
    arguments: Sequence[tuple[Note, Note]]  # each has an entry in the palette: what to type, and its title

    @property
    def cap(self) -> str:
        """Its first key, as it is shown."""
        key = self.keys[0] if self.keys else ""
        return _CAPS.get(key, key.upper().replace("CTRL+", "^"))

    @property
    def command(self) -> str:
        """In the current language. Those of the other work too."""
        return self.commands[-1 if language() == "es" else 0]


ACTIONS: dict[str, Action] = {}
TO_BEGIN = ("lesson", "network", "teach", "open", "help")  # what a newcomer is offered first


@dataclass(frozen=True)
class Scope[T]:
    """A decorator that adds an action to the table. The action is given a T, and nothing else of the app."""

    reach: Callable[[Pages, Callable[[T], object]], object]

    def __call__(
        self,
        name: str,
        title: Note,
        commands: str,
        keys: str = "",
        hint: Note | None = None,
        arguments: Sequence[tuple[Note, Note]] = (),
    ) -> Callable[[Run[T]], Run[T]]:
        def register(run: Run[T]) -> Run[T]:
            def reached(pages: Pages, argument: str) -> None:
                self.reach(pages, lambda target: run(target, argument))

            ACTIONS[name] = Action(name, title, reached, tuple(keys.split()), tuple(commands.split()), hint, arguments)
            return run

        return register


action = Scope[Workspace](lambda pages, run: run(pages.workspace))
frame_action = Scope[Pages](lambda pages, run: run(pages))


def actions_of[P: Page](entry: PageEntry[P], commands: str, key: str) -> Scope[P]:
    """Adds the action that goes to a page. Those made with the result go there too, and are given the page."""
    scope: Scope[P] = Scope(lambda pages, run: pages.visit(entry, run))
    scope(entry.name, Note("Go to {page}", page=entry.title), commands, key)(lambda *_: None)
    return scope


def completions(typed: str) -> list[tuple[str, Action]]:
    """The commands that what is typed could be. An exact one stands alone."""
    word = _plain(typed[1:].partition(" ")[0])
    exact = [(command, each) for each in ACTIONS.values() for command in each.commands if _plain(command) == word]
    return exact[:1] or [(each.command, each) for each in ACTIONS.values() if _plain(each.command).startswith(word)]


def resolve(typed: str) -> tuple[str, str]:
    """The action's name and its argument. The beginning of a command is enough if only one begins so."""
    found = completions(typed)
    if len(found) != 1:
        raise DaniError("There is no command {command}. Ctrl+P lists them all.", command=typed.partition(" ")[0][:30])
    return found[0][1].name, typed.partition(" ")[2].strip()


def _plain(word: str) -> str:
    return fold(word).replace("ñ", "n")
