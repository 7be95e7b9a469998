"""The app: it holds the session, routes actions to it, and tells the sheets when to look again."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import ClassVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.message import Message

from dani_model.messages import DaniError
from dani_model.settings import Choices
from dani_model.storage.library import Library
from dani_tui.actions import ACTIONS, resolve
from dani_tui.drawing.ink import ink
from dani_tui.session.chat import Notice
from dani_tui.session.session import Session
from dani_tui.shell.main_screen import MainScreen
from dani_tui.strings import language, say
from dani_tui.theme import COLOURS, theme_of
from dani_tui.widgets.sheet import Sheet


class Posted(Message):
    """Work that another thread wants done on this one."""

    def __init__(self, work: Callable[[], None]) -> None:
        super().__init__()
        self.work = work


class DaniApp(App[None]):
    CSS_PATH = "app.tcss"
    TITLE = "Dani"
    ENABLE_COMMAND_PALETTE = False  # ours ignores accents
    ALLOW_SELECT = False  # a click picks a token; and Textual's selection crashes on a widget that is being removed
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, f"do('{action.name}')", priority=True) for action in ACTIONS.values() for key in action.keys
    ]

    def __init__(self, library: Library, choices: Choices | None = None, theme: str = "dark") -> None:
        """Opens the library's current run, or with `choices` trains a new one."""
        super().__init__()
        self.sheets: set[Sheet] = set()  # those on screen
        self.main = MainScreen()
        self.own_session = self.session = Session(library, self.post, self.heard)
        self.at_start: list[Callable[[], object]] = [lambda: self.own_session.worker.open(library, choices)]
        self.parting: list[str] = []  # errors to print once the screen has gone
        self._late: list[Callable[[], None]] = []
        for name in COLOURS:
            self.register_theme(theme_of(name))
        self.set_theme(theme)

    def get_default_screen(self) -> MainScreen:
        return self.main

    def on_ready(self) -> None:
        for work in self.at_start:
            self.attempt(work)

    @property
    def in_lesson(self) -> bool:
        return self.session is not self.own_session

    @property
    def look(self) -> tuple[str, str]:
        return self.theme, language()

    def set_theme(self, name: str) -> None:
        ink.use(COLOURS[name])
        self.theme = name

    def sync(self) -> None:
        for sheet in list(self.sheets):
            sheet.sync()

    def attempt(self, work: Callable[[], object]) -> None:
        """All that a user or a thread sets off comes through here: a mistake is told, and the screen catches up."""
        try:
            work()
        except DaniError as error:
            self.session.complain(error.note)
        self.sync()

    def do(self, action: str, argument: str = "") -> None:
        self.attempt(lambda: ACTIONS[action].run(self, argument))

    def command(self, text: str) -> None:
        """A slash command."""
        self.attempt(lambda: self.do(*resolve(text)))

    async def action_do(self, action: str) -> None:
        """Waits for any dialog that the action opens, so that the very next key reaches it."""
        self.do(action)
        while self.is_running and not self.screen.is_mounted:
            await asyncio.sleep(0.001)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """A dialog has the keys to itself, but for the one that quits."""
        return action != "do" or self.screen is self.main or parameters == ("quit",)

    def post(self, work: Callable[[], None]) -> None:
        """For any thread."""
        with suppress(RuntimeError):  # the event loop has closed
            if self.is_running and self.post_message(Posted(work)):
                return
        self._late.append(work)

    def on_posted(self, message: Posted) -> None:
        self.attempt(message.work)

    def on_descendant_focus(self) -> None:
        self.sync()

    def heard(self, notice: Notice) -> None:
        """Every notice is in the chat. Where that is out of sight, it is shown in passing too."""
        if notice.tone == "error" and (not self.is_running or self.own_session.status.run is None):
            self.parting.append(say(notice.note))
            if self.is_running and not self.own_session.status.opening:
                self.exit(return_code=1)
        elif self.is_running and (self.main.page_name != "lab" or self.screen is not self.main):
            severity = "information" if notice.tone == "info" else notice.tone
            self.notify(say(notice.note), severity=severity, markup=False)

    def close(self) -> None:
        """Once the screen has gone: stops every thread, and waits for the last save."""
        self._late.clear()
        for session in {self.session, self.own_session}:
            session.close()
        for page in self.main.pages.values():
            page.close()
        for work in self._late:
            with suppress(DaniError):
                work()
