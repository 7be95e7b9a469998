"""A seeded random user: keys, clicks, resizes, pastes and commands, on every screen, while the model trains."""

import asyncio
import os
import random
import threading
import time
from collections import Counter
from contextlib import ExitStack, chdir, contextmanager
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from textual import events

from dani_model.data import conversations
from dani_model.lessons.course import course
from dani_model.messages import DaniError
from dani_model.networks.gpt import GPT
from dani_model.pretrained.offers import BASE, TUNED
from dani_model.training.plan import Plan
from dani_tui.actions.registry import ACTIONS
from dani_tui.screens.lab.inspector.table import TABS
from dani_tui.session.worker import TrainingWorker
from tests import samples, staged
from tests.published import write_model
from tests.tui.user import PATIENCE

TEXTS = [
    "¿Qué sonido hace el gato?", "comida del pato", "hola", "", " ", "gato", "miau", "jirafa 🙂 界", "<end>",
    "[/] [@click=app.quit]x", "\x1b[31mrojo\x07", "a\nb\tc", "0", "1", "2", "3", "-1", "0,5", "nan", "1e30", "{x}",
    "la vaca = Hace mu.", "gato " * 300, "x" * 500, "out.html", "out.csv", "out.md", "out.npz", "pets.jsonl",
    "me llamo Ana", "¿cómo me llamo?", "<|im_end|>", "<assistant>", "me quiero morir", "²",
]  # fmt: skip
_DATA = ["pets.jsonl", "book.txt", "files", "files/chats.json", "files/quiz.json", "files/a.xlsx", "liked.csv"]
ARGUMENTS = {  # those that lead somewhere, by action
    **dict.fromkeys(["open", "open_as", "add_data", "fine_tune", "rescore"], _DATA),
    "tab": list(TABS),
    "network": ["gpt", "gpt", "classic", "transformer"],
    "pretrained": ["tuned", "base", "files", "some/one"],
    "preferences": ["liked.csv"],
    "lesson": [str(number) for number in range(1, len(course()) + 1)],
    "hand_in": ["Ana"],
    "summarise_class": ["class"],
    "patch": ["gato pato", "Ana Luis"],
    "rewrite": ["1 me llamo Eva", "2"],
    **{name: ["1", "2"] for name in ("pick", "strike")},
    "mix": ["0", "0.5"],
}
KEYS = [
    *["enter", "tab", "left", "right", "up", "down"] * 6, *["escape"] * 4,
    "shift+tab", "space", "plus", "minus", "pageup", "pagedown", "home", "end", "backspace", "delete", "ctrl+u",
    *"0123456789abcdefghijklmnoprstuvwx",
]  # fmt: skip
SIZES = [(80, 24), (120, 36), (200, 50), (100, 30), (81, 25), (60, 18), (20, 8)]
KINDS = {"key": 40, "shortcut": 10, "click": 14, "paste": 6, "ask": 6, "command": 10, "lead": 9, "resize": 1, "wait": 4}
MOST_STEPS = 40  # in any stage of any training


@contextmanager
def playpen(folder):
    """A folder with something of every kind to open, and no way out of it: no download, and no long training."""
    (folder / "pets.jsonl").write_bytes(samples.as_lines(samples.PETS).encode())
    (folder / "book.txt").write_text(staged.book(40), encoding="utf-8")
    (folder / "liked.csv").write_bytes(samples.PREFERENCE_FILES["a.csv"])
    for name, files in (("files", samples.CORPORA), ("class", samples.hand_ins())):
        (folder / name).mkdir()
        for file, contents in files.items():
            (folder / name / file).write_bytes(contents)
    offered = {TUNED: write_model(folder / "tuned", tied=False), BASE: write_model(folder / "base", template="")}
    then, train, defaults = Plan.then, TrainingWorker._train, GPT.defaults
    generated, cases = conversations._generated, conversations.skill_cases

    def slowly(worker, steps=2):
        """So that even a short training can be interrupted."""
        time.sleep(0.05)
        train(worker, steps)

    def offline(name):
        raise DaniError("No network.")

    def listed(path):
        return os.scandir(path if Path(path).resolve().is_relative_to(folder.resolve()) else os.devnull)

    changes = {
        "training.plan.Plan.then": lambda plan, length, *a, **k: then(plan, min(length, MOST_STEPS), *a, **k),
        "networks.gpt.GPT.defaults": staticmethod(lambda *given: {**defaults(*given), "layers": 1, "width": 16}),
        "data.conversations._generated": lambda count: generated(min(count, 40)),
        "data.conversations.skill_cases": lambda split: cases(split)[::50],
        "data.generators.stages.FULL": staged.FEW,
        "pretrained.hub.folder_of": lambda name: Path(name) if Path(name).is_absolute() else offered.get(name),
        "pretrained.hub.quote": offline,
        "pretrained.hardware.use_cores": lambda spare: None,
    }
    with ExitStack() as stack:
        for target, value in changes.items():
            stack.enter_context(patch(f"dani_model.{target}", value))
        stack.enter_context(patch.object(TrainingWorker, "_train", slowly))
        stack.enter_context(patch("dani_tui.dialogs.files.os", SimpleNamespace(sep=os.sep, scandir=listed)))
        stack.enter_context(patch.dict(ACTIONS, quit=replace(ACTIONS["quit"], run=lambda *_: None)))
        stack.enter_context(chdir(folder))
        yield
        for thread in threading.enumerate():  # the app does not wait for one that is reading a file
            if thread.name == "training":
                thread.join(PATIENCE)
                assert not thread.is_alive()


async def wander(user, actions, seed, favourites=()):
    """How many actions were taken in each place. An exception in the app ends it, and is raised with the last ones.

    `favourites` are the names of actions to take more often than the rest.
    """
    rng, visited, trail = random.Random(seed), Counter(), []
    try:
        for _ in range(actions):
            visited[_place(user.app)] += 1
            trail.append(_choose(user, rng, favourites))
            async with asyncio.timeout(PATIENCE):
                await trail[-1][0](*trail[-1][1:])
            assert user.app.is_running, user.app.parting
    except Exception as failure:
        error = user.app._exception or failure
        error.add_note(f"seed {seed}, after: {[(do.__name__, *(str(x)[:40] for x in on)) for do, *on in trail[-20:]]}")
        raise error from None
    return visited


def _place(app):
    if app.screen is not app.main:
        return type(app.screen).__name__
    return "lesson" if app.workspace.in_lesson else app.pages.page_name


def _choose(user, rng, favourites):
    """A function and its arguments."""
    app, kind = user.app, rng.choices(list(KINDS), KINDS.values())[0]
    in_dialog = app.screen is not app.main

    async def click(x, y):
        for event in (events.MouseDown, events.MouseUp):
            app.post_message(event(None, x, y, 0, 0, 1, False, False, False, x, y))
        await user.pilot.pause(0)

    async def send(text):
        user.lab.chat.entry.fill("")
        await user.send(text)

    if in_dialog and rng.random() < 0.3:  # or it would spend most of its time there
        return user.press, rng.choice(["escape", "enter"])
    if app.workspace.in_lesson and rng.random() < 0.15:
        return user.press, "f8" if "lesson" in favourites else rng.choice(["f8", "f12"])
    if kind == "key":
        return user.press, rng.choice(KEYS)
    if kind == "shortcut":
        pages = [ACTIONS[page].keys[0] for page in app.pages.entries]
        return user.press, rng.choice([key for action in ACTIONS.values() for key in action.keys] + pages * 2)
    if kind == "click":
        return click, rng.randrange(app.size.width), rng.randrange(app.size.height)
    if kind == "paste":
        return user.type, rng.choice(TEXTS)
    if kind == "resize":
        return user.pilot.resize_terminal, *rng.choice(SIZES)
    if kind == "wait" or in_dialog:
        return asyncio.sleep, 0.05
    if kind == "ask":
        return send, rng.choice([*TEXTS, "/"])
    name = rng.choice(favourites if kind == "lead" and favourites else list(ACTIONS))
    arguments = ARGUMENTS[name] if name in ARGUMENTS and rng.random() < 0.8 else [*TEXTS, *[""] * 40]
    return send, f"/{ACTIONS[name].commands[0]} {rng.choice(arguments)}"
