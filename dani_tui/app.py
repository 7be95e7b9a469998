"""The app: it puts the parts together, and routes the messages that they send up."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import ClassVar

from rich.console import RenderableType
from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.widgets import Input

from dani_model.messages import DaniError
from dani_model.settings import Choices
from dani_model.storage.library import Library
from dani_tui.actions.registry import ACTIONS, resolve
from dani_tui.drawing.ink import ink
from dani_tui.session.chat import Notice
from dani_tui.session.last_opened import last_opened
from dani_tui.shell.main_screen import MainScreen
from dani_tui.strings import say
from dani_tui.theme import COLOURS, theme_of
from dani_tui.widgets.messages import Changed, Command, Do, Heard, Intent, OpenDialog, Posted, Quit, SetTheme, ShowPage
from dani_tui.widgets.pages import Pages
from dani_tui.widgets.workspace import Workspace

# isort: off
# Importing these fills the table of actions, in the order in which the palette lists them.
from dani_tui.screens.table import SCREENS
from dani_tui.actions import talking, conversation, models, training, files, sources, exports, published, stages  # noqa: F401
from dani_tui.shell import actions  # noqa: F401

KEY_PATIENCE = 1.0  # seconds; a widget that is being removed never answers


class DaniApp(App[None]):
    CSS_PATH = "app.tcss"
    TITLE = "Dani"
    ENABLE_COMMAND_PALETTE = False  # ours ignores accents
    ALLOW_SELECT = False  # a click picks a token; and Textual's selection crashes on a widget that is being removed
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, f"do('{action.name}')", priority=True) for action in ACTIONS.values() for key in action.keys
    ]

    def __init__(self, library: Library | None, choices: Choices | None = None, theme: str = "dark") -> None:
        """Opens the library's current run, or with `choices` trains a new one. With no library, the one last open."""
        super().__init__()
        self.workspace = Workspace(library or last_opened(), self._from_thread, self.handle)
        self.pages = Pages(self.workspace, SCREENS)
        self.main = MainScreen(self.pages)
        own = self.workspace.own
        self.at_start: list[Callable[[], object]] = [
            partial(own.worker.open, library, choices) if library else partial(own.worker.reopen, own.status.library)
        ]
        self.parting: list[str] = []  # errors to print once the screen has gone
        self._late: list[Callable[[], None]] = []
        for name in COLOURS:
            self.register_theme(theme_of(name))
        self.handle(SetTheme(theme))

    def preview_if_new(self, library: Library, choices: Choices | None) -> None:
        """Training waits until the user accepts how their data is read. If they decline, nothing is left to show."""
        if files.is_new(library):
            start, leave = partial(self.workspace.own.worker.open, choices=choices), partial(self.handle, Quit())
            self.at_start = [partial(files.show_reading, self.workspace, library, start, leave)]

    def begin_with_published(self, name: str) -> None:
        """If the user declines to download it, nothing is left to show."""
        leave = partial(self.handle, Quit())
        self.at_start = [partial(published.obtain, self.workspace, name, self.workspace.own.worker.use, leave)]

    def get_default_screen(self) -> MainScreen:
        return self.main

    def on_ready(self) -> None:
        for work in self.at_start:
            self.workspace.attempt(work)

    def handle(self, intent: Intent) -> None:
        workspace = self.workspace
        match intent:
            case Heard(notice):
                self._heard(notice)
            case _ if workspace.closing:  # widgets are being taken down
                pass
            case Changed():
                self.main.catch_up()
            case Do(action, argument):
                workspace.attempt(lambda: ACTIONS[action].run(self.pages, argument))
            case Command(typed):
                workspace.attempt(lambda: workspace.do(*resolve(typed)))
            case ShowPage(name, None):
                self.pages.show_page(name)
            case ShowPage(name, pane, focus):
                self.pages.show_page(name, then=lambda page: page.reveal(page.pane_named(pane), focus))
            case OpenDialog(dialog):
                self.push_screen(dialog)
            case SetTheme(name):
                ink.use(COLOURS[name])
                self.theme = name
            case Quit():
                workspace.own.worker.stop()  # it saves while the screen closes
                self.exit()

    def exit(self, result: None = None, return_code: int = 0, message: RenderableType | None = None) -> None:
        self.workspace.closing = True
        super().exit(result, return_code, message)

    async def on_event(self, event: events.Event) -> None:
        """A key can move the focus or open a dialog, so the next one is not routed until it has been dealt with."""
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            return await super().on_event(event)
        route = (self.focused or self.screen).ancestors_with_self[:-1]  # the way it bubbles, short of the app
        await super().on_event(event)
        with suppress(TimeoutError):
            async with asyncio.timeout(KEY_PATIENCE):
                for node in route:
                    if not self.workspace.closing and node.call_later((reached := asyncio.Event()).set):
                        await reached.wait()
        while not self.workspace.closing and not self.screen.is_mounted:
            await asyncio.sleep(0.001)
        return None

    def action_do(self, action: str) -> None:
        self.workspace.do(action)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """A dialog has the keys to itself, but for the one that quits. Ctrl+Z while typing undoes no teaching."""
        if parameters == ("undo",) and any(entry.value for entry in self.pages.page.query(Input)):
            return False
        return action != "do" or self.screen is self.main or parameters == ("quit",)

    def _from_thread(self, work: Callable[[], None]) -> None:
        """For any thread."""
        with suppress(RuntimeError):  # the event loop has closed
            if self.is_running and self.post_message(Posted(work)):
                return
        self._late.append(work)

    def on_posted(self, message: Posted) -> None:
        self.workspace.attempt(message.work)

    def on_descendant_focus(self) -> None:
        self.handle(Changed())

    def _heard(self, notice: Notice) -> None:
        """Every notice is in the chat. Where that is out of sight, it is shown in passing too."""
        if notice.tone == "error" and (not self.is_running or self.workspace.own.status.model is None):
            self.parting.append(say(notice.note))
            if self.is_running and not self.workspace.own.status.opening:
                self.exit(return_code=1)
        elif self.is_running and (self.pages.page_name != "lab" or self.screen is not self.main):
            severity = "information" if notice.tone == "info" else notice.tone
            self.notify(say(notice.note), severity=severity, markup=False)

    def close(self) -> None:
        """Once the screen has gone: stops every thread, and waits for the last save."""
        self._late.clear()
        for session in {self.workspace.session, self.workspace.own}:
            session.close()
        for page in self.pages.made.values():
            page.close()
        for work in self._late:
            with suppress(DaniError):
                work()
