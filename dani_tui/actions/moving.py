"""Getting about, and how the app looks."""

from functools import partial
from typing import TYPE_CHECKING

from dani_model.messages import Note
from dani_tui.actions.registry import ACTIONS, action
from dani_tui.preferences import remember
from dani_tui.screens import PAGES
from dani_tui.strings import language, say, set_language, t

if TYPE_CHECKING:
    from dani_tui.app import DaniApp


@action("help", Note("Help for this pane, keys and glossary"), "f1", "help ayuda", Note("help"))
def show_help(app: "DaniApp", _: str) -> None:
    from dani_tui.shell.help import Help

    app.push_screen(Help(app.main.pane))


def _show_page(page: str, app: "DaniApp", _: str) -> None:
    app.main.show_page(page)


for _name, _page in PAGES.items():
    action(_name, Note("Go to {page}", page=_page.title), _page.key, _page.commands)(partial(_show_page, _name))


@action("palette", Note("Find any action"), "ctrl+p f9", "actions acciones", Note("actions"))
def palette(app: "DaniApp", _: str) -> None:
    from dani_tui.dialogs.picker import Item, Picker, matching

    items = [
        Item(say(each.title), f"{each.command and '/' + each.command} {each.cap:>4}", partial(app.do, name))
        for name, each in ACTIONS.items()
        if name not in ("palette", "ask")
    ]
    app.push_screen(Picker(t("Actions"), t("Type to search"), partial(matching, items)))


@action("next_pane", Note("Next pane"), "tab", hint=Note("pane"))
def next_pane(app: "DaniApp", _: str) -> None:
    app.main.cycle_focus(1)


@action("previous_pane", Note("Previous pane"), "shift+tab")
def previous_pane(app: "DaniApp", _: str) -> None:
    app.main.cycle_focus(-1)


@action("back", Note("Cancel, undo an experiment, or go back to the chat"), "escape")
def back(app: "DaniApp", _: str) -> None:
    if app.main.page.cancel():
        return
    if app.session.selection.experimenting:
        app.session.selection.reset()
    else:
        app.main.show_page("lab")
        app.main.lab.reveal(app.main.lab.chat, focus=True)


@action("theme", Note("Light or dark theme"), commands="theme tema")
def theme(app: "DaniApp", _: str) -> None:
    app.set_theme("light" if app.theme == "dark" else "dark")
    remember(theme=app.theme)


@action("language", Note("Español / English"), commands="language idioma")
def switch_language(app: "DaniApp", _: str) -> None:
    set_language("es" if language() == "en" else "en")
    remember(language=language())


@action("quit", Note("Quit"), "ctrl+q f10 ctrl+c", "quit salir", Note("quit"))
def quit_app(app: "DaniApp", _: str) -> None:
    app.own_session.worker.stop()  # it saves while the screen closes
    app.exit()
