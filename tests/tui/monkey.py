"""A seeded random user: keys, clicks, resizes, pastes and commands, on every screen, while the model trains."""

import asyncio
import random
from collections import Counter
from dataclasses import replace
from unittest.mock import patch

from textual import events

from dani_tui.actions.registry import ACTIONS

TEXTS = [
    "¿Qué sonido hace el gato?", "comida del pato", "hola", "", " ", "gato", "miau", "jirafa 🙂 界", "<end>", "/",
    "[/] [@click=app.quit]x", "\x1b[31mrojo\x07", "a\nb\tc", "0", "1", "2", "3", "-1", "0,5", "nan", "1e30", "{x}",
    "la vaca = Hace mu.", "gato " * 300, "x" * 500, "out.html", "out.csv", "out.md", "out.npz", "pets.jsonl",
]  # fmt: skip
KEYS = [
    *["enter", "tab", "left", "right", "up", "down"] * 6, *["escape"] * 4,
    "shift+tab", "space", "plus", "minus", "pageup", "pagedown", "home", "end", "backspace", "delete", "ctrl+u",
    *"12345678abcdefglmnoprstx",
]  # fmt: skip
SIZES = [(80, 24), (120, 36), (200, 50), (100, 30), (81, 25), (60, 18), (20, 8)]


async def wander(user, actions, seed):
    """Returns how many actions were taken on each page or dialog. Any exception in the app ends it, and is raised."""
    with patch.dict(ACTIONS, quit=replace(ACTIONS["quit"], run=lambda *_: None)):
        return await _wander(user, actions, seed)


async def _wander(user, actions, seed):
    rng, app, visited = random.Random(seed), user.app, Counter()
    others = ACTIONS.values()
    shortcuts = [key for action in others for key in action.keys]
    shortcuts += [ACTIONS[page].keys[0] for page in app.pages.entries] * 2
    commands = [action.commands[0] for action in others if action.commands]
    for _ in range(actions):
        visited[app.pages.page_name if app.screen is app.main else type(app.screen).__name__] += 1
        kind = rng.choices(
            ["key", "shortcut", "click", "paste", "ask", "command", "resize", "wait"], [52, 10, 16, 7, 5, 6, 1, 3]
        )[0]
        async with asyncio.timeout(30):
            if app.screen is not app.main and rng.random() < 0.3:  # or it would spend most of its time in dialogs
                await user.press(rng.choice(["escape", "enter"]))
            elif kind in ("key", "shortcut"):
                await user.press(rng.choice(KEYS if kind == "key" else shortcuts))
            elif kind == "click":
                await _click(user, rng.randrange(app.size.width), rng.randrange(app.size.height))
            elif kind == "paste":
                await user.type(rng.choice(TEXTS))
            elif kind == "resize":
                await user.pilot.resize_terminal(*rng.choice(SIZES))
            elif kind == "wait" or app.screen is not app.main:
                await asyncio.sleep(0.02)
            else:
                app.pages.made["lab"].chat.entry.fill("")
                command = f"/{rng.choice(commands)} {rng.choice([*TEXTS, *[''] * 40])}"
                await user.send(rng.choice(TEXTS) if kind == "ask" else command)
        assert app.is_running, app.parting
    return visited


async def _click(user, x, y):
    for event in (events.MouseDown, events.MouseUp):
        user.app.post_message(event(None, x, y, 0, 0, 1, False, False, False, x, y))
    await user.pilot.pause(0)
