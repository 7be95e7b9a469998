"""What the app remembers about its user: language, theme and progress in the lessons."""

import json
from typing import Any

from dani_model.storage.files import home, locked, write_text

VERSION = 1


def read_preferences() -> dict[str, Any]:
    """A missing or unreadable file means the defaults."""
    try:
        document = json.loads((home() / "preferences.json").read_bytes())
    except (OSError, RecursionError, ValueError):
        return {}
    return document if isinstance(document, dict) else {}


def remember(**changes: Any) -> None:
    """Keeps whatever else the file holds, which another copy or a newer version of Dani may have put there."""
    path = home() / "preferences.json"
    with locked(path):
        write_text(path, json.dumps({"version": VERSION, **read_preferences(), **changes}, indent=2) + "\n")
