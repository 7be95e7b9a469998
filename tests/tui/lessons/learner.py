"""Following a lesson as a learner would: reading the panel, and doing each task with its real keys."""

import asyncio
from contextlib import asynccontextmanager, suppress

from textual.widgets import Input

from dani_model.storage.library import library_for
from dani_tui.actions.registry import ACTIONS
from dani_tui.actions.talking import TEMPERATURES
from dani_tui.screens.lab.inspector.table import TABS
from dani_tui.screens.lessons.step_view import call_lines, step_lines
from dani_tui.screens.lessons.wording import said
from dani_tui.strings import LANGUAGES, set_language
from dani_tui.strings.names import name
from tests.pets import QUICK
from tests.tui.user import PATIENCE, User, using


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

    async def write(self, text):
        await self.press("enter")
        await self.until(lambda: self.app.screen is not self.app.main and self.app.screen.focused)
        await self.type(text)
        await self.press("enter")

    async def walk(self, lesson):
        """Takes every step, and gives whatever was wrong: (step, language, what)."""
        await self.start(lesson)
        faults, guide = [], self.guide
        for place, step in enumerate(guide.lesson.steps):
            assert guide.place == place and not guide.problems
            faults += [(place + 1, "", claim.text) for claim in step.claims if not claim.holds(guide.values)]
            faults += await self.out_of_sight(() if step.task else step.shows)
            if place in guide.lesson.verdicts:
                await self.until(lambda: self.panel.text.startswith(("✓ You predicted it!", "✗ Surprise!")))
            if step.task:
                assert guide.phase == "doing"
                await self.do_task()
            elif step.choices:
                await self.press("1")
            elif step.kind == "writing":
                await self.write("Porque sí.")
                await self.until(lambda: guide.phase == "reading")
            if step.kind == "quiz":
                await self.onward()
            if step.kind in ("task", "quiz"):
                faults += await self.out_of_sight(step.shows)
            await self.onward()
        return faults

    async def out_of_sight(self, shows):
        """In each language: the texts that are not on screen beside the panel, and the step if it must be scrolled."""
        guide, (width, height), faults = self.guide, self.panel.size, []

        def missing():
            beside = "\n".join(row[: self.panel.region.x] for row in self.screen.split("\n"))
            return [text for each in shows if (text := said(each, guide.lesson, guide.values)) not in beside]

        for language in reversed(LANGUAGES):  # ends in English
            set_language(language)
            text, call = step_lines(guide, width - 1), call_lines(guide, width - 1)
            faults += [(guide.place + 1, language, "too long")] * (len(text) + len(call) + bool(call) >= height)
            if shows:
                self.app.main.catch_up()
                with suppress(TimeoutError):
                    async with asyncio.timeout(PATIENCE / 3):
                        await self.until(lambda: not missing())
                faults += [(guide.place + 1, language, each) for each in missing()]
        return faults

    async def do_task(self):
        kind, value = self.step.task.kind, self.step.task.value
        if typed := self.guide.gestures[self.guide.place].typed():
            await self.until(lambda: self.lab.chat.entry.has_focus and not self.session.tasks.pending)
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
