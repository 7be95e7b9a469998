"""What this window has taught, so that undoing never touches what another window or another day did."""

from collections import defaultdict
from pathlib import Path

from dani_model.data.examples import Exchange
from dani_model.messages import DaniError
from dani_model.storage.library import Library


class UndoLog:
    """Its methods write files, so they are for the session's queue of tasks."""

    def __init__(self) -> None:
        self._done: dict[Path, list[tuple[Exchange, Exchange | None]]] = defaultdict(list)  # with what each replaced

    def teach(self, library: Library, exchange: Exchange) -> None:
        self._done[library.store.folder] += [(each, None) for each in library.teach(exchange)]

    def replace(self, library: Library, old: Exchange, new: Exchange) -> None:
        library.store.taught.replace(old, new)
        self._done[library.store.folder].append((new, old))

    def undo(self, library: Library) -> Exchange:
        """Returns the exchange that it took out."""
        file, done = library.store.taught, self._done[library.store.folder]
        taught = file.read()
        done[:] = done[: max((place + 1 for place, (each, _) in enumerate(done) if each in taught), default=0)]
        if not done:
            raise DaniError("This window has taught nothing to undo. Type /taught to see or remove earlier exchanges.")
        exchange, replaced = done[-1]
        if replaced:
            file.replace(exchange, replaced)
        else:
            file.remove(exchange)
        done.pop()
        return exchange
