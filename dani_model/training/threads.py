"""Work on several cores at once. NumPy lets go of Python's lock while it computes, so threads are enough."""

import os
from collections.abc import Callable, Sequence
from contextvars import copy_context
from functools import cache, partial
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any


def side_by_side[Job, Result](work: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    """The jobs' results, in order. The first is done on this thread, and each of the others on a helper."""
    awaited = [_start(partial(copy_context().run, work, job)) for job in jobs[1:]]  # the context holds np.errstate
    results = [work(job) for job in jobs[:1]]
    for outcome in awaited:
        results.append(result := outcome.get())
        if isinstance(result, BaseException):
            raise result
    return results


@cache
def _idle(process: int) -> SimpleQueue[SimpleQueue[Any]]:
    """The helpers that wait for work. A forked process has none of its parent's.

    They are daemons of our own, since a ThreadPoolExecutor refuses work as soon as the main thread has ended.
    """
    return SimpleQueue()


def _start(work: Callable[[], object]) -> SimpleQueue[Any]:
    try:
        inbox = _idle(os.getpid()).get_nowait()
    except Empty:
        inbox = SimpleQueue()
        Thread(target=_help, args=(inbox,), name="shard", daemon=True).start()
    outcome: SimpleQueue[Any] = SimpleQueue()
    inbox.put((work, outcome))
    return outcome


def _help(inbox: SimpleQueue[Any]) -> None:
    while True:
        work, outcome = inbox.get()
        try:
            result = work()
        except BaseException as error:
            result = error
        _idle(os.getpid()).put(inbox)
        outcome.put(result)
        del work, outcome, result  # they may hold a whole network
