"""A reply that takes long enough to be watched as it is written, and stopped."""

import time
from functools import partial

from dani_model.inference.generation import Reply, Watch
from dani_tui.session.background import Post
from dani_tui.session.chat import ChatLog, ReplyEntry, ReplyKind

FRAME = 0.12  # seconds between two redraws. A reply that is written sooner is never seen unfinished, nor stopped.


class Streaming:
    """Its methods are for the interface thread; the watchers that it makes are for the one that writes."""

    def __init__(self, chat: ChatLog, post: Post) -> None:
        self._chat, self._post = chat, post
        self._stops = 0

    def watcher(self, kind: ReplyKind) -> Watch:
        stops, shown_at = self._stops, time.monotonic()

        def watch(so_far: Reply) -> bool:
            nonlocal shown_at
            if time.monotonic() - shown_at < FRAME:
                return False
            shown_at = time.monotonic()
            self._post(partial(self.show, ReplyEntry(so_far, kind, shown=len(so_far.tokens))))
            return stops != self._stops

        return watch

    def show(self, entry: ReplyEntry | None) -> None:
        self._chat.writing = entry
        self._chat.version += 1

    def stop(self) -> bool:
        """Every reply that has been asked for. Says whether one was being written."""
        self._stops += 1
        return self._chat.writing is not None
