"""Getting about, and how the app looks."""

from functools import partial

from dani_model.messages import Note
from dani_tui.actions.registry import ACTIONS, TO_BEGIN, action, frame_action
from dani_tui.dialogs.picker import Item, choice_among
from dani_tui.drawing.ink import ink
from dani_tui.preferences import remember
from dani_tui.shell.help import Help
from dani_tui.strings import language, say, set_language, t
from dani_tui.theme import COLOURS
from dani_tui.widgets.messages import Quit, SetTheme, ShowPage
from dani_tui.widgets.pages import Pages
from dani_tui.widgets.workspace import Workspace


@frame_action("help", Note("Help for this pane, keys and glossary"), "help ayuda", "f1", Note("help"))
def show_help(pages: Pages, _: str) -> None:
    pages.workspace.open(Help(pages.pane))


@action("palette", Note("Find any action"), "actions acciones", "ctrl+p f9", Note("actions"))
def palette(workspace: Workspace, _: str) -> None:
    items = []
    for name, each in ({name: ACTIONS[name] for name in TO_BEGIN} | ACTIONS).items():
        items.append(Item(say(each.title), f"/{each.command} {each.cap:>4}", partial(workspace.do, name)))
        for typed, title in ((say(argument).lower(), say(title)) for argument, title in each.arguments):
            items.append(Item(title, f"/{each.command} {typed}     ", partial(workspace.do, name, typed)))
    workspace.open(choice_among(t("Actions"), items))


@frame_action("next_pane", Note("Next pane"), "pane panel", "tab", Note("pane"))
def next_pane(pages: Pages, _: str) -> None:
    pages.cycle_focus(1)


@frame_action("previous_pane", Note("Previous pane"), "lastpane retroceder", "shift+tab")
def previous_pane(pages: Pages, _: str) -> None:
    pages.cycle_focus(-1)


@frame_action("back", Note("Cancel, undo an experiment, or go back to the chat"), "back volver", "escape")
def back(pages: Pages, _: str) -> None:
    if pages.page.cancel():
        return
    if pages.workspace.session.selection.experimenting:
        pages.workspace.session.selection.reset()
    else:
        pages.workspace.send(ShowPage("lab", "chat", focus=True))


@action("theme", Note("Light or dark theme"), "theme tema")
def theme(workspace: Workspace, _: str) -> None:
    other = "light" if ink.colours is COLOURS["dark"] else "dark"
    workspace.send(SetTheme(other))
    remember(theme=other)


@action("language", Note("Español / English"), "language idioma")
def switch_language(workspace: Workspace, _: str) -> None:
    set_language("es" if language() == "en" else "en")
    remember(language=language())


@action("quit", Note("Quit"), "quit salir", "ctrl+q f10 ctrl+c", Note("quit"))
def quit_app(workspace: Workspace, _: str) -> None:
    workspace.send(Quit())
