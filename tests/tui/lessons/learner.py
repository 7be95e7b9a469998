"""Following a lesson as a learner would: reading the panel, and doing each task with its real keys."""

from contextlib import asynccontextmanager

from textual.widgets import Input

from dani_model.storage.library import library_for
from dani_tui.actions.registry import ACTIONS
from dani_tui.actions.talking import TEMPERATURES
from dani_tui.screens.lab.inspector.table import TABS
from dani_tui.strings.names import name
from tests.pets import QUICK
from tests.tui.user import User, using


class Learner(User):
    @property
    def panel(self):
        return self.app.pages.side

    @property
    def guide(self):
        return self.panel.guide

    @property
    def step(self):
        return self.guide.lesson.steps[self.guide.place]

    async def start(self, lesson):
        await self.send(f"/lesson {lesson}")
        await self.until(lambda: self.panel)
        await self.ready()

    async def ready(self):
        await self.until(lambda: self.guide.phase != "waiting" and self.panel.text)
        await self.pilot.pause(0)

    async def onward(self, key="enter"):
        before = self.guide.place, self.guide.phase
        await self.press(key)
        await self.until(lambda: not self.panel or (self.guide.place, self.guide.phase) != before)
        if self.panel:
            await self.ready()

    async def do_task(self):
        kind, value = self.step.task.kind, self.step.task.value
        if typed := self.guide.gestures[self.guide.place].typed():
            await self.until(lambda: self.lab.chat.entry.has_focus)
            await self.type(typed)
            await self.press("enter")
        elif kind == "token":
            await self.press(*["right"] * (value - 1 - self.session.selection.index))
        elif kind == "temperature":
            await self.press(*["plus"] * TEMPERATURES.index(value))
        elif kind == "search":
            await self.until(lambda: isinstance(self.app.focused, Input))
            await self.type(value)
        elif kind == "train":
            await self.retrain(value)
        elif kind == "page":
            await self.press(ACTIONS[value].keys[0])
        else:
            await self.press(str(list(TABS).index(value) + 1) if kind == "tab" else "space")
        await self.until(lambda: self.guide.phase == "reading")
        await self.ready()

    async def retrain(self, changes):
        await self.press("ctrl+r")
        await self.until(lambda: self.app.screen is not self.app.main and self.app.screen.focused)
        for setting, value in changes.items():
            (row,) = (row for row in self.app.screen.query(".field") if row.children[0].content == name(setting))
            row.children[1].value = str(value)
        await self.press("enter")


@asynccontextmanager
async def learning(file, size=(80, 24)):
    async with using(library_for(file), QUICK["classic"], size) as user:
        learner = Learner(user.app, user.pilot)
        await learner.trained()
        yield learner
