"""Two requests to glibc's allocator, without which the peaks of separate jobs add up. Elsewhere they do nothing."""

import ctypes
import sys

M_ARENA_MAX = -8  # from malloc.h


def share_one_heap() -> None:
    """Before any thread starts. By default each gets a heap of its own, which keeps what it frees."""
    _call("mallopt", M_ARENA_MAX, 1)


def give_back_memory() -> None:
    """The gaps between what is still in use, which are too small for the next job's arrays."""
    _call("malloc_trim", 0)


def _call(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
