"""What the app remembers about its user: language, theme, the model last opened and progress in the lessons."""

import json
from contextlib import suppress
from typing import Any

from dani_model.data.resources import home
from dani_model.storage.files import locked, rename, write_text

VERSION = 2


def read_preferences() -> dict[str, Any]:
    """A missing or unreadable file means the defaults."""
    with suppress(OSError, RecursionError, ValueError):
        if isinstance(document := json.loads((home() / "preferences.json").read_bytes()), dict):
            return document
    return {}


def preference[Value](name: str, kind: type[Value]) -> Value | None:
    """None if it is missing or not of that kind. One such does not cost the others."""
    import msgspec  # `dani --help` starts sooner without it

    with suppress(msgspec.ValidationError):
        return msgspec.convert(read_preferences().get(name), kind)
    return None


def remember(**changes: Any) -> None:
    """Keeps whatever else the file holds, which another copy or a newer version of Dani may have put there."""
    path = home() / "preferences.json"
    with locked(path):
        before = read_preferences()
        if not before and path.is_file():  # it may hold a course's progress, behind one wrong comma
            rename(path, path.with_suffix(".unreadable"))
        document = {"version": VERSION, **before, **changes}
        if document["version"] == 1:  # whose lesson records are still read as they are
            document["version"] = VERSION
        write_text(path, json.dumps(document, indent=2) + "\n")
