"""Noticing that a file has been saved."""

import time
from contextlib import suppress

from dani_model.data.source import Source
from dani_model.messages import DaniError

LOOK_EVERY = 1.0  # seconds


class FileWatch:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._reported = self._seen = self._state()
        self._looked_at = time.monotonic()

    def has_changed(self) -> bool:
        """Once for each change, and only when two looks agree: a program may be half way through saving."""
        if time.monotonic() - self._looked_at < LOOK_EVERY:
            return False
        before, self._seen, self._looked_at = self._seen, self._state(), time.monotonic()
        changed = self._reported != self._seen == before
        if changed:
            self._reported = self._seen
        return changed

    def _state(self) -> object:
        with suppress(DaniError, OSError):
            files = (file for file in self._source.files() if file.is_file())
            return [(file, (status := file.stat()).st_mtime_ns, status.st_size) for file in files]
        return None
