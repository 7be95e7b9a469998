"""Driving the app as a user would, through Textual's Pilot."""

import asyncio
import os
from contextlib import asynccontextmanager

from textual import events

from dani_tui.app import DaniApp
from dani_tui.widgets.sheet import Sheet

PATIENCE = int(os.environ.get("DANI_TEST_PATIENCE", "90"))  # seconds; only a hang comes near it


class User:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def session(self):
        return self.app.workspace.session

    @property
    def lab(self):
        return self.app.pages.made["lab"]

    @property
    def screen(self):
        """All the text in sight."""
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not condition():
                assert self.app.is_running, "the app has ended"
                await asyncio.sleep(0.01)

    async def sees(self, text):
        try:
            await self.until(lambda: text in self.screen)
        except TimeoutError:
            raise AssertionError(f"{text!r} never appeared in:\n{self.screen}") from None

    async def trained(self):
        await self.until(
            lambda: self.session.status.run and not self.session.status.opening and not self.session.status.unfinished
        )

    async def inspected(self):
        await self.until(lambda: not self.session.selection.busy)
        return self.session.selection.seen

    async def press(self, *keys):
        """Pilot's own press waits for the whole process to be idle, which it is not while training."""
        for key in keys:
            self.burst(key)
            await self.pilot.pause(0)

    def burst(self, *keys):
        """They all arrive before the app has dealt with the first."""
        for key in keys:
            character = {"space": " ", "plus": "+", "minus": "-"}.get(key, key if len(key) == 1 else None)
            self.app.post_message(events.Key("space" if key == " " else key, character))

    async def type(self, text):
        self.app.post_message(events.Paste(text))
        await self.pilot.pause(0)

    async def send(self, text):
        """A message or a slash command, from anywhere."""
        self.app.pages.show_page("lab")
        self.lab.reveal(self.lab.chat, focus=True)
        await self.type(text)
        await self.press("enter")

    async def ask(self, question):
        before = self.session.chat.turn
        await self.send(question)
        await self.until(lambda: self.session.chat.turn is not before and self.session.chat.turn.shown is None)
        await self.inspected()
        return self.session.chat.turn

    async def click(self, text, within: Sheet | None = None, nth=0):
        """On the text, in the first row where it shows, or the nth after that."""
        await self.sees(text)
        rows = list(enumerate(self.screen.split("\n")))
        rows = rows[within.region.y : within.region.bottom] if within else rows
        left, right = (within.region.x, within.region.right) if within else (0, None)
        y, row = [(y, row) for y, row in rows if text in row[left:right]][nth]
        await self.pilot.click(offset=(row.index(text, left), y))


@asynccontextmanager
async def using(library, choices=None, size=(120, 36)):
    app = DaniApp(library, choices)
    try:
        async with app.run_test(size=size, notifications=True) as pilot:
            yield User(app, pilot)
    finally:
        app.close()
