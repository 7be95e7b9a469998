"""Facts about the machine that training depends on."""

import gc
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Any

import numpy as np


@cache
def _controller() -> Any:
    from threadpoolctl import ThreadpoolController  # `dani ask` starts sooner without it

    return ThreadpoolController()


def one_thread() -> AbstractContextManager[object]:
    """At this size one BLAS thread beats two, and the weights no longer depend on the number of cores."""
    limit: AbstractContextManager[object] = _controller().limit(limits=1)
    return limit


def keep_freed_memory() -> None:
    """Freeing one large block makes the allocator keep its memory, which saves a third of the time in page faults."""
    np.empty(30_000_000, np.uint8)


@contextmanager
def no_collecting() -> Iterator[None]:
    """Tokenizing a book makes millions of lists and no garbage, and looking for some would take a third of the time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
