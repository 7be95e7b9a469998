"""Slow work, off the interface thread. Only the newest request counts."""

import threading
import time
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from dani_model.messages import DaniError, Note
from dani_tui.session.memory import give_back_memory

SLOW = 0.3  # seconds of a processor; such work may have used a good deal of memory

type Post = Callable[[Callable[[], None]], None]
"""Runs a function on the interface thread, and then redraws. Any thread may call it."""


class Progress[Shown](Protocol):
    def __call__(self, fraction: float, so_far: Shown | None = None, /) -> None:
        """Raises once the work is no longer wanted. `so_far` is the slot's value until there is a better one."""


def fail(post: Post, error: Exception) -> None:
    """The one path for a fault in a thread: it is raised again on the interface thread."""

    def raise_it() -> None:
        raise error

    post(raise_it)


def _started(task: Callable[[], None]) -> threading.Thread:
    def run() -> None:
        task()
        if time.thread_time() > SLOW:
            give_back_memory()

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return thread


class _Cancelled(Exception):
    pass


@dataclass(frozen=True, eq=False)
class Result[T]:
    key: Hashable = None  # what was asked for
    value: T | None = None
    problem: Note | None = None
    progress: float | None = None  # from 0 to 1 while it runs


class Background[T]:
    """One slot of work. Its methods are for the interface thread."""

    def __init__(self, post: Post) -> None:
        self.result: Result[T] = Result()
        self._post = post
        self._ticket = 0  # rises with each request, which makes every earlier one stale
        self._waiting: Callable[[], None] | None = None
        self._running = False

    @property
    def value(self) -> T | None:
        return self.result.value

    @property
    def busy(self) -> bool:
        return self.result.progress is not None

    def want(self, key: Hashable, work: Callable[[Progress[T]], T], *, keep: bool = False) -> Result[T]:
        """Starts the work unless it is already done or under way. With `keep`, the old value shows meanwhile."""
        if key != self.result.key:
            self._ticket += 1
            self.result = Result(key, self.result.value if keep else None, None, 0.0)
            ticket = self._ticket
            self._waiting = lambda: self._run(ticket, key, work)
            self._start_next()
        return self.result

    def interrupt(self) -> bool:
        """Cancels work that is under way, and says whether there was some."""
        if busy := self.busy:
            self.cancel()
        return busy

    def cancel(self) -> None:
        """Also forgets the result. Work that never reports progress runs on, and is ignored."""
        self._ticket += 1
        self.result, self._waiting = Result(), None

    def _start_next(self) -> None:
        if self._waiting and not self._running:
            self._running, task, self._waiting = True, self._waiting, None
            _started(task)

    def _run(self, ticket: int, key: Hashable, work: Callable[[Progress[T]], T]) -> None:
        reported = time.monotonic()

        def progress(fraction: float, so_far: T | None = None) -> None:
            nonlocal reported
            if ticket != self._ticket:
                raise _Cancelled
            if time.monotonic() - reported > 0.2:
                reported = time.monotonic()
                self._post(lambda: self._deliver(ticket, Result(key, so_far or self.value, None, fraction)))

        result: Result[T] = Result(key)
        try:
            result = Result(key, work(progress))
        except DaniError as error:
            result = Result(key, problem=error.note)
        except _Cancelled:
            pass
        except Exception as error:
            fail(self._post, error)
        self._post(lambda: self._finish(ticket, result))

    def _deliver(self, ticket: int, result: Result[T]) -> None:
        if ticket == self._ticket:
            self.result = result

    def _finish(self, ticket: int, result: Result[T]) -> None:
        self._deliver(ticket, result)
        self._running = False
        self._start_next()


class TaskQueue:
    """Work whose every result is wanted, in order."""

    def __init__(self, post: Post, complain: Callable[[Note], None]) -> None:
        self._post, self._complain = post, complain
        self._last: threading.Thread | None = None
        self.pending = 0

    def run[T](
        self, work: Callable[[], T], then: Callable[[T], None], always: Callable[[], None] = lambda: None
    ) -> None:
        """`then` gets the result on the interface thread, and `always` follows it there even if the work fails."""

        def task(previous: threading.Thread | None) -> None:
            if previous:
                previous.join()
            try:
                value = work()
                self._post(lambda: then(value))
            except DaniError as error:
                note = error.note
                self._post(lambda: self._complain(note))
            except Exception as error:
                fail(self._post, error)
            self._post(lambda: self._done(always))

        self.pending += 1
        self._last = _started(partial(task, self._last))

    def _done(self, always: Callable[[], None]) -> None:
        always()
        self.pending -= 1


class Turnstile:
    """Holds steps back until the work before them has been shown, so that each message can read the last reply."""

    def __init__(self) -> None:
        self._inside = 0
        self._waiting: deque[Callable[[], object]] = deque()

    def then(self, step: Callable[[], object]) -> None:
        self._waiting.append(step)
        self._admit()

    def first(self, steps: list[Callable[[], object]]) -> None:
        """Before any that are waiting."""
        self._waiting.extendleft(reversed(steps))
        self._admit()

    @property
    def pending(self) -> int:
        return self._inside + len(self._waiting)

    def enter(self) -> None:
        self._inside += 1

    def leave(self) -> None:
        self._inside -= 1
        self._admit()

    def _admit(self) -> None:
        while self._waiting and not self._inside:
            self._waiting.popleft()()
