"""Running the app in a real terminal."""

import asyncio
import gc
import os
import signal
import sys
import threading

from dani_model.inference.sampling import Sampling
from dani_model.messages import Note
from dani_model.settings import Choices
from dani_model.storage.library import Library
from dani_tui.console import before_closing
from dani_tui.preferences import read_preferences
from dani_tui.session.memory import share_one_heap


def launch(
    library: Library | None,
    choices: Choices | None,
    sampling: Sampling,
    neural_only: bool,
    lesson: str | None,
    pretrained: str | None = None,
) -> list[str]:
    """Returns the errors that the user has not seen yet."""
    if sys.platform != "win32":  # whose driver turns the kitty keyboard on regardless
        os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")  # with it, iTerm2 loses dead-key accents
    os.environ.setdefault("TEXTUAL_FPS", "250")  # at 60, a key that follows a frame of the chart waits for the next
    share_one_heap()
    gc.disable()  # collecting during the imports would find nothing, and cost a tenth of the start
    from dani_tui.app import DaniApp

    preferences = read_preferences()
    app = DaniApp(library, choices, "light" if preferences.get("theme") == "light" else "dark")
    app.workspace.own.sampling, app.workspace.own.neural_only = sampling, neural_only
    if sys.platform != "win32":
        from dani_tui.shell.driver import PosixDriver

        app.driver_class = PosixDriver
    if pretrained:
        app.begin_with_published(pretrained)
    elif library and not lesson:
        app.preview_if_new(library, choices)
    if lesson:
        app.at_start.append(lambda: app.workspace.do("lesson", lesson))
    elif not preferences.get("lessons") and not pretrained:
        app.workspace.own.tell(Note("New here? /lesson guides you in a few minutes."), action="lesson")
    gc.freeze()
    gc.enable()
    sys.setswitchinterval(0.001)  # a key waits at most this long for a busy thread

    def leave() -> None:
        app.close()
        os._exit(0)

    async def run() -> None:
        loop = asyncio.get_running_loop()
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(app.workspace.do, "quit"))
        if hasattr(signal, "SIGHUP"):
            # With the terminal gone, Textual may wait for ever to write to it. So save, and leave without it.
            signal.signal(signal.SIGHUP, lambda *_: threading.Thread(target=leave).start())
        await app.run_async()

    with before_closing(app.close):
        try:
            asyncio.run(run())
        finally:
            app.close()
    if app.return_code and not app.parting:
        raise SystemExit(app.return_code)
    return app.parting
