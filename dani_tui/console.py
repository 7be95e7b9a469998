"""What Windows's own console does differently from a terminal."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

CLOSING = (2, 5, 6)  # its window closes, the user logs off, the computer shuts down


def has_braille() -> bool:
    """Its fonts have none, and nor do those of Linux's console. Every other terminal on Windows names itself."""
    if chosen := os.environ.get("DANI_BRAILLE"):
        return chosen != "0"
    if sys.platform == "win32":
        return any(name in os.environ for name in ("WT_SESSION", "TERM_PROGRAM", "TERM"))
    return os.environ.get("TERM") != "linux"


@contextmanager
def before_closing(save: Callable[[], object]) -> Iterator[None]:
    """Windows sends no SIGHUP. It calls `save` on a new thread, and ends the process once that returns, or in 5 s."""
    if sys.platform == "win32":
        import ctypes

        def handle(event: int) -> bool:
            if event in CLOSING:
                save()
            return False

        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_ulong)(handle)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, False)
    else:
        yield
