"""Two facts about the machine that training depends on."""

from contextlib import AbstractContextManager
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)


def one_thread() -> AbstractContextManager[object]:
    """At this size one BLAS thread beats two, and the weights no longer depend on the number of cores."""
    limit: AbstractContextManager[object] = _controller().limit(limits=1)
    return limit


def keep_freed_memory() -> None:
    """Freeing one large block makes the allocator keep its memory, which saves a third of the time in page faults."""
    np.empty(30_000_000, np.uint8)
