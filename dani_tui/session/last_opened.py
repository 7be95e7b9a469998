"""The model that the app last had open, which is the one that it opens when none is named."""

from contextlib import suppress

import msgspec

from dani_model.messages import DaniError
from dani_model.registry import NETWORKS
from dani_model.storage.library import Library, library_for
from dani_tui.preferences import preference, remember


class _Opened(msgspec.Struct):
    data: list[str]
    model: str | None
    load: str | None


def remember_opened(library: Library) -> None:
    if library.load:
        opened = _Opened([], None, str(library.load))
    else:
        opened = _Opened(list(map(str, library.source.data)), library.model, None)
    if opened != (preference("opened", _Opened) or _Opened([], None, None)):
        with suppress(DaniError):  # a folder that cannot be written to is reported when a run is saved
            remember(opened=msgspec.to_builtins(opened))


def last_opened() -> Library:
    opened = preference("opened", _Opened)
    with suppress(DaniError, ValueError):
        if opened and opened.model in (None, *NETWORKS):
            return library_for(opened.data, opened.model, opened.load)
    return Library()
